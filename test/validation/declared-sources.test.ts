import { App, Aspects, Aws, CfnCondition, CfnParameter, CfnResource, Fn, Lazy, NestedStack, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import {
  Access,
  Allowlist,
  ClassicApiLoadBalancer,
  KubeadmCluster,
  KubeadmConfig,
  OperatorTunnel,
  RestrictedEksCluster,
  SecureApiLoadBalancer,
} from '../../src';

const OFFICE = '44.10.20.0/24';

/** Why the synthesis stops, or nothing. */
function reportOf(stack: Stack) {
  const printed = jest.spyOn(console, 'error').mockImplementation(() => {});
  try {
    App.of(stack)!.synth();
    return '';
  } catch (error) {
    return `${error} ${printed.mock.calls.flat()}`;
  } finally {
    printed.mockRestore();
  }
}

test("a source that is added to a cluster's or a Service's own list stops the synthesis, and one of its access does not", () => {
  const stack = new Stack(new App(), 'Stack');
  const vpc = new ec2.Vpc(stack, 'Vpc');
  const token = new CfnParameter(stack, 'Partner', { default: '45.1.0.0/24' }).valueAsString;
  const access = Access.internetFrom(Allowlist.of(OFFICE, token));
  const cluster = (id: string, PublicAccessCidrs?: unknown) => {
    const made = new RestrictedEksCluster(stack, id, {
      vpc,
      access,
      version: eks.KubernetesVersion.V1_35,
      kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(
        stack,
        `${id}Layer`,
        'arn:aws:lambda:eu-west-1:111122223333:layer:kubectl:1',
      ),
      administrators: [iam.Role.fromRoleName(stack, `${id}Admin`, 'Admin')],
    });
    if (PublicAccessCidrs) {
      (made.node.defaultChild as CfnResource).addPropertyOverride('ResourcesVpcConfig', { PublicAccessCidrs });
    }
    return made;
  };
  const kept = cluster('Kept');
  cluster('Narrowed', ['44.10.20.0/25', token]);
  cluster('Widened', ['44.10.0.0/16', token]);
  cluster('Replaced', [OFFICE, '45.0.0.0/9']);
  const debug = new CfnCondition(stack, 'Debug', { expression: Fn.conditionEquals(Fn.importValue('Debug'), 'yes') });
  cluster('Conditional', Fn.conditionIf(debug.logicalId, ['46.1.0.0/24', '47.1.0.0/24'], [OFFICE]));
  cluster('Imported', [OFFICE, token, Fn.importValue('Range')]);
  const patches = {
    kept: { metadata: { labels: { team: 'web' } } },
    widened: { spec: { loadBalancerSourceRanges: ['44.10.0.0/16', token] } },
  };
  for (const [name, applyPatch] of Object.entries(patches)) {
    kept.addService(name, { name, access, selector: { app: name }, ports: [{ port: 80 }] });
    new eks.KubernetesPatch(stack, `${name}-patch`, {
      cluster: kept,
      resourceName: `service/${name}`,
      applyPatch,
      restorePatch: {},
    });
  }

  expect([...reportOf(stack).matchAll(/(\w+): It admits /g)].map(([, name]) => name).sort()).toEqual([
    'Conditional',
    'Imported',
    'Replaced',
    'Widened',
    'widened',
  ]);
});

test('a token in an access is no stranger, whatever it turns out to be', () => {
  const stack = new Stack(new App(), 'Stack');
  const vpc = new ec2.Vpc(stack, 'Vpc');
  const choice = (id: string, left: string) => {
    const { logicalId } = new CfnCondition(stack, id, { expression: Fn.conditionEquals(left, 'yes') });
    return Fn.conditionIf(logicalId, `45.${id.length}.0.0/24`, `46.${id.length}.0.0/24`).toString();
  };
  const access = Access.internetFrom(
    Allowlist.of(
      OFFICE,
      choice('Known', 'yes'),
      choice('Unknown', Fn.importValue('Flag')),
      Lazy.string({ produce: () => '47.1.0.0/24' }),
    ),
  );
  const cluster = new RestrictedEksCluster(stack, 'Cluster', {
    vpc,
    access,
    version: eks.KubernetesVersion.V1_35,
    kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(
      stack,
      'Layer',
      'arn:aws:lambda:eu-west-1:111122223333:layer:kubectl:1',
    ),
    administrators: [iam.Role.fromRoleName(stack, 'Admin', 'Admin')],
  });
  cluster.addService('Web', { name: 'web', access, selector: { app: 'web' }, ports: [{ port: 80 }] });
  new SecureApiLoadBalancer(stack, 'Api', { vpc, access });
  expect(reportOf(stack)).toBe('');
});

describe('a security group of ours', () => {
  const STRANGER = { IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443, CidrIp: '45.1.0.0/16' };
  const resourceOf = (group: ec2.ISecurityGroup) => group.node.defaultChild as ec2.CfnSecurityGroup;
  const writeInto = (group: ec2.ISecurityGroup, rule: unknown = STRANGER) =>
    resourceOf(group).addPropertyOverride('SecurityGroupIngress', [rule]);
  const stopped = (stack: Stack) =>
    [...reportOf(stack).matchAll(/Stack\/(\S+): It (?:admits|has the security group) /g)]
      .map(([, path]) => path)
      .sort();

  function network() {
    const stack = new Stack(new App(), 'Stack');
    const vpc = new ec2.Vpc(stack, 'Vpc');
    const office = Access.internetFrom(Allowlist.of(OFFICE));
    const balancer = (id: string, access = office, scope = stack) =>
      new SecureApiLoadBalancer(scope, id, { vpc, access });
    return { stack, vpc, balancer };
  }

  test('takes no source from an override or an aspect', () => {
    const { stack, vpc, balancer } = network();
    resourceOf(balancer('Widened').securityGroup).addPropertyOverride('SecurityGroupIngress.0.CidrIp', '44.10.0.0/16');
    writeInto(balancer('Nested', undefined, new NestedStack(stack, 'Inner')).securityGroup);
    writeInto(balancer('Listed').securityGroup, { ...STRANGER, CidrIp: undefined, SourcePrefixListId: 'pl-12345678' });
    writeInto(new ClassicApiLoadBalancer(stack, 'Classic', { vpc, access: Access.vpcOnly() }).securityGroup);

    const debug = new CfnCondition(stack, 'Debug', { expression: Fn.conditionEquals(Fn.importValue('Debug'), 'yes') });
    writeInto(
      balancer('Conditional').securityGroup,
      Fn.conditionIf(debug.logicalId, { ...STRANGER, CidrIp: '0.0.0.0/0' }, { ...STRANGER, CidrIp: OFFICE }),
    );

    const connected = balancer('Connected');
    connected.connections.allowDefaultPortFrom(ec2.Peer.ipv4('44.10.30.7/32'));
    const visit = (node: unknown) =>
      Object.assign(node === resourceOf(connected.securityGroups[1]) ? node : {}, {
        securityGroupIngress: [{ ipProtocol: '-1', cidrIp: '45.1.0.0/16' }],
      });
    Aspects.of(stack).add({ visit });

    const foreign = new ec2.SecurityGroup(stack, 'Foreign', { vpc });
    foreign.addIngressRule(ec2.Peer.ipv4(STRANGER.CidrIp), ec2.Port.tcp(6443));
    (balancer('Swapped').loadBalancer.node.defaultChild as CfnResource).addPropertyOverride('SecurityGroups', [
      foreign.securityGroupId,
    ]);

    expect(stopped(stack)).toEqual([
      'Classic/LoadBalancer/SecurityGroup',
      'Conditional/SecurityGroup',
      'Connected/Connections',
      'Inner/Nested/SecurityGroup',
      'Listed/SecurityGroup',
      'Swapped/LoadBalancer',
      'Widened/SecurityGroup',
    ]);
  });

  test('is held to that in both clusters and the tunnel', () => {
    const { stack, vpc } = network();
    const administrators = [new iam.Role(stack, 'Admin', { assumedBy: new iam.AccountRootPrincipal() })];
    const common = { vpc, administrators, access: Access.vpcOnly() };
    const cluster = new RestrictedEksCluster(stack, 'Eks', { ...common, version: eks.KubernetesVersion.V1_35 });
    writeInto(cluster.controlPlaneSecurityGroup, { ...STRANGER, FromPort: 443, ToPort: 443, CidrIp: '172.16.0.0/12' });
    writeInto(new OperatorTunnel(stack, 'Tunnel', { cluster, operators: administrators }).securityGroup);
    writeInto(
      new KubeadmCluster(stack, 'Kubeadm', { ...common, config: new KubeadmConfig({ kubernetesVersion: '1.34.3' }) })
        .controlPlaneSecurityGroup,
    );
    expect(stopped(stack)).toEqual([
      'Eks/ControlPlaneSecurityGroup',
      'Kubeadm/ControlPlane/SecurityGroup',
      'Tunnel/SecurityGroup',
    ]);
  });

  test('gains nothing by way of another port, token or group', () => {
    const { stack, vpc, balancer } = network();
    const pinged = balancer('Pinged');
    pinged.connections.allowFromAnyIpv4(ec2.Port.icmpTypeAndCode(3, 4));
    resourceOf(pinged.securityGroups[1]).addPropertyOverride('SecurityGroupIngress.1', STRANGER);
    const other = new CfnParameter(stack, 'Other', { default: '10.0.0.0/8' }).valueAsString;
    resourceOf(balancer('Token', Access.vpcOnly()).securityGroup).addPropertyOverride(
      'SecurityGroupIngress.0.CidrIp',
      other,
    );
    const peered = balancer('Peered', Access.privateFrom(new ec2.SecurityGroup(stack, 'Ci', { vpc })));
    (peered.securityGroup.node.children.at(-1) as CfnResource).addPropertyOverride(
      'SourceSecurityGroupId',
      'sg-12345678',
    );
    const late = balancer('Late', Access.vpcOnly());
    late.connections.allowDefaultPortFrom(new ec2.SecurityGroup(stack, 'Runner', { vpc }));
    (late.securityGroups[1].node.children.at(-1) as CfnResource).addPropertyOverride(
      'SourceSecurityGroupId',
      'sg-12345678',
    );
    const borrower = balancer('Borrower');
    (borrower.loadBalancer.node.defaultChild as CfnResource).addPropertyOverride(
      'SecurityGroups',
      [borrower, pinged].map(({ securityGroup }) => securityGroup.securityGroupId),
    );
    (balancer('Imported').loadBalancer.node.defaultChild as CfnResource).addPropertyOverride('SecurityGroups', [
      'sg-12345678',
    ]);

    const report = reportOf(stack);
    expect(
      [...report.matchAll(/Stack\/(\w+)\/[^\n]*?which its construct was not given/g)].map(([, name]) => name).sort(),
    ).toEqual(['Borrower', 'Imported', 'Late', 'Peered', 'Pinged', 'Token']);
  });

  test.each<[string, (made: any) => unknown, string]>([
    [
      'a conditional scheme',
      ({ api, maybe }) => api.addPropertyOverride('Scheme', maybe('internet-facing', 'internal')),
      'may face the internet',
    ],
    [
      'groups that may go',
      ({ api, maybe }) => api.addPropertyOverride('SecurityGroups', maybe(Aws.NO_VALUE, api.securityGroups)),
      'may have no security group',
    ],
    [
      'PrivateLink',
      ({ api }) => api.addPropertyOverride('EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic', 'off'),
      'do not filter PrivateLink',
    ],
    [
      'a conditional public endpoint',
      ({ cluster, maybe }) => cluster(Access.vpcOnly(), { EndpointPublicAccess: maybe(true, false) }),
      'may be on',
    ],
    [
      'a list that may go',
      ({ cluster, maybe }) =>
        cluster(Access.internetFrom(Allowlist.of(OFFICE)), { PublicAccessCidrs: maybe(Aws.NO_VALUE, [OFFICE]) }),
      'may be empty',
    ],
    [
      'another group on a cluster',
      ({ cluster }) => cluster(Access.vpcOnly(), { SecurityGroupIds: ['sg-12345678'] }),
      'has the security group sg-12345678',
    ],
    [
      'a conditional rule for everyone',
      ({ api, condition }) => {
        const rule = new ec2.CfnSecurityGroupIngress(api.stack, 'Rule', {
          groupId: api.stack.node.findChild('Api').securityGroup.securityGroupId,
          ipProtocol: '-1',
          cidrIp: '0.0.0.0/0',
        });
        rule.cfnOptions.condition = condition;
      },
      'under a condition',
    ],
    [
      "everyone on a control plane's own port",
      ({ api, common }) => {
        const { controlPlaneSecurityGroup } = new KubeadmCluster(api.stack, 'Kubeadm', {
          ...common,
          access: Access.vpcOnly(),
          config: new KubeadmConfig({ kubernetesVersion: '1.34.3' }),
        });
        controlPlaneSecurityGroup.addIngressRule(ec2.Peer.anyIpv4(), ec2.Port.tcp(6443));
      },
      'admits every address on TCP port 6443',
    ],
  ])('is not got around by %s', (_, open, text) => {
    const { stack, vpc, balancer } = network();
    const condition = new CfnCondition(stack, 'Debug', {
      expression: Fn.conditionEquals(Fn.importValue('Debug'), 'yes'),
    });
    const common = { vpc, administrators: [iam.Role.fromRoleName(stack, 'Admin', 'Admin')] };
    open({
      common,
      condition,
      api: balancer('Api', Access.vpcOnly()).loadBalancer.node.defaultChild,
      maybe: (yes: unknown, no: unknown) => Fn.conditionIf(condition.logicalId, yes, no),
      cluster(access: Access, settings: object) {
        const resource = new RestrictedEksCluster(stack, 'Eks', {
          ...common,
          access,
          version: eks.KubernetesVersion.V1_35,
        }).node.defaultChild as CfnResource;
        for (const [name, value] of Object.entries(settings)) {
          resource.addPropertyOverride(`ResourcesVpcConfig.${name}`, value);
        }
      },
    });
    expect(reportOf(stack)).toContain(text);
  });

  test('takes whoever is named, in any way, and may be narrowed', () => {
    const { stack, vpc, balancer } = network();
    const partner = new CfnParameter(stack, 'Partner', { default: '45.1.0.0/24' }).valueAsString;
    const allowlists = [
      Allowlist.of(OFFICE, partner),
      Allowlist.natGatewaysOf(vpc),
      Allowlist.prefixList('pl-12345678', { maxEntries: 5 }),
    ];
    const api = balancer('Api', Access.internetFrom(...allowlists));
    const peers = [
      ec2.Peer.ipv4('44.10.30.7/32'),
      ec2.Peer.ipv4('45.2.0.9/24'),
      ec2.Peer.securityGroupId('sg-12345678'),
      new ec2.SecurityGroup(stack, 'Ci', { vpc }),
    ];
    for (const peer of peers) api.connections.allowDefaultPortFrom(peer);
    new ec2.CfnSecurityGroupIngress(stack, 'Own', {
      groupId: api.securityGroup.securityGroupId,
      ipProtocol: 'tcp',
      fromPort: 6443,
      toPort: 6443,
      cidrIp: '45.3.0.0/24',
    });
    resourceOf(balancer('Narrowed').securityGroup).addPropertyOverride(
      'SecurityGroupIngress.0.CidrIp',
      '44.10.20.0/25',
    );
    resourceOf(balancer('Suppressed').securityGroup).addOverride('Metadata', { cfn_nag: {} });
    balancer('Downstream', Access.vpcOnly(), new Stack(App.of(stack), 'Other'));
    expect(reportOf(stack)).toBe('');
  });
});
