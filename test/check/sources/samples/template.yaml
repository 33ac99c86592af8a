Parameters:
  Office: { Type: String, Default: 44.10.20.0/24 }
  Open: { Type: String }
Mappings:
  Ports: { api: { port: 6443 } }
Conditions:
  Maybe: !Equals [!Ref Open, 'yes']
Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties: { CidrBlock: 10.0.0.0/16, EnableDnsHostnames: true }
  Subnet:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Vpc
      CidrBlock: !Select [0, !Cidr [!GetAtt Vpc.CidrBlock, 2, 8]]
      AvailabilityZone: !Select [0, !GetAZs '']
  Gateway: { Type: 'AWS::EC2::InternetGateway' }
  Table:
    Type: AWS::EC2::RouteTable
    Properties: { VpcId: !Ref Vpc }
  Association:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: { SubnetId: !Ref Subnet, RouteTableId: !Ref Table }
  Route:
    Type: AWS::EC2::Route
    Properties: { RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway }
  Partners:
    Type: AWS::EC2::PrefixList
    Properties: { AddressFamily: IPv4, MaxEntries: 2, Entries: [{ Cidr: 52.94.8.0/22 }] }
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: !Ref Office }
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, SourcePrefixListId: !Ref Partners }
  Own:
    Type: AWS::EC2::SecurityGroupIngress
    Properties: { GroupId: !GetAtt Group.GroupId, IpProtocol: '-1', SourceSecurityGroupId: !Ref Group }
  Machine:
    Type: AWS::EC2::Instance
    Properties: { SubnetId: !Ref Subnet, SecurityGroupIds: [!Ref Group] }
  Balancer:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Metadata:
      cdk-kube-perimeter:access: allowlist
      cdk-kube-perimeter:acknowledged: { weak-tls: old clients }
    Properties: { Type: network, Subnets: [!Ref Subnet], SecurityGroups: [!Ref Group] }
  Targets:
    Type: AWS::ElasticLoadBalancingV2::TargetGroup
    Properties:
      Protocol: TLS
      Port: !FindInMap [Ports, api, port]
      HealthCheckProtocol: HTTPS
      HealthCheckPath: /readyz
      Targets: [{ Id: !Ref Machine }]
      TargetGroupAttributes: [{ Key: preserve_client_ip.enabled, Value: 'false' }]
  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Protocol: TLS
      Port: 443
      SslPolicy: ELBSecurityPolicy-2016-08
      Certificates: [{ CertificateArn: !ImportValue certificate }]
      DefaultActions: [{ Type: forward, TargetGroupArn: !Ref Targets }]
  Classic:
    Type: AWS::ElasticLoadBalancing::LoadBalancer
    Condition: Maybe
    Properties:
      Subnets: [!Ref Subnet]
      SecurityGroups: [!Ref Group]
      Instances: [!Ref Machine]
      HealthCheck: { Target: 'SSL:6443', Interval: '10', Timeout: '5' }
      Listeners: [{ Protocol: SSL, LoadBalancerPort: '443', InstancePort: '6443', PolicyNames: [tls] }]
      Policies:
        - PolicyName: tls
          PolicyType: SSLNegotiationPolicyType
          Attributes: [{ Name: Reference-Security-Policy, Value: ELBSecurityPolicy-TLS-1-2-2017-01 }]
  Cluster:
    Type: AWS::EKS::Cluster
    Properties:
      AccessConfig: { AuthenticationMode: API, BootstrapClusterCreatorAdminPermissions: false }
      ResourcesVpcConfig:
        SubnetIds: [!Ref Subnet]
        SecurityGroupIds: [!Ref Group]
        EndpointPrivateAccess: false
        PublicAccessCidrs: [!Ref Office]
  Nodes:
    Type: AWS::EKS::Nodegroup
    Properties: { ClusterName: !Ref Cluster, Subnets: [!Ref Subnet] }
  Admin:
    Type: AWS::EKS::AccessEntry
    Properties: { ClusterName: !Ref Cluster, PrincipalArn: !Sub 'arn:aws:iam::${AWS::AccountId}:role/Admin' }
  Web:
    Type: Custom::AWSCDK-EKS-KubernetesResource
    DependsOn: Nodes
    Properties:
      ClusterName: !Ref Cluster
      Manifest: !Sub '[{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"type":"LoadBalancer","ports":[{"port":80}],"loadBalancerSourceRanges":["${Vpc.CidrBlock}"]}}]'
Outputs:
  Group: { Value: !Ref Group, Export: { Name: group } }
