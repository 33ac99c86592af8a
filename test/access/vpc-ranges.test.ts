import { Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Access, Allowlist, SecureApiLoadBalancer } from '../../src';
import { resolveAccess } from '../../src/access/resolve';
import { secondaryRangesOf } from '../../src/access/vpc-ranges';
import { expectRefusal } from '../support/refusal';
import { newStack, stackWithVpc } from '../support/stacks';

const resolve = (allowlist: Allowlist) =>
  resolveAccess(Access.privateFromRanges(allowlist), { where: 'Stack/Api', vpc: undefined, ipv6: true });
const texts = (allowlist: Allowlist) => resolve(allowlist).ranges.map(({ text }) => text);

function addPodRange(stack: Stack, { vpcId }: ec2.IVpc) {
  new ec2.CfnVPCCidrBlock(stack, 'PodRange', { vpcId, cidrBlock: '100.64.0.0/16' });
  return new ec2.Subnet(stack, 'Pods', { vpcId, cidrBlock: '100.64.0.0/18', availabilityZone: 'eu-west-1a' });
}

const importedVpc = (privateSubnetIpv4CidrBlocks?: string[]) =>
  ec2.Vpc.fromVpcAttributes(newStack(), 'Vpc', {
    vpcId: 'vpc-1',
    vpcCidrBlock: '10.0.0.0/16',
    availabilityZones: ['a', 'b'],
    privateSubnetIds: ['subnet-1', 'subnet-2'],
    privateSubnetIpv4CidrBlocks,
  });

describe('Allowlist.subnetsOf', () => {
  test('gives the selected subnets, or all of this VPC with those added by hand', () => {
    const { stack, vpc } = stackWithVpc();
    const pods = addPodRange(stack, vpc);
    new ec2.CfnSubnet(stack, 'Elsewhere', { vpcId: 'vpc-2', cidrBlock: '10.9.0.0/24' });
    const publicRanges = ['10.0.0.0/18', '10.0.64.0/18'];
    const privateRanges = ['10.0.128.0/18', '10.0.192.0/18'];
    expect(texts(Allowlist.subnetsOf(vpc))).toEqual([...publicRanges, ...privateRanges, '100.64.0.0/18']);
    expect(texts(Allowlist.subnetsOf(vpc, { subnetGroupName: 'Private' }))).toEqual(privateRanges);
    expect(texts(Allowlist.subnetsOf(vpc, { subnets: [pods] }))).toEqual(['100.64.0.0/18']);
  });

  test('is unknown, with no warning, for ranges from IPAM and on the first pass of a lookup', () => {
    const allocation = { ipv4IpamPoolId: 'ipam-pool-1', ipv4NetmaskLength: 16, defaultSubnetIpv4NetmaskLength: 24 };
    const { vpc } = stackWithVpc({ ipAddresses: ec2.IpAddresses.awsIpamAllocation(allocation) });
    const pending = ec2.Vpc.fromLookup(newStack(), 'Vpc', { vpcName: 'main' });
    const unknown = expect.not.objectContaining({ cidr: expect.anything() });
    expect(resolve(Allowlist.subnetsOf(vpc))).toMatchObject({ ranges: Array(4).fill(unknown), warnings: [] });
    expect(resolve(Allowlist.subnetsOf(pending, { subnetGroupName: 'Pods' }))).toMatchObject({
      ranges: [unknown],
      warnings: [],
    });
  });

  test('refuses subnets whose range is not known, and an empty selection', () => {
    expectRefusal(() => Allowlist.subnetsOf(importedVpc()), 'vpc-range-unknown', 'PrivateSubnet1');
    expectRefusal(() => Allowlist.subnetsOf(importedVpc(), { subnets: [] }), 'empty-allowlist', 'Select');
  });
});

describe('Access.vpcOnly', () => {
  test.each([true, false])('warns if a secondary range is added later (%s), and never admits it', (hasPodRange) => {
    const { stack, vpc } = stackWithVpc({ ipProtocol: ec2.IpProtocol.DUAL_STACK });
    new SecureApiLoadBalancer(stack, 'Api', { vpc, access: Access.vpcOnly() });
    if (hasPodRange) addPodRange(stack, vpc);
    const warnings = Annotations.fromStack(stack).findWarning('/Stack/Api', Match.stringLikeRegexp('secondary-ranges'));
    expect(warnings.map(({ entry }) => entry.data)).toEqual(
      hasPodRange ? [expect.stringContaining('100.64.0.0/16')] : [],
    );
    expect(JSON.stringify(Template.fromStack(stack).findResources('AWS::EC2::SecurityGroup'))).not.toContain('100.64');
  });

  test('sees the secondary ranges of an imported VPC in its subnets', () => {
    expect(secondaryRangesOf(importedVpc(['10.0.1.0/24', '10.1.0.0/24']))).toEqual(['10.1.0.0/24']);
    expect(secondaryRangesOf(importedVpc())).toEqual([]);
  });
});

describe('a private range', () => {
  test.each([
    ['172.0.0.0/8', /93% .* 172\.16\.0\.0\/12/],
    ['192.0.0.0/8', /99% .* 192\.168\.0\.0\/16/],
    ['192.168.0.0/15', /50% .* 192\.168\.0\.0\/16/],
    ['100.0.0.0/8', /75% .* 100\.64\.0\.0\/10/],
  ])('that reaches into public space gets a warning: %s', (range, message) => {
    expect(resolve(Allowlist.of(range)).warnings).toEqual([
      { code: 'private-range-mostly-public', message: expect.stringMatching(message) },
    ]);
    expect(resolve(Allowlist.of(range).allowWide('ours')).warnings).toEqual([]);
  });

  test('that is wholly private, or wholly public, gets none', () => {
    expect(resolve(Allowlist.of('10.0.0.0/8', '172.16.0.0/12', '44.0.0.0/16', 'fc00::/7')).warnings).toEqual([]);
  });
});
