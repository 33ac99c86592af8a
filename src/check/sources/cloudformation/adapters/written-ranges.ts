import { TYPE } from '../types';
import { allRules } from './security-group-rules';
import { Family } from '../../../../core/addresses';
import { Written } from '../../../model/data';
import { WrittenRange } from '../../../model/peer';
import { Uncertainty } from '../../../model/uncertainty';
import { Cursor } from '../../cursor';
import { Resources } from '../resources';

const FAMILY_OF_PREFIX_LIST = new Map<Written, Family>([
  ['IPv4', 4],
  ['IPv6', 6],
]);

/** Every property that holds a range which admits or denies someone. */
export function writtenRangesIn(resources: Resources): WrittenRange[] {
  const range = (property: Cursor, family?: Family, doubt?: Uncertainty): WrittenRange[] =>
    property.isSet ? [{ ...property.field, family, doubt }] : [];
  return [
    ...allRules(resources).flatMap(({ fields, doubt }) => [
      ...range(fields.at('CidrIp'), 4, doubt),
      ...range(fields.at('CidrIpv6'), 6, doubt),
    ]),
    ...resources
      .ofType(TYPE.networkAclEntry)
      .flatMap((entry) => [...range(entry.at('CidrBlock'), 4), ...range(entry.at('Ipv6CidrBlock'), 6)]),
    ...resources.ofType(TYPE.prefixList).flatMap((list) => {
      const family = FAMILY_OF_PREFIX_LIST.get(list.properties.AddressFamily);
      const entries = list.at('Entries').items();
      return entries.flatMap((entry) => range(entry.at('Cidr').named('Entries'), family));
    }),
    ...resources.ofType(TYPE.cluster).flatMap((cluster) => {
      const blocks = cluster.at('ResourcesVpcConfig', 'PublicAccessCidrs').items();
      return blocks.flatMap((block) => range(block));
    }),
  ];
}
