export const ref = (name: string) => ({ Ref: name });
export const att = (name: string, attribute: string) => ({ 'Fn::GetAtt': [name, attribute] });
export const resource = (type: string, Properties: object = {}) => ({ Type: `AWS::${type}`, Properties });
export const attributes = (values: Record<string, string>) =>
  Object.entries(values).map(([Key, Value]) => ({ Key, Value }));

export const OFFICE = '44.10.20.0/24';
export const STRONG = 'ELBSecurityPolicy-TLS13-1-2-Res-2021-06';
export const CERTIFICATE = 'arn:aws:acm:eu-west-1:123456789012:certificate/a';
export const PUBLIC = [ref('PublicA'), ref('PublicB')];
export const PRIVATE = [ref('PrivateA'), ref('PrivateB')];
export const ISOLATED = [ref('IsolatedA'), ref('IsolatedB')];
export const NAT_ADDRESS = { 'Fn::Sub': '${Eip}/32' };

export const from = (source: string | object, port: number, rest: object = {}) => ({
  IpProtocol: 'tcp',
  FromPort: port,
  ToPort: port,
  ...(typeof source === 'string' ? { [source.includes(':') ? 'CidrIpv6' : 'CidrIp']: source } : source),
  ...rest,
});
export const fromGroup = (name: string, port: number) => from({ SourceSecurityGroupId: ref(name) }, port);
export const group = (...SecurityGroupIngress: object[]) =>
  resource('EC2::SecurityGroup', { VpcId: ref('Vpc'), SecurityGroupIngress });

/** Changes to a template by path, as in `'Lb.Scheme'`. A path of one name sets a whole resource, and undefined removes. */
export type Changes = Record<string, unknown>;

const copy = (value: unknown) => JSON.parse(JSON.stringify(value));

export function changed(base: any, ...changes: Changes[]) {
  const template = copy(base);
  for (const [path, value] of changes.flatMap(Object.entries)) {
    const [name, ...inner] = path.split('.');
    const steps = inner.length > 0 ? [name, ...(inner[0] === 'Condition' ? [] : ['Properties']), ...inner] : [name];
    const last = steps.pop()!;
    const holder = steps.reduce((object, step) => (object[step] ??= {}), template.Resources);
    if (value === undefined) delete holder[last];
    else holder[last] = copy(value);
  }
  return template;
}

/** A VPC with public, private and isolated subnets in two zones, a parameter without a value, and a condition on it. */
export const NETWORK = {
  Parameters: { Open: { Type: 'String' } },
  Conditions: { Maybe: { 'Fn::Equals': [ref('Open'), 'yes'] } },
  Resources: {
    Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true }),
    Igw: resource('EC2::InternetGateway'),
    Eip: resource('EC2::EIP'),
    Nat: resource('EC2::NatGateway', { AllocationId: att('Eip', 'AllocationId'), SubnetId: ref('PublicA') }),
    PublicRoute: resource('EC2::Route', {
      RouteTableId: ref('Public'),
      DestinationCidrBlock: '0.0.0.0/0',
      GatewayId: ref('Igw'),
    }),
    PublicRoute6: resource('EC2::Route', {
      RouteTableId: ref('Public'),
      DestinationIpv6CidrBlock: '::/0',
      GatewayId: ref('Igw'),
    }),
    PrivateRoute: resource('EC2::Route', {
      RouteTableId: ref('Private'),
      DestinationCidrBlock: '0.0.0.0/0',
      NatGatewayId: ref('Nat'),
    }),
    ...Object.fromEntries(
      ['Public', 'Private', 'Isolated'].flatMap((tier, index) => [
        [tier, resource('EC2::RouteTable', { VpcId: ref('Vpc') })],
        ...['A', 'B'].flatMap((zone, offset) => [
          [
            tier + zone,
            resource('EC2::Subnet', {
              VpcId: ref('Vpc'),
              CidrBlock: `10.0.${2 * index + offset}.0/24`,
              Ipv6CidrBlock: `2600:1f18:0:${2 * index + offset}::/64`,
              AvailabilityZone: `eu-west-1${zone.toLowerCase()}`,
              MapPublicIpOnLaunch: tier === 'Public',
            }),
          ],
          [
            `${tier}${zone}Routes`,
            resource('EC2::SubnetRouteTableAssociation', { SubnetId: ref(tier + zone), RouteTableId: ref(tier) }),
          ],
        ]),
      ]),
    ),
  },
};

export const maybe = (yes: unknown, no: unknown = ref('AWS::NoValue')) => ({ 'Fn::If': ['Maybe', yes, no] });

export const listener = (Protocol: string, Port: number, rest: object = {}, target = 'Tg') =>
  resource('ElasticLoadBalancingV2::Listener', {
    LoadBalancerArn: ref('Lb'),
    Protocol,
    Port,
    DefaultActions: [{ Type: 'forward', TargetGroupArn: ref(target) }],
    ...rest,
  });
export const TLS = { Certificates: [{ CertificateArn: CERTIFICATE }], SslPolicy: STRONG };

export const targetGroup = (Protocol: string, Port: number, rest: object = {}) =>
  resource('ElasticLoadBalancingV2::TargetGroup', {
    VpcId: ref('Vpc'),
    Protocol,
    Port,
    Targets: [{ Id: ref('Node') }],
    ...rest,
  });

/** An API server behind an allowlist. Like each of the templates below, it has no finding. */
export const NLB = changed(NETWORK, {
  LbGroup: group(from(OFFICE, 6443)),
  NodeGroup: group(fromGroup('LbGroup', 6443)),
  Node: resource('EC2::Instance', { SubnetId: ref('PrivateA'), SecurityGroupIds: [ref('NodeGroup')] }),
  Lb: resource('ElasticLoadBalancingV2::LoadBalancer', {
    Type: 'network',
    Scheme: 'internet-facing',
    Subnets: PUBLIC,
    SecurityGroups: [ref('LbGroup')],
  }),
  Tg: targetGroup('TCP', 6443, { TargetGroupAttributes: attributes({ 'preserve_client_ip.enabled': 'false' }) }),
  Listener: listener('TCP', 6443),
});
export const INTERNAL = { 'Lb.Scheme': 'internal', 'Lb.Subnets': PRIVATE, LbGroup: group(from('10.0.0.0/16', 6443)) };
export const PRESERVING = { 'Tg.TargetGroupAttributes': undefined };

export const ALB = changed(NLB, {
  'Lb.Type': undefined,
  LbGroup: group(from(OFFICE, 443)),
  NodeGroup: group(fromGroup('LbGroup', 8080)),
  Tg: targetGroup('HTTP', 8080),
  Listener: listener('HTTPS', 443, TLS),
});
export const TLS_NLB = changed(ALB, { 'Lb.Type': 'network', 'Tg.Protocol': 'TCP', 'Listener.Protocol': 'TLS' });

export const CLASSIC = changed(NLB, {
  Tg: undefined,
  Listener: undefined,
  Lb: resource('ElasticLoadBalancing::LoadBalancer', {
    Scheme: 'internet-facing',
    Subnets: PUBLIC,
    SecurityGroups: [ref('LbGroup')],
    Instances: [ref('Node')],
    Listeners: [{ Protocol: 'TCP', LoadBalancerPort: '6443', InstancePort: '6443' }],
    HealthCheck: { Target: 'TCP:6443', Interval: '10', Timeout: '5', HealthyThreshold: '2', UnhealthyThreshold: '2' },
  }),
});
export const negotiation = (PolicyName: string, values: Record<string, string>) => ({
  PolicyName,
  PolicyType: 'SSLNegotiationPolicyType',
  Attributes: Object.entries(values).map(([Name, Value]) => ({ Name, Value })),
});
export const SSL_CLASSIC = changed(CLASSIC, {
  'NodeGroup.SecurityGroupIngress.1': fromGroup('LbGroup', 8443),
  'LbGroup.SecurityGroupIngress.1': from(OFFICE, 443),
  'Lb.Policies': [
    negotiation('tls', {
      'Protocol-TLSv1.2': 'true',
      'Protocol-TLSv1': 'false',
      'ECDHE-RSA-AES128-GCM-SHA256': 'true',
    }),
  ],
  'Lb.Listeners.1': {
    Protocol: 'SSL',
    LoadBalancerPort: '443',
    InstanceProtocol: 'SSL',
    InstancePort: '8443',
    SSLCertificateId: CERTIFICATE,
    PolicyNames: ['tls'],
  },
});

export const VPC_CONFIG = 'Cluster.ResourcesVpcConfig';
export const accessEntry = (rest: object = {}) =>
  resource('EKS::AccessEntry', {
    ClusterName: ref('Cluster'),
    PrincipalArn: 'arn:aws:iam::123456789012:role/admin',
    AccessPolicies: [
      { PolicyArn: { 'Fn::Sub': 'arn:${AWS::Partition}:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy' } },
    ],
    ...rest,
  });
export const EKS = changed(NETWORK, {
  ApiGroup: group(),
  Cluster: resource('EKS::Cluster', {
    AccessConfig: { AuthenticationMode: 'API', BootstrapClusterCreatorAdminPermissions: false },
    ResourcesVpcConfig: {
      SubnetIds: PRIVATE,
      SecurityGroupIds: [ref('ApiGroup')],
      EndpointPrivateAccess: true,
      PublicAccessCidrs: [OFFICE],
    },
  }),
  Admin: accessEntry(),
  Nodes: resource('EKS::Nodegroup', { ClusterName: ref('Cluster'), Subnets: PRIVATE }),
});
export const PRIVATE_EKS = changed(EKS, {
  ApiGroup: group(from('10.0.0.0/16', 443)),
  [`${VPC_CONFIG}.EndpointPublicAccess`]: false,
  [`${VPC_CONFIG}.PublicAccessCidrs`]: undefined,
});

/** A network ACL on these subnets. An entry is its direction, action, range and ports. */
export function acl(subnets: string[], ...entries: ['in' | 'out', string, string, number?, number?][]): Changes {
  return Object.fromEntries([
    ['Acl', resource('EC2::NetworkAcl', { VpcId: ref('Vpc') })],
    ...subnets.map((name) => [
      `${name}Acl`,
      resource('EC2::SubnetNetworkAclAssociation', { SubnetId: ref(name), NetworkAclId: ref('Acl') }),
    ]),
    ...entries.map(([direction, RuleAction, range, From, To = From], index) => [
      `Entry${index}`,
      resource('EC2::NetworkAclEntry', {
        NetworkAclId: ref('Acl'),
        RuleNumber: 100 + index,
        Egress: direction === 'out',
        RuleAction,
        [range.includes(':') ? 'Ipv6CidrBlock' : 'CidrBlock']: range,
        ...(From === undefined ? { Protocol: -1 } : { Protocol: 6, PortRange: { From, To } }),
      }),
    ]),
  ]);
}
