import { CfnParameter, Duration, Stack } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elb from 'aws-cdk-lib/aws-elasticloadbalancing';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { InstanceIdTarget, IpTarget } from 'aws-cdk-lib/aws-elasticloadbalancingv2-targets';
import * as route53 from 'aws-cdk-lib/aws-route53';
import * as s3 from 'aws-cdk-lib/aws-s3';
import {
  attributes,
  autoScalingGroup,
  CERTIFICATE_ARN,
  LISTENER,
  OFFICE,
  testStack,
  synthesized,
  TARGET_GROUP,
} from './fixture';
import { Access } from '../../src/access/access';
import { Allowlist } from '../../src/access/allowlist';
import { TlsVersion } from '../../src/core/tls';
import { ApiListener } from '../../src/load-balancer/api-listener';
import { HealthCheckProtocol } from '../../src/load-balancer/health-check';
import { SecureApiLoadBalancer } from '../../src/load-balancer/secure-api-load-balancer';
import { TlsPolicy } from '../../src/load-balancer/tls-policy';
import { expectRefusal } from '../support/refusal';
import { ENV, featureFlags } from '../support/stacks';

const KINDS = ['nlb', 'classic'] as const;
const zoneIn = (stack) =>
  route53.HostedZone.fromHostedZoneAttributes(stack, 'Zone', { hostedZoneId: 'Z1', zoneName: 'example.com' });

describe('SecureApiLoadBalancer', () => {
  test('writes out every default, under logical IDs that never change', () => {
    const { stack, vpc, nlb, bothListeners } = testStack();
    const other = acm.Certificate.fromCertificateArn(stack, 'Other', `${CERTIFICATE_ARN}-more`);
    const api = nlb({
      targets: [autoScalingGroup(stack, vpc)],
      listeners: bothListeners({ additionalCertificates: [other] }),
      aliasRecord: { zone: zoneIn(stack), recordName: 'api' },
    });
    const { resources, all, balancer, admitted, rulesOf, warnings } = synthesized(api);

    expect(
      Object.keys(resources)
        .filter((id) => id.includes('Api'))
        .sort(),
    ).toEqual([
      'ApiAlias58B2F8C6',
      'ApiListener44384076854',
      'ApiListener443Certificate0a98b11914D35FEB5',
      'ApiListener64431EC00206',
      'ApiLoadBalancer9F78B8A1',
      'ApiSecurityGroup2D7B9747',
      'ApiSecurityGrouptoStackNodes1491F8696443BCE7E833',
      'ApiTcpTargets9B0DF477',
      'ApiTlsTargets7F97E367',
      'NodesfromStackApiSecurityGroup1621A7486443A580D415',
    ]);
    expect(resources.ApiSecurityGroup2D7B9747.Properties).toEqual({
      GroupDescription: 'API load balancer',
      VpcId: 'vpc-12345678',
      SecurityGroupIngress: expect.anything(),
    });
    expect({ ...balancer, LoadBalancerAttributes: attributes(balancer.LoadBalancerAttributes) }).toEqual({
      Type: 'network',
      Scheme: 'internal',
      IpAddressType: 'ipv4',
      Subnets: ['subnet-private-a', 'subnet-private-b'],
      SecurityGroups: [{ 'Fn::GetAtt': ['ApiSecurityGroup2D7B9747', 'GroupId'] }],
      EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: 'on',
      LoadBalancerAttributes: {
        'access_logs.s3.enabled': 'false',
        'deletion_protection.enabled': 'false',
        'load_balancing.cross_zone.enabled': 'true',
      },
    });
    expect(
      all(TARGET_GROUP).map((group) => ({ ...group, TargetGroupAttributes: attributes(group.TargetGroupAttributes) })),
    ).toEqual(
      ['TCP', 'TLS'].map((Protocol) => ({
        Protocol,
        Port: 6443,
        TargetType: 'instance',
        VpcId: 'vpc-12345678',
        HealthCheckProtocol: 'HTTPS',
        HealthCheckPath: '/readyz',
        HealthCheckPort: 'traffic-port',
        Matcher: { HttpCode: '200' },
        HealthCheckIntervalSeconds: 10,
        HealthCheckTimeoutSeconds: 4,
        HealthyThresholdCount: 2,
        UnhealthyThresholdCount: 2,
        TargetGroupAttributes: {
          'preserve_client_ip.enabled': 'false',
          'proxy_protocol_v2.enabled': 'false',
          'deregistration_delay.timeout_seconds': '300',
          'deregistration_delay.connection_termination.enabled': 'true',
        },
      })),
    );
    const forward = (Ref) => ({
      LoadBalancerArn: { Ref: 'ApiLoadBalancer9F78B8A1' },
      DefaultActions: [{ Type: 'forward', TargetGroupArn: { Ref } }],
    });
    expect(all(LISTENER)).toEqual([
      {
        ...forward('ApiTcpTargets9B0DF477'),
        Port: 6443,
        Protocol: 'TCP',
        ListenerAttributes: [{ Key: 'tcp.idle_timeout.seconds', Value: '350' }],
      },
      {
        ...forward('ApiTlsTargets7F97E367'),
        Port: 443,
        Protocol: 'TLS',
        SslPolicy: 'ELBSecurityPolicy-TLS13-1-2-Res-PQ-2025-09',
        AlpnPolicy: ['None'],
        Certificates: [{ CertificateArn: CERTIFICATE_ARN }],
      },
    ]);
    expect(all('AWS::AutoScaling::AutoScalingGroup')[0].TargetGroupARNs).toEqual([
      { Ref: 'ApiTcpTargets9B0DF477' },
      { Ref: 'ApiTlsTargets7F97E367' },
    ]);
    expect(admitted).toEqual(['10.0.0.0/16 443', '10.0.0.0/16 6443']);
    expect(rulesOf(Object.keys(resources).find((id) => /^Nodes[\dA-F]{8}$/.test(id)))).toEqual([
      'ApiSecurityGroup2D7B9747 6443',
    ]);
    expect([api.hostname, api.listeners.length, api.targetGroups.length, api.aliasRecords.length]).toEqual([
      'api.example.com',
      2,
      2,
      1,
    ]);
    expect(warnings).toEqual([]);
  });

  test('takes every option', () => {
    const { stack, vpc, group, nlb, certificate } = testStack();
    const policy = TlsPolicy.satisfying({ minimumVersion: TlsVersion.TLS_1_3 });
    const { all, balancer, admitted, resources } = synthesized(
      nlb({
        access: Access.internetFrom(Allowlist.of('44.10.20.0/24', '2600:1f18::/56')),
        listeners: [
          ApiListener.passthrough({ port: 8443, idleTimeout: Duration.hours(1) }),
          ApiListener.tls({ certificate, policy, alpnPolicy: elbv2.AlpnPolicy.HTTP2_PREFERRED }),
        ],
        targets: [new IpTarget('2600:1f18:1::10')],
        targetSecurityGroups: [group('Nodes')],
        targetPort: 443,
        targetIpAddressType: elbv2.TargetGroupIpAddressType.IPV6,
        healthCheck: {
          protocol: HealthCheckProtocol.HTTP,
          port: 3990,
          path: '/livez',
          interval: Duration.seconds(5),
          unhealthyThresholdCount: 6,
        },
        subnetMappings: [{ subnet: vpc.publicSubnets[0], allocationId: 'eipalloc-12345678' }],
        additionalSecurityGroups: [group('Marker')],
        aliasRecord: { zone: zoneIn(stack), recordName: 'api.example.com.' },
        deregistrationDelay: Duration.seconds(30),
        loadBalancerName: 'api',
        dualStack: true,
        crossZoneEnabled: false,
        deletionProtection: true,
        preserveClientIp: true,
      }),
    );

    expect(balancer).toMatchObject({
      Name: 'api',
      Scheme: 'internet-facing',
      IpAddressType: 'dualstack',
      SubnetMappings: [{ SubnetId: 'subnet-public-a', AllocationId: 'eipalloc-12345678' }],
      SecurityGroups: [expect.anything(), { 'Fn::GetAtt': [expect.stringMatching(/^Marker/), 'GroupId'] }],
    });
    expect(attributes(balancer.LoadBalancerAttributes)).toMatchObject({
      'deletion_protection.enabled': 'true',
      'load_balancing.cross_zone.enabled': 'false',
      'ipv6.deny_all_igw_traffic': 'false',
    });
    expect(all(LISTENER)).toMatchObject([
      { Port: 8443, ListenerAttributes: [{ Value: '3600' }] },
      { SslPolicy: 'ELBSecurityPolicy-TLS13-1-3-PQ-2025-09', AlpnPolicy: ['HTTP2Preferred'] },
    ]);
    const [targets] = all(TARGET_GROUP);
    expect(targets).toMatchObject({
      Port: 443,
      TargetType: 'ip',
      IpAddressType: 'ipv6',
      HealthCheckPort: '3990',
      HealthCheckPath: '/livez',
      UnhealthyThresholdCount: 6,
    });
    expect(attributes(targets.TargetGroupAttributes)).toMatchObject({
      'preserve_client_ip.enabled': 'true',
      'deregistration_delay.timeout_seconds': '30',
    });
    expect(all('AWS::EC2::SecurityGroupIngress').map(({ FromPort }) => FromPort)).toEqual([443, 3990]);
    expect(all('AWS::EC2::SecurityGroupEgress').map(({ FromPort }) => FromPort)).toEqual([443, 3990]);
    expect(all('AWS::Route53::RecordSet')).toMatchObject([
      { Type: 'A', Name: 'api.example.com.' },
      { Type: 'AAAA', Name: 'api.example.com.' },
    ]);
    expect(Object.keys(resources)).toContain('ApiAliasIpv6D3767E3F');
    expect(admitted).toEqual(['2600:1f18::/56 443', '2600:1f18::/56 8443', '44.10.20.0/24 443', '44.10.20.0/24 8443']);
  });

  test('a private dual-stack one is closed to the internet gateway, and may probe over TCP', () => {
    const { balancer, all } = synthesized(
      testStack({ ipProtocol: ec2.IpProtocol.DUAL_STACK }).nlb({
        dualStack: true,
        healthCheck: { protocol: HealthCheckProtocol.TCP },
      }),
    );
    expect(attributes(balancer.LoadBalancerAttributes)['ipv6.deny_all_igw_traffic']).toBe('true');
    expect(all(TARGET_GROUP).map((group) => [group.HealthCheckProtocol, group.HealthCheckPath, group.Matcher])).toEqual(
      [['TCP', undefined, undefined]],
    );
  });

  test('with Elastic IPs it waits for the route to the internet', () => {
    const { vpc, nlb } = testStack({ natGateways: 0 });
    const { resources } = synthesized(
      nlb({ access: OFFICE, subnetMappings: [{ subnet: vpc.publicSubnets[1], allocationId: 'eipalloc-12345678' }] }),
    );
    expect(resources.ApiLoadBalancer9F78B8A1.DependsOn).toContainEqual(
      expect.stringMatching(/^VpcPublicSubnet2DefaultRoute/),
    );
  });

  test('removing a further certificate leaves the others as they are', () => {
    const attached = (...names) => {
      const { stack, nlb, bothListeners, certificate } = testStack();
      const further = names.map((name) => new acm.Certificate(stack, name, { domainName: `${name}.example.com` }));
      const { resources } = synthesized(
        nlb({ listeners: bothListeners({ additionalCertificates: [...further, certificate, ...further] }) }),
      );
      return Object.entries(resources).filter(([, { Type }]) => Type.endsWith('ListenerCertificate'));
    };
    expect(attached('a', 'b').slice(1)).toEqual(attached('b'));
    expect(attached('b').map(([id]) => id)).toEqual(['ApiListener443Certificate3e23e8161E2057AC3']);
  });

  test('a target with a port of its own is opened on that port', () => {
    const { nlb, group } = testStack();
    const api = nlb({ targetSecurityGroups: [group('Nodes')] });
    const target = new InstanceIdTarget('i-12345678', 7443);
    api.addTarget(target);
    api.addTarget(target);
    const { all } = synthesized(api);
    expect(all(TARGET_GROUP)[0].Targets).toEqual([{ Id: 'i-12345678', Port: 7443 }]);
    expect(all('AWS::EC2::SecurityGroupIngress').map(({ FromPort }) => FromPort)).toContain(7443);
  });

  test("addTarget opens the groups that it is given, on that target's port", () => {
    const { nlb, group } = testStack();
    const api = nlb();
    const target = new InstanceIdTarget('i-12345678', 7443);
    const securityGroups = [group('Nodes')];
    api.addTarget(target, { securityGroups });
    expectRefusal(() => api.addTarget(target, { securityGroups }), 'invalid-targets', 'registered already');
    const { all, warnings } = synthesized(api);
    expect(all('AWS::EC2::SecurityGroupIngress')).toMatchObject([
      { FromPort: 7443, GroupId: { 'Fn::GetAtt': [expect.stringMatching(/^Nodes/), 'GroupId'] } },
    ]);
    expect(warnings).not.toContain('target-security-group-unknown');
  });

  test.each([
    ['an address', () => new IpTarget('10.0.1.10')],
    ['a launch template', ({ stack, vpc }) => autoScalingGroup(stack, vpc, null)],
  ])('%s without a security group gets a warning and a way out', (_, target) => {
    const given = testStack();
    const { warnings, resources } = synthesized(given.nlb({ targets: [target(given)] }));
    expect(warnings).toEqual(['target-security-group-unknown']);
    expect(resources.ApiSecurityGroup2D7B9747.Properties.SecurityGroupEgress).toMatchObject([
      { CidrIp: '0.0.0.0/0', FromPort: 6443, ToPort: 6443 },
    ]);
  });

  test.each([
    [false, ['TCP']],
    [true, ['TCP', 'TLS']],
  ])('a Service with tls: %s is probed over TCP on its own port', (tls, protocols) => {
    const { nlb, group, bothListeners } = testStack();
    const service = {
      _backend: { port: 8080, tls },
      connections: group('Pods').connections,
      attachToNetworkTargetGroup: () => ({ targetType: 'ip' }),
    };
    const { all, warnings } = synthesized(nlb({ access: OFFICE, targets: [service], listeners: bothListeners() }));
    expect(all(TARGET_GROUP)).toMatchObject(
      protocols.map((Protocol) => ({ Protocol, Port: 8080, TargetType: 'ip', HealthCheckProtocol: 'TCP' })),
    );
    expect(all('AWS::EC2::SecurityGroupIngress')).toMatchObject([{ FromPort: 8080 }]);
    expect(warnings).toEqual([]);
  });

  test('access logs work with no fixed Region and a key of your own, and say what they leave out', () => {
    const stack = new Stack(testStack().stack.node.root as any, 'Anywhere');
    const bucket = new s3.Bucket(stack, 'Logs', { encryption: s3.BucketEncryption.KMS });
    const { balancer, all, resources, warnings } = synthesized(
      new SecureApiLoadBalancer(stack, 'Api', {
        vpc: new ec2.Vpc(stack, 'Vpc', { natGateways: 0 }),
        access: Access.vpcOnly(),
        listeners: [
          ApiListener.passthrough(),
          ApiListener.tls({ certificate: acm.Certificate.fromCertificateArn(stack, 'One', CERTIFICATE_ARN) }),
        ],
        accessLogs: { bucket, prefix: 'api' },
      }),
    );
    expect(attributes(balancer.LoadBalancerAttributes)).toMatchObject({
      'access_logs.s3.enabled': 'true',
      'access_logs.s3.prefix': 'api',
    });
    const delivery = {
      Principal: { Service: 'delivery.logs.amazonaws.com' },
      Condition: { StringEquals: { 'aws:SourceAccount': { Ref: 'AWS::AccountId' } } },
    };
    const statements = all('AWS::S3::BucketPolicy')[0].PolicyDocument.Statement;
    expect(statements).toMatchObject([
      { ...delivery, Action: 's3:PutObject' },
      { ...delivery, Action: 's3:GetBucketAcl' },
    ]);
    expect(statements[0].Resource['Fn::Join'][1].slice(1)).toEqual(['/api/AWSLogs/', { Ref: 'AWS::AccountId' }, '/*']);
    expect(all('AWS::KMS::Key')[0].KeyPolicy.Statement).toContainEqual(expect.objectContaining(delivery));
    expect(resources.ApiLoadBalancer9F78B8A1.DependsOn).toEqual([expect.stringMatching(/^LogsPolicy/)]);
    expect(warnings).toEqual(['access-logs-incomplete', 'no-targets']);
  });
});

describe('ClassicApiLoadBalancer', () => {
  test('attaches its own policy to every TLS listener, under logical IDs that never change', () => {
    const { stack, vpc, classic, bothListeners, certificate } = testStack();
    const { resources, balancer, admitted, all, warnings } = synthesized(
      classic({
        targets: [autoScalingGroup(stack, vpc)],
        listeners: [...bothListeners(), ApiListener.tls({ certificate, port: 8443 })],
        aliasRecord: { zone: zoneIn(stack), recordName: 'api' },
      }),
    );
    const PolicyName = 'Uses-ELBSecurityPolicy-TLS-1-2-2017-01';
    const tls = {
      Protocol: 'ssl',
      InstanceProtocol: 'ssl',
      InstancePort: '6443',
      SSLCertificateId: CERTIFICATE_ARN,
      PolicyNames: [PolicyName],
    };

    expect(
      Object.keys(resources)
        .filter((id) => id.includes('Api'))
        .sort(),
    ).toEqual([
      'ApiAlias58B2F8C6',
      'ApiLoadBalancer9F78B8A1',
      'ApiLoadBalancerSecurityGroup9025E6D0',
      'ApiLoadBalancerSecurityGrouptoStackNodes1491F8696443E4A8A6E3',
      'NodesfromStackApiLoadBalancerSecurityGroup283072926443C694078C',
    ]);
    expect(resources.ApiLoadBalancerSecurityGroup9025E6D0.Properties.GroupDescription).toBe('API load balancer');
    expect(balancer).toEqual({
      Scheme: 'internal',
      Subnets: ['subnet-private-a', 'subnet-private-b'],
      SecurityGroups: [{ 'Fn::GetAtt': ['ApiLoadBalancerSecurityGroup9025E6D0', 'GroupId'] }],
      Listeners: [
        { LoadBalancerPort: '6443', Protocol: 'tcp', InstanceProtocol: 'tcp', InstancePort: '6443' },
        { LoadBalancerPort: '443', ...tls },
        { LoadBalancerPort: '8443', ...tls },
      ],
      Policies: [
        {
          PolicyName,
          PolicyType: 'SSLNegotiationPolicyType',
          Attributes: [{ Name: 'Reference-Security-Policy', Value: 'ELBSecurityPolicy-TLS-1-2-2017-01' }],
        },
      ],
      HealthCheck: { Target: 'TCP:6443', Interval: '10', Timeout: '4', HealthyThreshold: '2', UnhealthyThreshold: '2' },
      ConnectionSettings: { IdleTimeout: 600 },
      ConnectionDrainingPolicy: { Enabled: true, Timeout: 300 },
      CrossZone: true,
    });
    expect(all('AWS::AutoScaling::AutoScalingGroup')[0].LoadBalancerNames).toEqual([
      { Ref: 'ApiLoadBalancer9F78B8A1' },
    ]);
    expect(admitted).toEqual(['10.0.0.0/16 443', '10.0.0.0/16 6443', '10.0.0.0/16 8443']);
    expect(warnings).toEqual(['tls-listener-cannot-connect', 'tls-listener-cannot-connect']);
  });

  test('takes every option', () => {
    const { stack, vpc, classic, bothListeners } = testStack();
    const machineImage = ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-12345678' });
    const instance = new ec2.Instance(stack, 'Node', {
      vpc,
      machineImage,
      instanceType: new ec2.InstanceType('m7i.large'),
    });
    const { balancer, all } = synthesized(
      classic({
        access: OFFICE,
        targets: [new elb.InstanceTarget(instance)],
        targetPort: 443,
        listeners: bothListeners({ policy: TlsPolicy.unlisted('ELBSecurityPolicy-2030-01', 'new') }),
        healthCheck: { port: 3990 },
        idleTimeout: Duration.hours(1),
        deregistrationDelay: Duration.seconds(0),
        crossZoneEnabled: false,
        loadBalancerName: 'internal-api',
        accessLogs: { bucket: new s3.Bucket(stack, 'Logs'), interval: Duration.minutes(5) },
      }),
    );
    expect(balancer).toMatchObject({
      LoadBalancerName: 'internal-api',
      Scheme: 'internet-facing',
      Subnets: ['subnet-public-a', 'subnet-public-b'],
      Instances: [{ Ref: expect.stringMatching(/^Node/) }],
      Listeners: [{ InstancePort: '443' }, { InstancePort: '443', PolicyNames: ['Uses-ELBSecurityPolicy-2030-01'] }],
      HealthCheck: { Target: 'TCP:3990' },
      ConnectionSettings: { IdleTimeout: 3600 },
      ConnectionDrainingPolicy: { Enabled: false },
      AccessLoggingPolicy: { Enabled: true, EmitInterval: 5 },
      CrossZone: false,
    });
    expect(all('AWS::EC2::SecurityGroupIngress').map(({ FromPort }) => FromPort)).toEqual([443, 3990]);
    expect(all('AWS::S3::BucketPolicy')[0].PolicyDocument.Statement).toMatchObject([
      { Principal: { Service: 'logdelivery.elasticloadbalancing.amazonaws.com' } },
    ]);
  });
});

describe.each(KINDS)('%s', (kind) => {
  test('is the same with every feature flag on and off', () => {
    const own = (context) => {
      const given = testStack(undefined, context);
      const targets = [autoScalingGroup(given.stack, given.vpc)];
      const { resources } = synthesized(given[kind]({ access: OFFICE, listeners: given.bothListeners(), targets }));
      return Object.entries(resources).filter(([id]) => id.includes('Api'));
    };
    const plain = own({});
    expect(own({ ...featureFlags(true), '@aws-cdk/aws-elasticloadbalancingv2:usePostQuantumTlsPolicy': true })).toEqual(
      plain,
    );
    expect(own(featureFlags(false))).toEqual(plain);
  });

  test('keeps its rules inline when the context asks otherwise', () => {
    const { all } = synthesized(
      testStack(undefined, { '@aws-cdk/aws-ec2.securityGroupDisableInlineRules': true })[kind](),
    );
    expect(all('AWS::EC2::SecurityGroupIngress')).toEqual([]);
  });

  test.each([
    ['private', Access.vpcOnly()],
    ['internet', OFFICE],
  ])('survives the first pass of a lookup with %s access', (_, access) => {
    const given = testStack();
    const vpc = ec2.Vpc.fromLookup(given.stack, 'Found', { vpcName: 'main' });
    expect(synthesized(given[kind]({ vpc, access })).balancer.Subnets).toHaveLength(2);
    const named = testStack();
    const vpcSubnets = { subnetGroupName: 'edge' };
    expect(() =>
      named[kind]({ vpc: ec2.Vpc.fromLookup(named.stack, 'Found', { vpcName: 'main' }), access, vpcSubnets }),
    ).not.toThrow();
  });

  test('takes one subnet in each zone, and subnets known by their ID alone', () => {
    const subnetConfiguration = ['one', 'two'].map((name) => ({ name, subnetType: ec2.SubnetType.PRIVATE_ISOLATED }));
    expect(synthesized(testStack({ subnetConfiguration })[kind]()).balancer.Subnets).toHaveLength(2);
    const given = testStack();
    const subnets = ['a', 'b'].map((id) => ec2.Subnet.fromSubnetId(given.stack, id, `subnet-${id}`));
    expect(synthesized(given[kind]({ access: OFFICE, vpcSubnets: { subnets } })).balancer.Subnets).toEqual([
      'subnet-a',
      'subnet-b',
    ]);
  });

  test('passes tokens on', () => {
    const given = testStack();
    const text = (id) => new CfnParameter(given.stack, id).valueAsString;
    const number = (id) => new CfnParameter(given.stack, id, { type: 'Number' }).valueAsNumber;
    const idle = { idleTimeout: Duration.seconds(number('Idle')) };
    const { resources, admitted, warnings } = synthesized(
      given[kind]({
        access: Access.internetFrom(Allowlist.of(text('Range'))),
        ...(kind === 'classic' ? idle : {}),
        listeners: [
          ApiListener.passthrough(kind === 'nlb' ? idle : {}),
          ApiListener.tls({
            certificate: acm.Certificate.fromCertificateArn(given.stack, 'Given', text('Arn')),
            policy: TlsPolicy.unlisted(text('Policy'), 'per stage'),
          }),
        ],
        healthCheck: {
          interval: Duration.seconds(number('Interval')),
          timeout: Duration.seconds(number('Timeout')),
          healthyThresholdCount: number('Up'),
          unhealthyThresholdCount: number('Down'),
        },
        deregistrationDelay: Duration.seconds(number('Drain')),
        loadBalancerName: text('Name'),
        aliasRecord: { zone: zoneIn(given.stack), recordName: text('Record') },
      }),
    );
    const written = JSON.stringify(resources);
    for (const id of ['Idle', 'Arn', 'Policy', 'Interval', 'Timeout', 'Up', 'Down', 'Drain', 'Name', 'Record']) {
      expect(written).toContain(`{"Ref":"${id}"}`);
    }
    expect(written).not.toMatch(/Token|e\+289/);
    expect(admitted).toEqual(['Range 443', 'Range 6443']);
    expect(warnings).toContain('range-unknown');
  });

  test.each(['its own stack', "the network's stack"])(
    'takes a target from another stack, with its group in %s',
    (place) => {
      const { stack: network, vpc, group, ...given } = testStack({ natGateways: 0 });
      const [front, back] = ['Front', 'Back'].map((id) => new Stack(network.node.root as any, id, { env: ENV }));
      const target = autoScalingGroup(back, vpc, place === 'its own stack' ? undefined : group('Nodes'));
      const client = new ec2.SecurityGroup(network, 'Client', { vpc, allowAllOutbound: false });
      const api = given[kind]({ targets: [target], access: Access.privateFrom(client) }, front);
      const count = (type) =>
        [network, front, back].map((stack) => synthesized(stack).all(`AWS::EC2::SecurityGroup${type}`).length);
      expect(count('Ingress')).toEqual(place === 'its own stack' ? [0, 1, 1] : [0, 2, 0]);
      expect(count('Egress')).toEqual(count('Ingress'));
      expect(Stack.of(api).dependencies).toEqual([network]);
    },
  );

  test('warns of an imported bucket or group, which it cannot see into', () => {
    const given = testStack();
    const { warnings } = synthesized(
      given[kind]({
        listeners: given.bothListeners(),
        accessLogs: { bucket: s3.Bucket.fromBucketName(given.stack, 'Logs', 'logs') },
        additionalSecurityGroups: [ec2.SecurityGroup.fromSecurityGroupId(given.stack, 'Theirs', 'sg-12345678')],
      }),
    );
    expect(warnings).toEqual(expect.arrayContaining(['access-log-bucket-unknown', 'additional-group-unknown']));
  });
});

test("an instance in another stack is admitted from the load balancer's stack", () => {
  const { stack, vpc, nlb, group } = testStack({ natGateways: 0 });
  const nodes = group('Nodes');
  const { subnetId } = vpc.isolatedSubnets[0];
  const instance = new ec2.CfnInstance(stack, 'Node', {
    imageId: 'ami-12345678',
    subnetId,
    securityGroupIds: [nodes.securityGroupId],
  });
  const front = new Stack(stack.node.root as any, 'Front', { env: ENV });
  nlb({ targets: [new InstanceIdTarget(instance.ref)], targetSecurityGroups: [nodes] }, front);
  expect(synthesized(front).all('AWS::EC2::SecurityGroupIngress')).toMatchObject([{ FromPort: 6443 }]);
  expect(stack.dependencies).toEqual([]);
});
