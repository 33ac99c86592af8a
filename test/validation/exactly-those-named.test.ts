import { App, CfnResource, Stack, Validations } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import {
  Access,
  Allowlist,
  ApiListener,
  ClassicApiLoadBalancer,
  KubeadmCluster,
  KubeadmConfig,
  PerimeterCheck,
  SecureApiLoadBalancer,
} from '../../src';
import { handler, newCluster } from '../eks/fixture';
import { autoScalingGroup } from '../load-balancer/fixture';
import { findingsIn } from '../support/check';
import { stackWithVpc } from '../support/stacks';

const OFFICE = '44.10.20.0/24';
const TEAM = Access.privateFromRanges(Allowlist.of('10.50.0.0/24'));
const EVERYONE = ec2.Peer.anyIpv4();

function printedBy(stack: Stack) {
  const printed = jest.mocked(console.error).mockClear();
  App.of(stack)!.synth();
  return printed.mock.calls.flat().join('\n');
}

/** One warning for each pattern, both at synthesis and in the checker. */
function expectWarnings(stack: Stack, rule: string, patterns: RegExp[]) {
  const printed = printedBy(stack);
  const messages = findingsIn(stack, rule).map(({ message }) => message);
  expect(messages).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  for (const message of messages) expect(printed).toContain(message);
}

const override = (construct, path, value) => construct.node.defaultChild.addPropertyOverride(path, value);
const machine = (vpc: ec2.IVpc, id: string, securityGroup?: ec2.ISecurityGroup) =>
  new ec2.Instance(Stack.of(vpc), id, {
    vpc,
    securityGroup,
    instanceType: new ec2.InstanceType('t3.small'),
    machineImage: ec2.MachineImage.genericLinux({ 'eu-west-1': 'ami-12345678' }),
  });

describe('a named source that is locked out', () => {
  const denyInbound = (vpc, range) => {
    const acl = new ec2.NetworkAcl(vpc, 'Acl', { vpc, subnetSelection: { subnetType: ec2.SubnetType.PUBLIC } });
    const entry = { traffic: ec2.AclTraffic.allTraffic(), cidr: ec2.AclCidr.anyIpv4(), ruleNumber: 100 };
    acl.addEntry('Deny', { ...entry, cidr: ec2.AclCidr.ipv4(range), ruleNumber: 1, ruleAction: ec2.Action.DENY });
    acl.addEntry('In', entry);
    acl.addEntry('Out', { ...entry, direction: ec2.TrafficDirection.EGRESS });
  };
  const onlyOffice = [{ IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443, CidrIp: OFFICE }];
  const listenerOf = (api) => api.node.findAll().find((each) => each.cfnResourceType?.endsWith('::Listener'));

  test.each<[string, (api: any, vpc: any) => void, RegExp[]]>([
    ['nothing', () => {}, []],
    ['an ACL for strangers', (_, vpc) => denyInbound(vpc, '46.0.0.0/8'), []],
    ['the scheme', (api) => override(api.loadBalancer, 'Scheme', 'internal'), [/44.10.20.0.*EIP.*is internal/]],
    ['an ACL', (_, vpc) => denyInbound(vpc, '45.1.0.0/25'), [/names 45.1.0.0\/25, which .* network ACL/]],
    [
      'a group',
      (api) => override(api.securityGroup, 'SecurityGroupIngress', onlyOffice),
      [/names 45.1.0.0\/24.*no inbound rule/],
    ],
    [
      'a route',
      (_, vpc) =>
        vpc.publicSubnets.forEach((subnet) =>
          subnet.addRoute('Office', {
            destinationCidrBlock: OFFICE,
            routerType: ec2.RouterType.VPC_PEERING_CONNECTION,
            routerId: 'pcx-12345678',
          }),
        ),
      [/names 44.10.20.0\/24, which .* no route/],
    ],
    [
      'a moved listener',
      (api) => {
        listenerOf(api).addPropertyOverride('Port', 7443);
        api.connections.allowFrom(ec2.Peer.ipv4(OFFICE), ec2.Port.tcp(7443));
      },
      [/port 6443, on which it has no/],
    ],
  ])('from a load balancer by %s', (_, change, patterns) => {
    const { stack, vpc } = stackWithVpc();
    const access = Access.internetFrom(Allowlist.of(OFFICE, '45.1.0.0/24'), Allowlist.natGatewaysOf(vpc));
    change(new SecureApiLoadBalancer(stack, 'Api', { vpc, access, targets: [autoScalingGroup(stack, vpc)] }), vpc);
    expectWarnings(stack, 'named-source-locked-out', patterns);
  });

  test.each<[object, RegExp[]]>([
    [{}, []],
    [{ PublicAccessCidrs: [OFFICE] }, [/names .*EIP.*PublicAccessCidrs does not admit/]],
    [{ EndpointPublicAccess: false }, [/public endpoint is off/]],
    [{ EndpointPrivateAccess: false }, [/names .*100.64.0.0\/24.*private endpoint is off/]],
  ])('from a cluster with %j', (settings, patterns) => {
    const { stack, vpc } = stackWithVpc();
    const access = Access.internetFrom(Allowlist.of(OFFICE), Allowlist.natGatewaysOf(vpc));
    const { cluster } = newCluster({ ...handler(stack), access }, { stack, vpc });
    cluster.allowApiAccessFrom(ec2.Peer.ipv4('100.64.0.0/24'));
    (cluster.node.defaultChild as CfnResource).addPropertyOverride('ResourcesVpcConfig', settings);
    expectWarnings(stack, 'named-source-locked-out', patterns);
  });
});

describe('the machines behind an endpoint', () => {
  test('are open to everyone only on the ports of public services, and share their groups with no stranger', () => {
    const { stack, vpc } = stackWithVpc();
    const config = new KubeadmConfig({ kubernetesVersion: '1.34.3' });
    const cluster = new KubeadmCluster(stack, 'Cluster', { vpc, config, access: TEAM });
    cluster.controlPlaneSecurityGroup.addIngressRule(EVERYONE, ec2.Port.tcp(2379));
    cluster.controlPlaneSecurityGroup.addIngressRule(ec2.Peer.ipv4('10.0.9.0/24'), ec2.Port.tcp(2381));
    for (const port of [ec2.Port.SSH, ec2.Port.HTTPS, ec2.Port.tcpRange(30000, 32767), ec2.Port.icmpPing()]) {
      cluster.workers.connections.allowFrom(EVERYONE, port);
    }
    machine(vpc, 'Backup', cluster.controlPlaneSecurityGroup);
    machine(vpc, 'Bystander');
    expectWarnings(stack, 'more-open-than-declared', [/port 2379 of/, /port 22 of/, /^Stack\/Backup has/]);
  });

  test.each<[string, Access, RegExp[]]>([
    ['a stranger', TEAM, [/^Stack\/Jump has the security group Stack\/Api/]],
    ['a machine that the access covers', Access.vpcOnly(), []],
  ])("trust the load balancer's group on %s", (_, access, patterns) => {
    const { stack, vpc } = stackWithVpc();
    const api = new SecureApiLoadBalancer(stack, 'Api', { vpc, access, targets: [autoScalingGroup(stack, vpc)] });
    machine(vpc, 'Jump', api.securityGroup).addUserData('systemctl start kubelet');
    expectWarnings(stack, 'more-open-than-declared', patterns);
  });

  test("of EKS share the cluster's group with the kubectl handler and with those who are named", () => {
    const { stack, vpc } = stackWithVpc();
    const { cluster } = newCluster({ ...handler(stack), access: TEAM }, { stack, vpc });
    cluster.addNodegroupCapacity('Nodes');
    cluster.clusterSecurityGroup.addIngressRule(EVERYONE, ec2.Port.tcp(10250));
    machine(vpc, 'Stranger', cluster.clusterSecurityGroup);
    const bastion = machine(vpc, 'Bastion');
    cluster.allowApiAccessFrom(bastion);
    bastion.addSecurityGroup(cluster.clusterSecurityGroup);
    expectWarnings(stack, 'more-open-than-declared', [/port 10250 of/, /^Stack\/Stranger has/]);
  });
});

test("a synthesis leaves the ciphers of a Classic TLS listener to its construct's warning", () => {
  const { stack, vpc } = stackWithVpc();
  const certificate = new acm.Certificate(stack, 'Certificate', { domainName: 'api.example.com' });
  const listeners = [ApiListener.passthrough(), ApiListener.tls({ port: 8443, certificate })];
  new ClassicApiLoadBalancer(stack, 'Api', { vpc, access: TEAM, listeners, targets: [autoScalingGroup(stack, vpc)] });
  Validations.of(App.of(stack)!).addPlugins(new PerimeterCheck());
  const printed = printedBy(stack);
  expect(printed).toContain('weak-ciphers');
  expect(printed).not.toContain('no-shared-cipher');
  expect(findingsIn(stack, 'no-shared-cipher')).toHaveLength(1);
});
