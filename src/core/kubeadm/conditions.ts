import { ANONYMOUS_USER } from './anonymous';
import { ConditionResult, evaluateCondition } from './cel';
import { Fault, Mapping } from './fault';
import { quote } from '../text';

/** A request without credentials, as match conditions see it. */
export function anonymousRequest(path: string): Mapping {
  return { user: ANONYMOUS_USER, groups: ['system:unauthenticated'], nonResourceAttributes: { path, verb: 'get' } };
}

/** The renewal of a lease, without which a component stops or its node counts as lost. */
export function leaseRequest(user: string, groups: readonly string[], namespace: string, name: string): Mapping {
  const resourceAttributes = {
    verb: 'update',
    group: 'coordination.k8s.io',
    version: 'v1',
    resource: 'leases',
    subresource: '',
    namespace,
    name,
  };
  return { user, groups: [...groups, 'system:authenticated'], resourceAttributes };
}

/** Whether a request skips a webhook, as it does if any one condition is false; unset if that cannot be told. */
export function skipsWebhook(conditions: readonly string[], request: Mapping): boolean | undefined {
  const results = resultsOf(conditions, request);
  if (results.includes(false)) return true;
  return results.includes('unknown') ? undefined : false;
}

/** Finds a condition that fails on an ordinary user's request, because it reads attributes that the request lacks. */
export function unguardedCondition(conditions: readonly string[]): Fault | undefined {
  const requestsLacking = {
    resourceAttributes: { ...anonymousRequest('/api'), user: 'someone', groups: ['system:authenticated'] },
    nonResourceAttributes: leaseRequest('someone', [], 'default', 'something'),
  };
  for (const [attributes, request] of Object.entries(requestsLacking)) {
    const results = resultsOf(conditions, request);
    // A false condition skips the webhook even if another one fails.
    if (results.includes(false) || results.includes('unknown')) continue;
    const index = results.indexOf('error');
    if (index < 0 || !conditions[index].includes(attributes)) continue;
    return {
      problem: `The match condition ${quote(conditions[index])} fails on requests that have no ${attributes}, and the failure policy then decides.`,
      fix: `Guard it with has(request.${attributes}).`,
      path: [index],
    };
  }
  return undefined;
}

function resultsOf(conditions: readonly string[], request: Mapping): ConditionResult[] {
  return conditions.map((condition) => evaluateCondition(condition, { uid: '', extra: {}, ...request }));
}
