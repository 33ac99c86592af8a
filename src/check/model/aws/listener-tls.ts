import { CLASSIC_NEGOTIATION, LoadBalancerType } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { AWS_DEFAULT_POLICY, findPolicy, POLICY_PREFIX, UNDOCUMENTED_CLASSIC_POLICIES } from '../../../core/tls';
import { Value } from '../../read/inputs';
import { EndpointTls } from '../endpoint';
import { at, booleanOf, identityOf, isAbsent, isOpaque, listOf, Maybe, textOf, whyUnknown } from '../values';

const setClassicPolicy = (policy: string) =>
  `Declare an ${CLASSIC_NEGOTIATION.policyType} policy whose ${CLASSIC_NEGOTIATION.referenceAttribute} is ${policy}, ` +
  "and name it in the listener's PolicyNames; ClassicApiLoadBalancer does both.";
const setPolicy = (policy: string) => `Set the listener's SslPolicy to ${policy}.`;

/** The TLS of a listener that names a predefined policy, or none. */
export function predefinedTls(name: Maybe, loadBalancerType: LoadBalancerType): EndpointTls {
  const policy = textOf(name, AWS_DEFAULT_POLICY);
  const howToSet = loadBalancerType === 'classic' ? setClassicPolicy : setPolicy;
  const common = { policy, stated: !isAbsent(name), loadBalancerType, howToSet };
  if (policy === undefined) return { ...common, unknown: whyUnknown(name) };
  const facts = findPolicy(policy, loadBalancerType);
  if (facts) return { ...common, protocols: facts.protocols, ciphers: facts.ciphers };
  const isUndocumented = UNDOCUMENTED_CLASSIC_POLICIES.includes(policy);
  return {
    ...common,
    unknown: `${quote(policy)} is ${isUndocumented ? 'so old that AWS no longer lists its ciphers' : 'not in the table of policies'}`,
  };
}

export function isPredefinedName(name: string | undefined): boolean {
  return [POLICY_PREFIX, 'ELBSample-'].some((prefix) => name?.startsWith(prefix));
}

export function isNegotiationPolicy(policy: Value): boolean {
  return at(policy, 'PolicyType') === CLASSIC_NEGOTIATION.policyType;
}

/** The predefined policy that a Classic policy refers to. */
export function referencedPolicy(policy: Value): Maybe {
  const reference = listOf(at(policy, 'Attributes')).find(
    (attribute) => at(attribute, 'Name') === CLASSIC_NEGOTIATION.referenceAttribute,
  );
  return at(reference, 'Value');
}

/** The TLS of a Classic listener, from the negotiation policy among those that it names. */
export function classicTls(policyNames: Maybe, policies: Maybe): EndpointTls {
  const [names, declared] = [listOf(policyNames), listOf(policies)];
  const wanted = new Set(names.map(identityOf));
  const policy = declared.find((each) => isNegotiationPolicy(each) && wanted.has(identityOf(at(each, 'PolicyName'))));
  if (!policy) {
    const headings = declared.flatMap((each) => [at(each, 'PolicyType'), at(each, 'PolicyName')]);
    const unsettled = [...names, ...(names.length > 0 ? headings : [])].find(isOpaque);
    return predefinedTls(names.find((name) => isPredefinedName(textOf(name))) ?? unsettled, 'classic');
  }
  const reference = referencedPolicy(policy);
  return isAbsent(reference) ? customTls(policy) : predefinedTls(reference, 'classic');
}

/** A custom policy turns on each protocol and cipher by name. */
function customTls(policy: Value): EndpointTls {
  const attributes = listOf(at(policy, 'Attributes'));
  const common = {
    policy: textOf(at(policy, 'PolicyName')),
    stated: true,
    loadBalancerType: 'classic',
    howToSet: setClassicPolicy,
  } as const;
  const unsettled = attributes.flatMap((attribute) => [at(attribute, 'Name'), at(attribute, 'Value')]).find(isOpaque);
  if (unsettled) return { ...common, policy: undefined, unknown: whyUnknown(unsettled) };
  const enabled = attributes
    .filter((attribute) => booleanOf(at(attribute, 'Value')))
    .flatMap((attribute) => textOf(at(attribute, 'Name')) ?? []);
  return {
    ...common,
    protocols: enabled
      .filter((name) => name.startsWith('Protocol-'))
      .map((name) => name.slice('Protocol-'.length))
      .sort(),
    ciphers: enabled.filter((name) => !name.startsWith('Protocol-') && name !== 'Server-Defined-Cipher-Order'),
  };
}
