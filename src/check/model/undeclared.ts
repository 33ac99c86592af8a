import { Catalog, keyOf } from './aws/catalog';
import { cidrOf } from './aws/ranges';
import { GroupRule, rulesWrittenIn } from './aws/security-groups';
import { portsOf, protocolOf, TrafficFilter } from './aws/traffic';
import { at, identityOf, itemsOf, listOf, Maybe } from './values';
import { AddressSet } from '../../core/addresses';
import { isWithin } from '../../core/limits';
import { Resource, Value } from '../read/inputs';

const SOURCE_FIELDS = ['CidrIp', 'CidrIpv6', 'SourcePrefixListId', 'SourceSecurityGroupId', 'SourceSecurityGroupName'];

/** The items, under any condition, that are neither among those declared nor a range inside them. */
export function undeclaredItems(written: Maybe, declared: Maybe): Value[] {
  const named = itemsOf(declared).map(({ value }) => value);
  const keys = new Set(named.map(keyOf));
  const others = itemsOf(written)
    .map(({ value }) => value)
    .filter((value) => !keys.has(keyOf(value)));
  const ranges = AddressSet.of(others.length > 0 ? named.flatMap((value) => cidrOf(value) ?? []) : []);
  return others.filter((value) => {
    const cidr = cidrOf(value);
    return !cidr || !ranges.contains(AddressSet.of([cidr]));
  });
}

/** The sources of a group's or a rule resource's inbound rules that were not declared for those ports. */
export function undeclaredPeers(catalog: Catalog, holder: Resource): Value[] {
  const declared = listOf(holder.declaration?.rules);
  const unchanged = new Set(declared.map(ruleKey));
  return rulesWrittenIn(catalog, holder, 'ingress')
    .filter(({ fields }) => !unchanged.has(ruleKey(fields)))
    .flatMap((rule) =>
      undeclaredItems(
        sourcesOf(rule.fields),
        declared.filter((fields) => spans(filterOf(fields), rule)).flatMap(sourcesOf),
      ),
    );
}

function sourcesOf(fields: Value): Value[] {
  return SOURCE_FIELDS.flatMap((name) => at(fields, name) ?? []);
}

function filterOf(fields: Value): TrafficFilter {
  return { protocol: at(fields, 'IpProtocol'), from: at(fields, 'FromPort'), to: at(fields, 'ToPort') };
}

function filterKey({ protocol, from, to }: TrafficFilter): string {
  return [protocol, from, to].map(identityOf).join();
}

function ruleKey(fields: Value): string {
  return `${filterKey(filterOf(fields))} ${identityOf(sourcesOf(fields))}`;
}

function spans(wide: TrafficFilter, narrow: GroupRule): boolean {
  if (protocolOf(wide) === 'all' || filterKey(wide) === filterKey(narrow)) return true;
  const [outer, inner] = [portsOf(wide), portsOf(narrow)];
  if (!outer || !inner) return false;
  return protocolOf(wide) === protocolOf(narrow) && isWithin(inner.min, outer) && isWithin(inner.max, outer);
}
