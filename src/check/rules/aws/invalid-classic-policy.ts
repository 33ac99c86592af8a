import { listenerViolations, Problem, violationsOf } from './violations';
import { CLASSIC_NEGOTIATION } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { AWS_DEFAULT_POLICY } from '../../../core/tls';
import { isNegotiationPolicy, isPredefinedName } from '../../model/aws/listener-tls';
import { Listener, listenerLabel, LoadBalancer, TLS_PROTOCOLS } from '../../model/aws/load-balancers';
import { at, isOpaque, itemsOf, listOf, textOf } from '../../model/values';
import { Rule } from '../rule';

const { policyType, referenceAttribute } = CLASSIC_NEGOTIATION;

export const invalidClassicPolicy: Rule = {
  id: 'invalid-classic-policy',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A Classic listener names a policy that was never created, or a policy has a name that AWS refuses.',
  explanation:
    "`PolicyNames` takes the names of the load balancer's own `Policies`. A predefined policy's name there fails with `PolicyNotFound`, " +
    'unless it is the default one. Your own name must be unique, hold no dot, and not start with `ELBSecurityPolicy-` or `ELBSample-`.',
  remedy:
    `Declare a policy of type \`${policyType}\` under a name of your own, with the predefined one as its \`${referenceAttribute}\`, ` +
    'and put your name in `PolicyNames`. `ClassicApiLoadBalancer` does this.',
  *check({ aws }) {
    const balancers = aws.loadBalancers.filter(({ type }) => type === 'classic');
    yield* listenerViolations(balancers, references);
    for (const balancer of balancers) yield* violationsOf(balancer.resource, declarations(balancer));
  },
};

function* references(listener: Listener, { resource }: LoadBalancer): Iterable<Problem> {
  const declared = itemsOf(resource.properties.Policies).map(({ value }) => value);
  if (declared.some((policy) => isOpaque(at(policy, 'PolicyName')))) return;
  for (const name of listOf(at(listener.fields, 'PolicyNames')).flatMap((value) => textOf(value) ?? [])) {
    const policy = declared.find((each) => at(each, 'PolicyName') === name);
    const isSticky = ['AppCookieStickinessPolicy', 'LBCookieStickinessPolicy']
      .flatMap((property) => listOf(resource.properties[property]))
      .map((each) => at(each, 'PolicyName'))
      .some((each) => each === name || isOpaque(each));
    if (policy && isNegotiationPolicy(policy) && listener.protocol && !TLS_PROTOCOLS.includes(listener.protocol)) {
      yield [
        `${listenerLabel(listener)} names the TLS policy ${quote(name)}, but does not end TLS.`,
        'Make it an SSL or HTTPS listener with a certificate.',
      ];
    } else if (!policy && !isSticky && name !== AWS_DEFAULT_POLICY) {
      yield [
        `${listenerLabel(listener)} names the policy ${quote(name)}, which the load balancer does not declare.`,
        isPredefinedName(name)
          ? `Declare an ${policyType} policy with that as its ${referenceAttribute}, and name yours here.`
          : 'Add it to Policies.',
      ];
    }
  }
}

function* declarations({ resource }: LoadBalancer): Iterable<Problem> {
  const seen = new Set<string>();
  for (const name of listOf(resource.properties.Policies).flatMap((policy) => textOf(at(policy, 'PolicyName')) ?? [])) {
    const fix = 'Choose a name of your own, of letters, digits and hyphens.';
    if (seen.has(name)) {
      yield [`Two policies are named ${quote(name)}.`, 'Give each its own name.'];
    } else if (isPredefinedName(name)) {
      yield [`The policy name ${quote(name)} has a prefix that AWS keeps for itself.`, fix];
    } else if (/[^A-Za-z0-9-]/.test(name)) {
      yield [
        `The policy name ${quote(name)} has a character that AWS refuses.`,
        fix,
        name.includes('.') ? undefined : 'warning',
      ];
    }
    seen.add(name);
  }
}
