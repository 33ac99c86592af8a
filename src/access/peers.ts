import { Token } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { Entry, rangeEntry } from './entry';
import { PerimeterError } from '../core/errors';

/** Sorts connectables into address ranges, whose width can be checked, and security groups. */
export function readPeers(
  connectables: readonly ec2.IConnectable[],
  where: string,
): { entries: Entry[]; groups: ec2.IPeer[] } {
  const entries: Entry[] = [];
  const groups = new Set<ec2.IPeer>();
  connectables.forEach((connectable, index) => {
    const securityGroups = connectable?.connections?.securityGroups ?? [];
    if (securityGroups.length > 0) {
      securityGroups.forEach((group) => groups.add(group));
      return;
    }

    const peer = connectable as ec2.IPeer;
    const rule = peer?.toIngressRuleConfig?.() ?? {};
    if (rule.cidrIp !== undefined) {
      entries.push(rangeEntry(rule.cidrIp, where, 4));
    } else if (rule.cidrIpv6 !== undefined) {
      entries.push(rangeEntry(rule.cidrIpv6, where, 6));
    } else if (rule.sourcePrefixListId !== undefined) {
      entries.push({ kind: 'prefix-list', id: rule.sourcePrefixListId, origin: where, ...prefixListCost(peer) });
    } else if (rule.sourceSecurityGroupId !== undefined) {
      groups.add(peer);
    } else {
      throw new PerimeterError('unsupported-peer', {
        where,
        problem: `${Construct.isConstruct(peer) ? peer.node.path : `Argument ${index + 1}`} has no security group and no address.`,
        fix: fixFor(connectable),
      });
    }
  });
  return { entries, groups: [...groups] };
}

function fixFor(given: unknown): string {
  const has = (member: string) => typeof given === 'object' && given !== null && member in given;
  if (has('_entries')) {
    return 'An Allowlist belongs in Access.privateFromRanges; here, give each range as ec2.Peer.ipv4(range).';
  }
  if (has('vpcCidrBlock')) return "For the VPC's range, give ec2.Peer.ipv4(vpc.vpcCidrBlock), or use Access.vpcOnly().";
  if (has('assumeRoleAction')) {
    return 'A role or user is no source of traffic. Name the machine or its security group; rights come from "administrators".';
  }
  return 'Name a security group, something that has one, or an ec2.Peer such as ec2.Peer.ipv4(range).';
}

/**
 * A prefix list's size is known only if this app creates it.
 * Any other is counted as one rule, the least that it can cost.
 */
function prefixListCost(peer: ec2.IPeer): { maxEntries: number; family: 4 | 6 } {
  const list = Construct.isConstruct(peer) ? peer.node.defaultChild : undefined;
  if (!ec2.CfnPrefixList.isCfnPrefixList(list)) return { maxEntries: 1, family: 4 };
  const maxEntries = list.maxEntries === undefined || Token.isUnresolved(list.maxEntries) ? 1 : list.maxEntries;
  return { maxEntries, family: list.addressFamily === ec2.AddressFamily.IP_V6 ? 6 : 4 };
}
