import { ATTRIBUTE, attributeOf } from './attributes';
import { Catalog, groupBy, keyOf, labelOf } from './catalog';
import { Host, hostOf } from './hosts';
import { TYPE } from './types';
import { Family } from '../../../core/addresses';
import { Bounds } from '../../../core/limits';
import { LoadBalancerType } from '../../../core/load-balancing';
import { Reference, Resource, Value } from '../../read/inputs';
import { at, booleanOf, isAbsent, itemsOf, listOf, Maybe, numberOf, resourceOf, textOf } from '../values';

const FAMILY_BY_NAME = new Map<string | undefined, Family>([
  ['ipv4', 4],
  ['ipv6', 6],
]);

export interface Target {
  readonly name: string;
  /** Absent if its network interfaces are not in the input. */
  readonly host?: Host;
  readonly port: Maybe;
  /** Why it may not be registered. */
  readonly doubt?: string;
}

export interface HealthCheck {
  /** Undefined if unknown. */
  readonly protocol?: string;
  /** Absent for each target's traffic port. */
  readonly port: Maybe;
  readonly path?: string;
  /** Such as `200-299,401`. */
  readonly successCodes?: string;
}

/** Where a listener forwards to: a target group, or the back end of a Classic listener. A setting that is unknown is undefined. */
export interface Backend {
  readonly name: string;
  /** Absent if it is not in the input. */
  readonly resource?: Resource;
  readonly protocol?: string;
  readonly port?: Maybe;
  readonly targetType?: string;
  readonly family?: Family;
  /** Whether targets see the client's address rather than that of a Network Load Balancer. */
  readonly preservesClients?: boolean;
  readonly proxyProtocol?: boolean;
  readonly health?: HealthCheck;
  readonly targets: readonly Target[];
}

/** A target group that is in the input. */
export interface TargetGroup extends Backend {
  readonly resource: Resource;
  readonly health: HealthCheck;
  /** The type that its protocol is for. */
  readonly balancerType?: LoadBalancerType;
}

export function upperOf(value: Maybe, fallback?: string): string | undefined {
  return textOf(value, fallback)?.toUpperCase();
}

export function isHttp(protocol: string | undefined): boolean {
  return protocol === 'HTTP' || protocol === 'HTTPS';
}

export function targetGroupOf(catalog: Catalog, value: Value): Backend {
  return catalog.once('target group', keyOf(value), (): Backend | TargetGroup => {
    const resource = resourceOf(value, TYPE.targetGroup);
    if (!resource) return { name: labelOf(value), targets: [] };
    const { properties } = resource;
    const [protocol, targetType] = [upperOf(properties.Protocol), textOf(properties.TargetType, 'instance')];
    const attribute = (key: string) => attributeOf(properties.TargetGroupAttributes, key);
    const canChoose = (protocol === 'TCP' || protocol === 'TLS') && targetType !== 'alb';
    const preservesByDefault = protocol && targetType ? !canChoose || targetType === 'instance' : undefined;
    return {
      name: resource.id,
      resource,
      protocol,
      targetType,
      balancerType:
        isHttp(protocol) || targetType === 'lambda' ? 'application' : protocol === undefined ? undefined : 'network',
      port: properties.Port,
      family: FAMILY_BY_NAME.get(textOf(properties.IpAddressType, 'ipv4')),
      preservesClients: !isHttp(protocol) && booleanOf(attribute(ATTRIBUTE.preserveClients), preservesByDefault),
      proxyProtocol: booleanOf(attribute(ATTRIBUTE.proxyProtocol), false),
      health: {
        // The API reference gives HTTP as the default, but a deployed HTTPS group is reported to be checked with HTTPS.
        protocol: upperOf(
          properties.HealthCheckProtocol,
          protocol && (isHttp(protocol) ? protocol : targetType === 'alb' ? 'HTTP' : 'TCP'),
        ),
        port: properties.HealthCheckPort === 'traffic-port' ? undefined : properties.HealthCheckPort,
        path: textOf(properties.HealthCheckPath, '/'),
        successCodes: textOf(at(properties.Matcher, 'HttpCode'), isHttp(protocol) ? '200' : '200-399'),
      },
      targets: targetType === 'lambda' ? functionTargets(resource) : registeredTargets(catalog, resource),
    };
  });
}

/** Those of Gateway Load Balancers are left out. */
export function targetGroupsOf(catalog: Catalog): TargetGroup[] {
  return catalog
    .ofType(TYPE.targetGroup)
    .map((resource) => targetGroupOf(catalog, new Reference(resource)) as TargetGroup)
    .filter(({ protocol }) => protocol !== 'GENEVE');
}

function functionTargets({ properties }: Resource): Target[] {
  return listOf(properties.Targets).map((target) => ({ name: labelOf(at(target, 'Id')), port: undefined }));
}

function registeredTargets(catalog: Catalog, group: Resource): Target[] {
  const [self, port] = [new Reference(group), group.properties.Port];
  const listed = itemsOf(group.properties.Targets).map(({ value, doubt }) =>
    targetNamed(catalog, at(value, 'Id'), at(value, 'Port') ?? port, doubt),
  );
  const scaled = catalog
    .linksTo(self, TYPE.autoScalingGroup, 'TargetGroupARNs')
    .map(({ resource, doubt }) => targetNamed(catalog, new Reference(resource), port, doubt));
  const attached = (attachments(catalog).get(keyOf(self)) ?? []).map((attachment) =>
    targetNamed(catalog, new Reference(attachment.resource), attachment.port ?? port, attachment.doubt),
  );
  return [...listed, ...scaled, ...attached];
}

/** ECS services and Auto Scaling traffic sources, by the target group that they name inside a list of objects. */
function attachments(catalog: Catalog): Map<string, { resource: Resource; port: Maybe; doubt?: string }[]> {
  const read = (type: string, list: string, property: string) =>
    catalog.ofType(type).flatMap((resource) =>
      itemsOf(resource.properties[list]).map(({ value, doubt }) => ({
        key: keyOf(at(value, property)),
        resource,
        port: at(value, 'ContainerPort'),
        doubt,
      })),
    );
  return catalog.once('attachments', '', () =>
    groupBy(
      [
        ...read(TYPE.ecsService, 'LoadBalancers', 'TargetGroupArn'),
        ...read(TYPE.autoScalingGroup, 'TrafficSources', 'Identifier'),
      ],
      ({ key }) => key,
    ),
  );
}

/** The target that an ID, an ARN or an address stands for. */
export function targetNamed(catalog: Catalog, id: Maybe, port: Maybe, doubt?: string): Target {
  const owners =
    id instanceof Reference || isAbsent(id)
      ? []
      : [TYPE.instance, TYPE.networkInterface].flatMap((type) => catalog.linksTo(id, type, 'PrivateIpAddress'));
  const resource = id instanceof Reference ? id.resource : owners.length === 1 ? owners[0].resource : undefined;
  const host = hostOf(catalog, resource);
  return { name: host?.resource.id ?? labelOf(id), host, port, doubt: doubt ?? resource?.condition?.reason };
}

/** The known ports that a back end sends traffic to. A target's own port overrides its group's. */
export function backendPorts({ port, targets }: Backend): number[] {
  const ports = targets.length > 0 ? targets.map((target) => target.port) : [port];
  return [...new Set(ports.flatMap((each) => numberOf(each) ?? []))];
}

/** The status codes that pass a health check. Undefined if unknown or malformed. */
export function successRanges({ successCodes }: HealthCheck): Bounds[] | undefined {
  const ranges = successCodes?.split(',').map((range) => /^\s*(\d+)(?:-(\d+))?\s*$/.exec(range));
  return ranges?.every(Boolean)
    ? ranges.map((match) => ({ min: Number(match![1]), max: Number(match![2] ?? match![1]) }))
    : undefined;
}
