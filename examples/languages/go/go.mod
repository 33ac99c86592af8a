module example.com/platform

go 1.26

require (
	github.com/aws/aws-cdk-go/awscdk/v2 v2.277.0
	github.com/cdk-kube-perimeter/cdk-kube-perimeter-go/cdkkubeperimeter v0.0.0
)

// What "npm run package:go" builds.
replace github.com/cdk-kube-perimeter/cdk-kube-perimeter-go/cdkkubeperimeter => ../../../dist/go/cdkkubeperimeter
