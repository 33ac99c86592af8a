import { Catalog } from './catalog';
import { groupsOrDefault, SecurityGroup, securityGroupOf } from './security-groups';
import { Subnet, subnetsOf, vpcOf } from './subnets';
import { TYPE } from './types';
import { Reference, Resource, Unknown, Value } from '../../read/inputs';
import { at, booleanOf, isAbsent, leastLength, listOf, Maybe, nameOf, numberOf, resourceOf, textOf } from '../values';

/** Something with network interfaces in a VPC: instances, tasks, a function, a load balancer or a control plane. */
export interface Host {
  readonly resource: Resource;
  /** Empty if unknown. */
  readonly subnets: readonly Subnet[];
  /** Empty only for a Network Load Balancer that has none. */
  readonly groups: readonly SecurityGroup[];
  /** Whether it asks for a public IPv4 address. Where this is absent, its subnet decides. */
  readonly publicAddress?: Maybe;
  readonly hasElasticIp?: boolean;
  readonly asksForIpv6?: boolean;
  readonly userData?: Maybe;
}

/** Whether a host has a public IPv4 address when it runs in this subnet. Undefined if unknown. */
export function hasPublicAddress(host: Host, subnet: Subnet): boolean | undefined {
  if (host.hasElasticIp) return true;
  if (!isAbsent(host.publicAddress)) return booleanOf(host.publicAddress);
  return subnet.resource && booleanOf(subnet.resource.properties.MapPublicIpOnLaunch, false);
}

/** Whether a host surely has an IPv6 address when it runs in this subnet. */
export function hasIpv6Address({ asksForIpv6 }: Host, subnet: Subnet): boolean {
  return Boolean(asksForIpv6 || booleanOf(subnet.resource?.properties.AssignIpv6AddressOnCreation));
}

function outsideInput(what: string, value: Maybe): Unknown {
  return value instanceof Unknown
    ? value
    : new Unknown(`${what} ${nameOf(value)} is not in the input`, `the groups of ${nameOf(value)}`);
}

/** The data of the launch template that a specification names. */
function launchData(specification: Maybe): Maybe {
  if (isAbsent(specification)) return undefined;
  const id = ['LaunchTemplateId', 'LaunchTemplateName', 'Id', 'Name']
    .map((name) => at(specification, name))
    .find((value) => !isAbsent(value));
  return (
    resourceOf(id, 'AWS::EC2::LaunchTemplate')?.properties.LaunchTemplateData ?? outsideInput('launch template', id)
  );
}

type Launch = Omit<Host, 'resource' | 'subnets' | 'groups'> & { subnet: Maybe; groups: Value[]; attachedId: Maybe };

/** Instances, launch templates and launch configurations spell these settings almost alike. */
function launchSettings(data: Maybe): Launch {
  const cards = listOf(at(data, 'NetworkInterfaces'));
  const card = cards.find((each) => textOf(at(each, 'DeviceIndex')) === '0') ?? cards[0];
  const attachedId = at(card, 'NetworkInterfaceId');
  const attached = isAbsent(attachedId)
    ? undefined
    : (resourceOf(attachedId, TYPE.networkInterface)?.properties ?? outsideInput('network interface', attachedId));
  const lists = [
    at(data, 'SecurityGroupIds'),
    at(data, 'SecurityGroups'),
    at(attached ?? card, 'GroupSet'),
    at(card, 'Groups'),
  ];
  return {
    subnet: at(attached ?? card, 'SubnetId') ?? at(data, 'SubnetId'),
    groups: [...new Set(lists.flatMap(listOf))],
    publicAddress: attached ? false : (at(card, 'AssociatePublicIpAddress') ?? at(data, 'AssociatePublicIpAddress')),
    asksForIpv6: [data, attached ?? card].some(
      (each) => numberOf(at(each, 'Ipv6AddressCount')) || leastLength(at(each, 'Ipv6Addresses')),
    ),
    userData: at(data, 'UserData'),
    attachedId,
  };
}

/** The subnets and groups of a resource, with the settings that its type has. */
function placed(
  catalog: Catalog,
  resource: Resource,
  subnetIds: Maybe,
  groupIds: Maybe,
  rest: Partial<Host> = {},
): Host {
  const subnets = subnetsOf(catalog, subnetIds);
  return { ...rest, resource, subnets, groups: groupsOrDefault(groupIds, vpcOf(subnets)) };
}

function hasElasticIp(catalog: Catalog, holder: Maybe, property: string): boolean {
  return (
    !isAbsent(holder) &&
    [TYPE.elasticIp, 'AWS::EC2::EIPAssociation'].some((type) => catalog.linksTo(holder, type, property).length > 0)
  );
}

function instance(catalog: Catalog, resource: Resource): Host {
  const [own, template] = [resource.properties, launchData(resource.properties.LaunchTemplate)].map(launchSettings);
  return placed(
    catalog,
    resource,
    own.subnet ?? template.subnet,
    own.groups.length > 0 ? own.groups : template.groups,
    {
      publicAddress: own.publicAddress ?? template.publicAddress,
      hasElasticIp:
        hasElasticIp(catalog, new Reference(resource), 'InstanceId') ||
        hasElasticIp(catalog, own.attachedId, 'NetworkInterfaceId'),
      asksForIpv6: own.asksForIpv6 || template.asksForIpv6,
      userData: own.userData ?? template.userData,
    },
  );
}

function autoScalingGroup(catalog: Catalog, resource: Resource): Host {
  const { LaunchTemplate, MixedInstancesPolicy, LaunchConfigurationName, InstanceId, VPCZoneIdentifier } =
    resource.properties;
  const data =
    launchData(LaunchTemplate ?? at(MixedInstancesPolicy, 'LaunchTemplate', 'LaunchTemplateSpecification')) ??
    resourceOf(LaunchConfigurationName, 'AWS::AutoScaling::LaunchConfiguration')?.properties ??
    outsideInput('launch configuration', LaunchConfigurationName ?? InstanceId);
  const { groups, publicAddress, asksForIpv6, userData } = launchSettings(data);
  return placed(catalog, resource, VPCZoneIdentifier, groups, { publicAddress, asksForIpv6, userData });
}

/** EKS adds the cluster security group only where the launch template names no group. */
function nodegroup(catalog: Catalog, resource: Resource): Host {
  const { ClusterName, LaunchTemplate, Subnets } = resource.properties;
  const { groups, publicAddress, asksForIpv6, userData } = launchSettings(launchData(LaunchTemplate));
  const cluster =
    resourceOf(ClusterName, TYPE.cluster) ?? catalog.linksTo(ClusterName, TYPE.cluster, 'Name')[0]?.resource;
  const own = cluster ? new Reference(cluster, 'ClusterSecurityGroupId') : outsideInput('cluster', ClusterName);
  return placed(catalog, resource, Subnets, groups.length > 0 ? groups : own, { publicAddress, asksForIpv6, userData });
}

function ecsService(catalog: Catalog, resource: Resource): Host | undefined {
  const network = at(resource.properties, 'NetworkConfiguration', 'AwsvpcConfiguration');
  if (isAbsent(network)) return undefined;
  const assign = at(network, 'AssignPublicIp');
  const publicAddress = textOf(assign, 'DISABLED') === undefined ? assign : assign === 'ENABLED';
  return placed(catalog, resource, at(network, 'Subnets'), at(network, 'SecurityGroups'), { publicAddress });
}

function lambdaFunction(catalog: Catalog, resource: Resource): Host | undefined {
  const network = resource.properties.VpcConfig;
  if (listOf(at(network, 'SubnetIds')).length === 0) return undefined;
  return placed(catalog, resource, at(network, 'SubnetIds'), at(network, 'SecurityGroupIds'), { publicAddress: false });
}

function loadBalancer(catalog: Catalog, resource: Resource): Host {
  const { Subnets, SubnetMappings, SecurityGroups, Type } = resource.properties;
  const subnetIds = [
    ...listOf(Subnets),
    ...listOf(SubnetMappings).flatMap((mapping) => listOf(at(mapping, 'SubnetId'))),
  ];
  const host = placed(catalog, resource, subnetIds, SecurityGroups, { publicAddress: false });
  if (listOf(SecurityGroups).length > 0 || textOf(Type, 'application') === 'application') return host;
  return { ...host, groups: Type instanceof Unknown ? [securityGroupOf(Type)] : [] };
}

function networkInterface(catalog: Catalog, resource: Resource): Host {
  const { SubnetId, GroupSet } = resource.properties;
  return placed(catalog, resource, SubnetId, GroupSet, {
    publicAddress: false,
    hasElasticIp: hasElasticIp(catalog, new Reference(resource), 'NetworkInterfaceId'),
  });
}

function vpcEndpoint(catalog: Catalog, resource: Resource): Host {
  return placed(catalog, resource, resource.properties.SubnetIds, resource.properties.SecurityGroupIds, {
    publicAddress: false,
  });
}

const READERS = new Map<string, (catalog: Catalog, resource: Resource) => Host | undefined>([
  [TYPE.instance, instance],
  [TYPE.autoScalingGroup, autoScalingGroup],
  [TYPE.nodegroup, nodegroup],
  [TYPE.function, lambdaFunction],
  [TYPE.loadBalancer, loadBalancer],
  [TYPE.classicLoadBalancer, loadBalancer],
  [TYPE.networkInterface, networkInterface],
  [TYPE.ecsService, ecsService],
  [TYPE.vpcEndpoint, vpcEndpoint],
]);

/** Undefined for a resource that has no network interfaces of its own. */
export function hostOf(catalog: Catalog, resource: Resource | undefined): Host | undefined {
  return resource && catalog.once('host', resource.id, () => READERS.get(resource.type)?.(catalog, resource));
}
