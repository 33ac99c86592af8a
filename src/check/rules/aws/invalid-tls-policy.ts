import { listenerViolations, Problem } from './violations';
import { LOAD_BALANCER_NAMES } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { findPolicy, nearestPolicyName, POLICY_PREFIX, UNDOCUMENTED_CLASSIC_POLICIES } from '../../../core/tls';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { Rule } from '../rule';

const MAX_SLIPS = 3;

export const invalidTlsPolicy: Rule = {
  id: 'invalid-tls-policy',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A listener names a security policy that its type of load balancer does not have.',
  explanation:
    'Classic Load Balancers have no TLS 1.3 or forward-secrecy policies, and the CNSA policies are for Application Load Balancers. ' +
    "A name counts as misspelt if it lacks AWS's prefix, or differs in a few characters from a policy of the same date. Any other name that " +
    'is not in the table may be new, and is left to `unknown-tls-policy`.',
  remedy: 'Choose from `kube-perimeter policies`.',
  check: ({ aws }) => listenerViolations(aws.loadBalancers, problems),
};

function* problems(listener: Listener, { type, resource }: LoadBalancer): Iterable<Problem> {
  const name = listener.tls?.protocols ? undefined : listener.tls?.policy;
  if (name === undefined || (type === 'classic' && UNDOCUMENTED_CLASSIC_POLICIES.includes(name))) return;
  const names = `${listenerLabel(listener)} names ${quote(name)}`;
  if (findPolicy(name) || UNDOCUMENTED_CLASSIC_POLICIES.includes(name)) {
    yield [
      `${names}, which no ${LOAD_BALANCER_NAMES[type]} can use.`,
      'Choose one that kube-perimeter policies lists for this type.',
    ];
    return;
  }
  if (
    [resource, listener.resource].some(({ acknowledgements }) =>
      acknowledgements.some(({ rule }) => rule === 'unknown-tls-policy'),
    )
  ) {
    return;
  }
  const [near, date] = [nearestPolicyName(name, type, MAX_SLIPS), /\d{4}-\d\d$/.exec(name)?.[0]];
  if (name !== '' && (!name.startsWith(POLICY_PREFIX) || (near && (!date || near.endsWith(date))))) {
    yield [`${names}, and there is no such policy.`, `Did you mean "${near ?? nearestPolicyName(name, type)}"?`];
  }
}
