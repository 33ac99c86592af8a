// Inputs of any size, each as file names and their text.

const Ref = (name) => ({ Ref: name });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const address = (index) => `44.${(index >> 15) & 255}.${(index >> 7) & 255}.${(index & 127) * 2}/32`;
const rule = (index) => ({ IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443, CidrIp: address(index) });
const resource = (type, Properties) => ({ Type: `AWS::${type}`, Properties });

const NETWORK = {
  Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16' }),
  Subnet: resource('EC2::Subnet', { VpcId: Ref('Vpc'), CidrBlock: '10.0.0.0/20' }),
  Gateway: resource('EC2::InternetGateway', {}),
  Attachment: resource('EC2::VPCGatewayAttachment', { VpcId: Ref('Vpc'), InternetGatewayId: Ref('Gateway') }),
  Table: resource('EC2::RouteTable', { VpcId: Ref('Vpc') }),
  Association: resource('EC2::SubnetRouteTableAssociation', { SubnetId: Ref('Subnet'), RouteTableId: Ref('Table') }),
  Route: resource('EC2::Route', {
    RouteTableId: Ref('Table'),
    DestinationCidrBlock: '0.0.0.0/0',
    GatewayId: Ref('Gateway'),
  }),
};

/** Six resources: a load balancer with its group, listener and target group, and a machine with its group. */
function balancer(index, rules) {
  const group = (SecurityGroupIngress) =>
    resource('EC2::SecurityGroup', { VpcId: Ref('Vpc'), GroupDescription: 'bench', SecurityGroupIngress });
  return {
    [`Group${index}`]: group(times(rules, (each) => rule(index * rules + each))),
    [`MachineGroup${index}`]: group([
      { IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443, SourceSecurityGroupId: Ref(`Group${index}`) },
    ]),
    [`Machine${index}`]: resource('EC2::Instance', {
      SubnetId: Ref('Subnet'),
      SecurityGroupIds: [Ref(`MachineGroup${index}`)],
    }),
    [`Balancer${index}`]: resource('ElasticLoadBalancingV2::LoadBalancer', {
      Type: 'network',
      Subnets: [Ref('Subnet')],
      SecurityGroups: [Ref(`Group${index}`)],
    }),
    [`Targets${index}`]: resource('ElasticLoadBalancingV2::TargetGroup', {
      VpcId: Ref('Vpc'),
      Protocol: 'TCP',
      Port: 6443,
      Targets: [{ Id: Ref(`Machine${index}`) }],
    }),
    [`Listener${index}`]: resource('ElasticLoadBalancingV2::Listener', {
      LoadBalancerArn: Ref(`Balancer${index}`),
      Protocol: 'TCP',
      Port: 6443,
      DefaultActions: [{ Type: 'forward', TargetGroupArn: Ref(`Targets${index}`) }],
    }),
  };
}

function template(balancers, rules) {
  return JSON.stringify(
    { Resources: Object.assign({ ...NETWORK }, ...times(balancers, (index) => balancer(index, rules))) },
    undefined,
    1,
  );
}

const service = (index) => `apiVersion: v1
kind: Service
metadata:
  name: web-${index}
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  loadBalancerClass: eks.amazonaws.com/nlb
  loadBalancerSourceRanges: [${address(index)}]
  ports:
    - port: 443
`;

/** What grows, from how many, and the input with that many. */
const SERIES = [
  { name: 'resources', from: 600, files: (count) => ({ 'stack.json': template(count / 6, 3) }) },
  { name: 'security group rules', from: 2000, files: (count) => ({ 'stack.json': template(1, count) }) },
  {
    name: 'template files',
    from: 100,
    files: (count) => Object.fromEntries(times(count, (index) => [`${index}.json`, template(1, 3)])),
  },
  {
    name: 'manifest files',
    from: 200,
    files: (count) => Object.fromEntries(times(count, (index) => [`${index}.yaml`, service(index)])),
  },
];

module.exports = { SERIES };
