import { IPV4 } from './admission';
import { Catalog, keyOf, labelOf } from './catalog';
import { cidrOf } from './ranges';
import { TYPE } from './types';
import { AddressSet } from '../../../core/addresses';
import { Computed, Reference, Resource, Unknown, Value } from '../../read/inputs';
import { listOf, Maybe, numberOf, resourceOf, textOf } from '../values';

export interface Subnet {
  readonly key: string;
  readonly name: string;
  readonly value: Value;
  /** Absent if it is not in the input. */
  readonly resource?: Resource;
  readonly vpc?: Resource;
  /** Its IPv4 range, if known. */
  readonly range?: AddressSet;
  /** The narrowest set that surely holds its IPv4 range. */
  readonly within: AddressSet;
}

export function subnetsOf(catalog: Catalog, list: Maybe): Subnet[] {
  return listOf(list).map((value) =>
    catalog.once('subnet', keyOf(value), () => {
      const resource = resourceOf(value, TYPE.subnet);
      const vpc = resourceOf(resource?.properties.VpcId, TYPE.vpc);
      const cidr = cidrOf(resource?.properties.CidrBlock);
      const range = cidr && AddressSet.of([cidr]);
      return {
        key: keyOf(value),
        name: labelOf(value),
        value,
        resource,
        vpc,
        range,
        within: range ?? vpcRanges(catalog, vpc) ?? IPV4,
      };
    }),
  );
}

export function vpcOf(subnets: readonly Subnet[]): Resource | undefined {
  return subnets.find(({ vpc }) => vpc)?.vpc;
}

/** All IPv4 ranges of a VPC. Undefined if any is unknown. */
export function vpcRanges(catalog: Catalog, vpc: Resource | undefined): AddressSet | undefined {
  return (
    vpc &&
    catalog.once('vpc ranges', vpc.id, () => {
      const added = catalog
        .linksTo(new Reference(vpc), 'AWS::EC2::VPCCidrBlock', 'VpcId')
        .map(({ resource }) => resource.properties)
        .filter(({ CidrBlock, Ipv4IpamPoolId }) => CidrBlock ?? Ipv4IpamPoolId);
      const cidrs = [vpc.properties, ...added].map(({ CidrBlock }) => cidrOf(CidrBlock));
      return cidrs.every((cidr) => cidr !== undefined) ? AddressSet.of(cidrs) : undefined;
    })
  );
}

/** Every IPv4 address that something in these subnets may have. */
export function addressesIn(subnets: readonly Subnet[]): AddressSet {
  return subnets.length === 0 ? IPV4 : AddressSet.union(subnets.map(({ within }) => within));
}

/** The route table or network ACL that the input gives a subnet, and why it may be another. */
export function associationOf(
  catalog: Catalog,
  subnet: Subnet,
  kind: 'RouteTable' | 'NetworkAcl',
): { value: Maybe; doubt?: string } | undefined {
  const [link, other] = catalog.linksTo(subnet.value, `AWS::EC2::Subnet${kind}Association`, 'SubnetId');
  if (!link) return undefined;
  const value = link.resource.properties[`${kind}Id`];
  const doubt = link.doubt ?? other?.doubt ?? (value instanceof Unknown && value.candidates ? value.reason : undefined);
  return { value, doubt: doubt ?? (other && `subnet ${subnet.name} has two associations of one kind`) };
}

/** A subnet's zone. Two zones can be compared only if they are written in the same `notation`. */
export interface Zone {
  readonly notation: 'name' | 'id' | 'index';
  readonly name: string;
}

export function zoneOf({ resource }: Subnet): Zone | undefined {
  const zone = resource?.properties.AvailabilityZone;
  if (zone instanceof Computed && zone.fn === 'Fn::Select') {
    const [index, list] = zone.args;
    const isByIndex = numberOf(index) !== undefined && list instanceof Computed && list.fn === 'Fn::GetAZs';
    return isByIndex ? { notation: 'index', name: `the Region's zone ${numberOf(index)}` } : undefined;
  }
  const [name, id] = [textOf(zone), textOf(resource?.properties.AvailabilityZoneId)];
  return name ? { notation: 'name', name } : id ? { notation: 'id', name: id } : undefined;
}

/** The names of the subnets' zones, in order. Undefined unless all are known and can be compared. */
export function zonesOf(subnets: readonly Subnet[]): string[] | undefined {
  const zones = subnets.map(zoneOf);
  return zones.every((zone) => zone && zone.notation === zones[0]!.notation)
    ? zones.map((zone) => zone!.name)
    : undefined;
}
