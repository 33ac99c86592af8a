import { Admission, EVERYWHERE, exactly, NOBODY, perhaps, unite } from './admission';
import { Catalog, keyOf, labelOf } from './catalog';
import { TYPE } from './types';
import { AddressSet, Cidr, PRIVATE_SPACE, readCidr } from '../../../core/addresses';
import { Computed, Reference, Unknown, Value } from '../../read/inputs';
import { apply } from '../../sources/cloudformation/template/functions';
import { at, identityOf, itemsOf, Maybe, nameOf, partsOf, resourceOf, textOf, whyUnknown } from '../values';

/** Subnets are cut from a VPC in a few steps; a longer chain is a cycle. */
const MAX_RANGE_DEPTH = 8;

/** Fills in the range that the input gives a VPC or a subnet, and works out what is computed from it. */
function withRanges(value: Value, depth = 0): Value {
  if (depth > MAX_RANGE_DEPTH) return value;
  if (value instanceof Computed && rangeHolder(value)) {
    return (
      apply(
        value.fn,
        value.args.map((argument) => withRanges(argument, depth + 1)),
      ) ?? value
    );
  }
  const holder =
    value instanceof Reference && value.attribute === 'CidrBlock'
      ? resourceOf(value, TYPE.vpc, TYPE.subnet)
      : undefined;
  return holder ? withRanges(holder.properties.CidrBlock ?? null, depth + 1) : value;
}

/** The VPC or subnet whose range a value is, or is cut from. */
function rangeHolder(value: Maybe): Reference | undefined {
  if (value instanceof Computed) return value.args.map(rangeHolder).find(Boolean);
  return value instanceof Reference && resourceOf(value, TYPE.vpc, TYPE.subnet, 'AWS::EC2::VPCCidrBlock')
    ? value
    : undefined;
}

/** The block that a value surely stands for. Host bits are cleared, as EC2 clears them. */
export function cidrOf(value: Maybe): Cidr | undefined {
  const text = textOf(withRanges(value ?? null));
  if (text === undefined) return undefined;
  const cidr = readCidr(text);
  return cidr instanceof Cidr ? cidr : cidr.network;
}

/** Who a CIDR property names. `space` bounds one that is unknown. */
export function rangeAdmission(value: Maybe, space = EVERYWHERE): Admission {
  const cidr = cidrOf(value);
  if (cidr) return exactly(AddressSet.of([cidr]));

  const [address, suffix, ...rest] = partsOf(value);
  if (resourceOf(address, TYPE.elasticIp) && suffix === '/32' && rest.length === 0) {
    return exactly(AddressSet.EMPTY, [{ kind: 'elastic-ip', key: keyOf(address), name: labelOf(address) }]);
  }
  const holder = rangeHolder(value);
  if (holder?.attribute?.startsWith('Ipv6')) {
    return exactly(AddressSet.EMPTY, [
      { kind: 'vpc', key: identityOf(value), name: `the IPv6 range of ${holder.resource.id}` },
    ]);
  }
  if (holder) return unknownRange('vpc', holder.resource.id, value, PRIVATE_SPACE, whyUnknown(value));
  return unknownRange('unknown', nameOf(value), value, space, whyUnknown(value));
}

function unknownRange(
  kind: 'vpc' | 'prefix-list' | 'unknown',
  name: string,
  value: Maybe,
  possible: AddressSet,
  doubt: string,
): Admission {
  return { sure: AddressSet.EMPTY, possible, named: [{ kind, name, key: identityOf(value) }], doubts: [doubt] };
}

/** Who a list of CIDRs names. */
export function rangesAdmission(list: Maybe, space = EVERYWHERE): Admission {
  return unite(itemsOf(list).map(({ value, doubt }) => perhaps(rangeAdmission(value, space), doubt)));
}

export function prefixListAdmission(catalog: Catalog, value: Maybe): Admission {
  return catalog.once('prefix list', keyOf(value), () => {
    const list = resourceOf(value, TYPE.prefixList);
    if (!list) {
      const doubt =
        value instanceof Unknown ? value.reason : `the entries of prefix list ${labelOf(value)} are not in the input`;
      return unknownRange('prefix-list', labelOf(value), value, EVERYWHERE, doubt);
    }
    const entries = itemsOf(list.properties.Entries).map(({ value: entry, doubt }) =>
      perhaps(rangeAdmission(at(entry, 'Cidr')), doubt),
    );
    return entries.length > 0 ? unite(entries) : NOBODY;
  });
}
