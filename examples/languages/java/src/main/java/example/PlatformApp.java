package example;

import io.github.cdkkubeperimeter.Access;
import io.github.cdkkubeperimeter.Allowlist;
import io.github.cdkkubeperimeter.PerimeterCheck;
import io.github.cdkkubeperimeter.RestrictedEksCluster;
import io.github.cdkkubeperimeter.SecureApiLoadBalancer;
import java.util.List;
import software.amazon.awscdk.App;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.Validations;
import software.amazon.awscdk.services.ec2.SecurityGroup;
import software.amazon.awscdk.services.ec2.Vpc;
import software.amazon.awscdk.services.eks_v2.KubernetesVersion;
import software.amazon.awscdk.services.elasticloadbalancingv2.targets.IpTarget;
import software.amazon.awscdk.services.iam.Role;

public class PlatformApp {
    public static void main(String[] args) {
        App app = new App();
        Validations.of(app).addPlugins(new PerimeterCheck());
        Stack stack = new Stack(app, "Platform");
        Vpc vpc = new Vpc(stack, "Vpc");

        RestrictedEksCluster.Builder.create(stack, "Cluster")
                .vpc(vpc)
                .version(KubernetesVersion.V1_35)
                .access(Access.internetFrom(Allowlist.of("44.10.20.0/24")))
                .administrators(List.of(Role.fromRoleName(stack, "Admin", "PlatformAdmin")))
                .build();

        SecureApiLoadBalancer.Builder.create(stack, "Api")
                .vpc(vpc)
                .access(Access.vpcOnly())
                .targets(List.of(new IpTarget("10.0.128.10")))
                .targetSecurityGroups(List.of(SecurityGroup.Builder.create(stack, "ControlPlane").vpc(vpc).build()))
                .build();

        app.synth();
    }
}
