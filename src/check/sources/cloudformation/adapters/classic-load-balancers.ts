import { TemplateListener, TemplateLoadBalancer } from './load-balancers';
import { targetNamedBy } from './target-groups';
import { protocolIn } from './traffic';
import { CLASSIC_NEGOTIATION } from '../../../../core/load-balancing';
import { POLICY_PREFIX } from '../../../../core/tls';
import { without } from '../../../collections';
import {
  booleanOf,
  choicesOf,
  Data,
  identityOf,
  isAbsent,
  isUnresolved,
  listOf,
  numberOf,
  textOf,
  Written,
} from '../../../model/data';
import { HealthCheck, isHttp, LoadBalancer, TargetGroup, terminatesTls } from '../../../model/load-balancer';
import { predefinedTls, Tls } from '../../../model/tls';
import { Field, valueFrom } from '../../../model/value';
import { at, Cursor } from '../../cursor';
import { Resources } from '../resources';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

/** The listeners of a Classic Load Balancer, which are among its own properties. */
export function classicPart(
  resources: Resources,
  balancer: Resource,
): Pick<TemplateLoadBalancer, 'listeners' | 'unusedTlsPolicies'> {
  const choices = balancer.at('Listeners').choices(balancer.condition?.cause);
  const listeners = choices.map(({ item: fields, doubt }): TemplateListener => {
    const protocol = protocolIn(fields.at('Protocol'));
    return {
      subject: balancer,
      fields,
      protocol,
      port: fields.at('LoadBalancerPort').number(),
      tls: terminatesTls(protocol.value)
        ? classicTls(fields.at('PolicyNames'), balancer.properties.Policies)
        : undefined,
      targetGroups: [instancesBehind(resources, balancer, fields, protocol.value)],
      doubt,
    };
  });
  return { listeners, unusedTlsPolicies: unusedTlsPolicies(balancer, listeners) };
}

function instancesBehind(
  resources: Resources,
  balancer: Resource,
  listener: Cursor,
  protocol: string | undefined,
): TargetGroup {
  const port = listener.at('InstancePort').number();
  const scaled = resources.linksTo(balancer.reference(), TYPE.autoScalingGroup, 'LoadBalancerNames');
  const members = [
    ...choicesOf(balancer.properties.Instances),
    ...scaled.map(({ resource, doubt }) => ({ value: resource.reference(), doubt })),
  ];
  const policies = balancer.at('Policies');
  const proxiedPorts = listOf(policies.written)
    .filter((policy) => at(policy, 'PolicyType') === 'ProxyProtocolPolicyType')
    .flatMap((policy) => listOf(at(policy, 'InstancePorts')).map((each) => numberOf(each)));
  return {
    name: balancer.id,
    subject: balancer,
    protocol: protocolIn(listener.at('InstanceProtocol'), protocol && (isHttp(protocol) ? 'HTTP' : 'TCP')),
    port,
    targetType: valueFrom(listener, 'instance'),
    family: valueFrom(listener, 4),
    preservesClients: valueFrom(listener, false),
    proxyProtocol: valueFrom(policies, port.value !== undefined && proxiedPorts.includes(port.value)),
    healthCheck: classicHealthCheck(balancer.at('HealthCheck', 'Target')),
    targets: members.map(({ value, doubt }) => targetNamedBy(resources, balancer, value, port, doubt)),
  };
}

/** `Target` is `TCP:6443` or `HTTPS:6443/readyz`. */
export function classicHealthCheck(target: Cursor): HealthCheck | undefined {
  const [, protocol, port, path] = /^([a-z]+):(\d+)(\/.*)?$/is.exec(target.text().value ?? '') ?? [];
  if (!protocol) return undefined;
  return {
    protocol: valueFrom(target, protocol.toUpperCase()),
    port: target.holding(Number(port)).number(),
    path: valueFrom(target, path),
    successCodes: valueFrom(target, '200'),
  };
}

export function isPredefinedPolicyName(name: string | undefined): boolean {
  return [POLICY_PREFIX, 'ELBSample-'].some((prefix) => name?.startsWith(prefix));
}

export function isNegotiationPolicy(policy: Data): boolean {
  return at(policy, 'PolicyType') === CLASSIC_NEGOTIATION.policyType;
}

/** The TLS of a listener, from the negotiation policy among those that it names. */
function classicTls(policyNames: Cursor, policies: Written): Tls {
  const names = listOf(policyNames.written);
  const declared = listOf(policies);
  const wanted = new Set(names.map(identityOf));
  const policy = declared.find((each) => isNegotiationPolicy(each) && wanted.has(identityOf(at(each, 'PolicyName'))));
  const predefined = (name: Written) => ({ ...predefinedTls(policyNames.holding(name), 'classic'), written: policies });

  if (!policy) {
    if (names.length === 0) return predefined(undefined);
    // An unknown name or type may yet match, which makes the policy unknown rather than the default.
    const typesAndNames = declared.flatMap((each) => [at(each, 'PolicyType'), at(each, 'PolicyName')]);
    const unresolved = [...names, ...typesAndNames].find(isUnresolved);
    return predefined(names.find((name) => isPredefinedPolicyName(textOf(name))) ?? unresolved);
  }
  const reference = listOf(at(policy, 'Attributes')).find(
    (attribute) => at(attribute, 'Name') === CLASSIC_NEGOTIATION.referenceAttribute,
  );
  const name = at(reference, 'Value');
  return isAbsent(name) ? customTls({ origin: policyNames.origin, written: policies }, policy) : predefined(name);
}

/** A custom policy turns on each protocol and cipher by name. */
function customTls(field: Field, policy: Data): Tls {
  const attributes = listOf(at(policy, 'Attributes'));
  const tls = { ...field, loadBalancerType: 'classic', isStated: true } as const;
  const unresolved = attributes
    .flatMap((attribute) => [at(attribute, 'Name'), at(attribute, 'Value')])
    .find(isUnresolved);
  if (unresolved) return { ...tls, unknown: unresolved.cause };

  const enabled = attributes
    .filter((attribute) => booleanOf(at(attribute, 'Value')))
    .flatMap((attribute) => textOf(at(attribute, 'Name')) ?? []);
  const protocols = enabled.filter((name) => name.startsWith('Protocol-'));
  return {
    ...tls,
    policy: textOf(at(policy, 'PolicyName')),
    protocols: protocols.map((name) => name.slice('Protocol-'.length)).sort(),
    ciphers: without(enabled, [...protocols, 'Server-Defined-Cipher-Order']),
  };
}

function unusedTlsPolicies(
  balancer: Resource,
  listeners: readonly TemplateListener[],
): LoadBalancer['unusedTlsPolicies'] {
  const attached = listeners.flatMap(({ fields }) => listOf(fields.at('PolicyNames').written));
  if (attached.some(isUnresolved)) return [];
  const attachWith = balancer.at('Listeners', 0, 'PolicyNames').origin;
  return listOf(balancer.properties.Policies)
    .filter((policy) => isNegotiationPolicy(policy) && listOf(at(policy, 'LoadBalancerPorts')).length === 0)
    .flatMap((policy) => textOf(at(policy, 'PolicyName')) ?? [])
    .filter((name) => !attached.includes(name))
    .map((name) => ({ name, attachWith }));
}
