import { attributeOf } from './attributes';
import { Catalog, groupBy, keyOf } from './catalog';
import { Host, hostOf } from './hosts';
import { classicTls, predefinedTls } from './listener-tls';
import { securityGroupOf } from './security-groups';
import { Backend, HealthCheck, isHttp, targetGroupOf, targetNamed, upperOf } from './target-groups';
import { covers, tcp, Traffic, Transport } from './traffic';
import { TYPE } from './types';
import { LoadBalancerType } from '../../../core/load-balancing';
import { Reference, Resource, Unknown, Value } from '../../read/inputs';
import { EndpointTls } from '../endpoint';
import { at, isAbsent, itemsOf, listOf, Maybe, nameOf, numberOf, resourceOf, textOf, whyUnknown } from '../values';

/** A load balancer of any type. A setting that is unknown is undefined. */
export interface LoadBalancer extends Host {
  readonly type: LoadBalancerType;
  readonly scheme: Maybe;
  readonly internetFacing?: boolean;
  readonly addressType: Maybe;
  /** Set where only a listener is in the input; `resource` is then that listener. */
  readonly imported?: boolean;
  readonly listeners: readonly Listener[];
}

export interface Listener {
  /** For a Classic listener, its load balancer. */
  readonly resource: Resource;
  readonly fields: Value;
  readonly protocol?: string;
  readonly port: Maybe;
  readonly tls?: EndpointTls;
  readonly backends: readonly Backend[];
  /** Those of its back ends that have a weight of 0 wherever they are named. */
  readonly standby?: readonly Backend[];
  /** Why it may not exist. */
  readonly doubt?: string;
}

export const TLS_PROTOCOLS: readonly (string | undefined)[] = ['TLS', 'HTTPS', 'SSL'];

export function transportsOf(protocol: string | undefined): Transport[] {
  if (protocol === 'UDP' || protocol === 'QUIC') return ['udp'];
  return protocol === 'TCP_UDP' || protocol === 'TCP_QUIC' ? ['tcp', 'udp'] : ['tcp'];
}

export function trafficOf({ protocol, port }: Listener): Traffic[] {
  return transportsOf(protocol).map((transport) => ({ transport, port }));
}

/** "the TLS listener on port 443" */
export function listenerLabel({ protocol, port }: Listener): string {
  return `the ${protocol ? `${protocol} ` : ''}listener on port ${nameOf(port)}`;
}

export function balancerAttribute({ resource }: LoadBalancer, key: string): Maybe {
  return attributeOf(resource.properties.LoadBalancerAttributes, key);
}

export function readLoadBalancers(catalog: Catalog): LoadBalancer[] {
  return catalog.once('load balancers', '', () => allLoadBalancers(catalog));
}

/** A Network Load Balancer's listener, with only the back end that leads to an Application Load Balancer. */
export interface Front {
  readonly balancer: LoadBalancer;
  readonly listener: Listener;
}

/** The Network Load Balancers that forward to this listener, or may. */
export function frontsOf(catalog: Catalog, { resource, type }: LoadBalancer, { port }: Listener): Front[] {
  if (type !== 'application') return [];
  const byTarget = catalog.once('fronts', '', () =>
    groupBy(
      readLoadBalancers(catalog)
        .filter((each) => each.type === 'network')
        .flatMap((balancer) =>
          balancer.listeners.flatMap((listener) =>
            listener.backends
              .filter(({ targetType }) => targetType === 'alb')
              .flatMap((backend) =>
                backend.targets.map((target) => ({ balancer, target, listener: { ...listener, backends: [backend] } })),
              ),
          ),
        ),
      ({ target }) => target.name,
    ),
  );
  return (byTarget.get(resource.id) ?? []).filter(
    ({ target }) => covers({ protocol: 'tcp', from: port, to: port }, tcp(target.port)) !== false,
  );
}

function allLoadBalancers(catalog: Catalog): LoadBalancer[] {
  const orphans = catalog
    .ofType(TYPE.listener)
    .filter(({ properties }) =>
      itemsOf(properties.LoadBalancerArn).some(({ value }) => !resourceOf(value, TYPE.loadBalancer)),
    );
  return [
    ...catalog
      .ofType(TYPE.loadBalancer)
      .filter(({ properties }) => properties.Type !== 'gateway')
      .map((resource) => modern(catalog, resource)),
    ...catalog.ofType(TYPE.classicLoadBalancer).map((resource) => classic(catalog, resource)),
    ...orphans.filter(({ properties }) => !isAbsent(properties.Port)).map((listener) => imported(catalog, listener)),
  ];
}

function placement(catalog: Catalog, resource: Resource): Omit<LoadBalancer, 'type' | 'listeners'> {
  const { Scheme: scheme, IpAddressType: addressType } = resource.properties;
  const text = textOf(scheme, 'internet-facing')?.toLowerCase();
  const internetFacing = text === 'internet-facing' ? true : text === 'internal' ? false : undefined;
  return { ...hostOf(catalog, resource)!, scheme, addressType, internetFacing };
}

function typeByProtocol(listener: Resource | undefined): LoadBalancerType {
  return isHttp(upperOf(listener?.properties.Protocol)) ? 'application' : 'network';
}

function modern(catalog: Catalog, resource: Resource): LoadBalancer {
  const links = catalog.linksTo(new Reference(resource), TYPE.listener, 'LoadBalancerArn');
  const written = textOf(resource.properties.Type, 'application');
  const type = written === 'application' || written === 'network' ? written : typeByProtocol(links[0]?.resource);
  const listeners = links.map((link) =>
    modernListener(catalog, link.resource, type, link.doubt ?? resource.condition?.reason),
  );
  return { ...placement(catalog, resource), type, listeners };
}

function imported(catalog: Catalog, resource: Resource): LoadBalancer {
  const arn = resource.properties.LoadBalancerArn;
  const unknown = new Unknown(
    arn instanceof Unknown ? whyUnknown(arn) : `load balancer ${nameOf(arn)} is not in the input`,
    keyOf(arn),
  );
  const type = typeByProtocol(resource);
  const listeners = [modernListener(catalog, resource, type, resource.condition?.reason)];
  return {
    resource,
    type,
    listeners,
    imported: true,
    scheme: unknown,
    addressType: unknown,
    subnets: [],
    groups: [securityGroupOf(unknown)],
  };
}

function modernListener(
  catalog: Catalog,
  resource: Resource,
  type: LoadBalancerType,
  doubt: string | undefined,
): Listener {
  const { Protocol, Port, SslPolicy, DefaultActions } = resource.properties;
  const rules = catalog.linksTo(new Reference(resource), 'AWS::ElasticLoadBalancingV2::ListenerRule', 'ListenerArn');
  const forwards = [DefaultActions, ...rules.map((rule) => rule.resource.properties.Actions)]
    .flatMap(listOf)
    .flatMap((action) => [action, ...listOf(at(action, 'ForwardConfig', 'TargetGroups'))]);
  const backendsIn = (some: Value[]) => [
    ...new Set(
      some.flatMap((each) => listOf(at(each, 'TargetGroupArn'))).map((group) => targetGroupOf(catalog, group)),
    ),
  ];
  const protocol = upperOf(Protocol);
  // With an unknown protocol, a listener that names no policy may well be plain.
  const tls = TLS_PROTOCOLS.includes(protocol) || (!protocol && SslPolicy) ? predefinedTls(SslPolicy, type) : undefined;
  const backends = backendsIn(forwards);
  const weighted = forwards.filter((each) => numberOf(at(each, 'Weight')) !== 0);
  const serving = new Set(weighted.length < forwards.length ? backendsIn(weighted) : backends);
  const standby = backends.filter((each) => !serving.has(each));
  return { resource, fields: resource.properties, protocol, port: Port, doubt, tls, backends, standby };
}

/** `Target` is `TCP:6443` or `HTTPS:6443/readyz`. */
export function classicHealthCheck(target: Maybe): HealthCheck | undefined {
  const [, protocol, port, path] = /^([a-z]+):(\d+)(\/.*)?$/is.exec(textOf(target) ?? '') ?? [];
  return protocol ? { protocol: protocol.toUpperCase(), port: Number(port), path, successCodes: '200' } : undefined;
}

function classic(catalog: Catalog, resource: Resource): LoadBalancer {
  const { Listeners, Policies, Instances, HealthCheck: check } = resource.properties;
  const members = [
    ...itemsOf(Instances),
    ...catalog
      .linksTo(new Reference(resource), TYPE.autoScalingGroup, 'LoadBalancerNames')
      .map((link) => ({ value: new Reference(link.resource), doubt: link.doubt })),
  ];
  const proxied = listOf(Policies)
    .filter((policy) => at(policy, 'PolicyType') === 'ProxyProtocolPolicyType')
    .flatMap((policy) => listOf(at(policy, 'InstancePorts')).map((port) => numberOf(port)));

  const listeners = itemsOf(Listeners, resource.condition?.reason).map(({ value: fields, doubt }): Listener => {
    const [protocol, port] = [upperOf(at(fields, 'Protocol')), at(fields, 'InstancePort')];
    const backend: Backend = {
      name: resource.id,
      resource,
      port,
      protocol: upperOf(at(fields, 'InstanceProtocol'), protocol && (isHttp(protocol) ? 'HTTP' : 'TCP')),
      preservesClients: false,
      proxyProtocol: numberOf(port) !== undefined && proxied.includes(numberOf(port)),
      health: classicHealthCheck(at(check, 'Target')),
      targets: members.map((member) => targetNamed(catalog, member.value, port, member.doubt)),
    };
    const tls = TLS_PROTOCOLS.includes(protocol) ? classicTls(at(fields, 'PolicyNames'), Policies) : undefined;
    return { resource, fields, protocol, port: at(fields, 'LoadBalancerPort'), doubt, tls, backends: [backend] };
  });
  return { ...placement(catalog, resource), type: 'classic', listeners };
}

/** Each back end of a load balancer once, with the first listener that forwards to it. */
export function backendsOf({ listeners }: LoadBalancer): { listener: Listener; backend: Backend }[] {
  const seen = new Set<Backend>();
  return listeners.flatMap((listener) =>
    listener.backends
      .filter((backend) => !seen.has(backend) && seen.add(backend))
      .map((backend) => ({ listener, backend })),
  );
}
