import { Family } from '../../../core/addresses';
import { AwsModel } from '../../model/aws';
import { allRules } from '../../model/aws/security-groups';
import { TYPE } from '../../model/aws/types';
import { at, isAbsent, listOf, Maybe, textOf } from '../../model/values';
import { Resource } from '../../read/inputs';

/** An address range as a template spells it. */
export interface WrittenRange {
  readonly subject: Resource;
  readonly property: string;
  readonly text: string;
  /** The one that the property takes, if it takes only one. */
  readonly family?: Family;
  /** Why it may not be there. */
  readonly doubt?: string;
}

type RangeProperty = Omit<WrittenRange, 'text'> & { readonly value: Maybe };

/** Every literal range that admits or denies someone. */
export function writtenRanges(aws: AwsModel): readonly WrittenRange[] {
  return aws.catalog.once('written ranges', '', () =>
    rangeProperties(aws).flatMap(({ value, ...rest }) => {
      const text = textOf(value);
      return text === undefined ? [] : [{ ...rest, text }];
    }),
  );
}

/** The same properties, whatever their value. */
export function rangeProperties({ catalog, clusters }: AwsModel): readonly RangeProperty[] {
  const written = (
    subject: Resource,
    property: string,
    value: Maybe,
    family?: Family,
    doubt?: string,
  ): RangeProperty[] => (isAbsent(value) ? [] : [{ subject, property, value, family, doubt }]);
  return catalog.once('range properties', '', () => [
    ...allRules(catalog).flatMap(({ holder, fields, doubt }) => [
      ...written(holder, 'CidrIp', at(fields, 'CidrIp'), 4, doubt),
      ...written(holder, 'CidrIpv6', at(fields, 'CidrIpv6'), 6, doubt),
    ]),
    ...catalog
      .ofType(TYPE.networkAclEntry)
      .flatMap((entry) => [
        ...written(entry, 'CidrBlock', entry.properties.CidrBlock, 4),
        ...written(entry, 'Ipv6CidrBlock', entry.properties.Ipv6CidrBlock, 6),
      ]),
    ...catalog.ofType(TYPE.prefixList).flatMap((list) => {
      const family =
        list.properties.AddressFamily === 'IPv4' ? 4 : list.properties.AddressFamily === 'IPv6' ? 6 : undefined;
      return listOf(list.properties.Entries).flatMap((entry) => written(list, 'Entries', at(entry, 'Cidr'), family));
    }),
    ...clusters.flatMap(({ resource, network }) =>
      listOf(network('PublicAccessCidrs')).flatMap((block) => written(resource, 'PublicAccessCidrs', block)),
    ),
  ]);
}
