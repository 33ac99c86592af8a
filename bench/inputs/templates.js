// Generated CloudFormation templates.
const { address, times } = require('./common');

const Ref = (name) => ({ Ref: name });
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

/** A VPC with that many load balancers, each with that many security group rules. */
function loadBalancerTemplate(balancers, rules) {
  const resources = Object.assign({ ...NETWORK }, ...times(balancers, (index) => balancer(index, rules)));
  return JSON.stringify({ Resources: resources }, undefined, 1);
}

const groupName = (prefix) => ({ 'Fn::Sub': `\${${prefix}}-group` });

/** A load balancer whose group is exported under a name that is known only in part. */
function exportingTemplate() {
  const Outputs = { Group: { Value: Ref('Group0'), Export: { Name: groupName('AWS::StackName') } } };
  return JSON.stringify({ Resources: { ...NETWORK, ...balancer(0, 1) }, Outputs });
}

/** A rule that may be for the group of any exporting template. */
function importingTemplate(index) {
  const GroupId = { 'Fn::ImportValue': groupName('Network') };
  const Rule = resource('EC2::SecurityGroupIngress', { GroupId, ...rule(index) });
  return JSON.stringify({ Parameters: { Network: { Type: 'String' } }, Resources: { Rule } });
}

/** JSON, with no endpoint. */
function storageTemplate(name) {
  const table = (index) =>
    resource('DynamoDB::Table', {
      TableName: `${name}-${index}`,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    });
  const resources = {
    Bucket: resource('S3::Bucket', { BucketName: name, VersioningConfiguration: { Status: 'Enabled' } }),
    ...Object.fromEntries(times(4, (index) => [`Table${index}`, table(index)])),
  };
  return JSON.stringify({ AWSTemplateFormatVersion: '2010-09-09', Resources: resources }, undefined, 2);
}

/** YAML, with no endpoint. */
const workerTemplate = (name) => `AWSTemplateFormatVersion: '2010-09-09'
Description: The queue and worker of ${name}
Parameters:
  CodeBucket:
    Type: String
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 120
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Statement:
          - Effect: Allow
            Principal: { Service: lambda.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: queue
          PolicyDocument:
            Statement:
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Queue.Arn
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: nodejs22.x
      Handler: index.handler
      Role: !GetAtt Role.Arn
      Code:
        S3Bucket: !Ref CodeBucket
        S3Key: ${name}.zip
Outputs:
  QueueUrl:
    Value: !Ref Queue
`;

module.exports = { exportingTemplate, importingTemplate, loadBalancerTemplate, storageTemplate, workerTemplate };
