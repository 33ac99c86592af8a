import { groupBy, keyOf } from '../../model/aws/catalog';
import { identityOf, isAbsent, nameOf } from '../../model/values';
import { Rule } from '../rule';

export const duplicateListener: Rule = {
  id: 'duplicate-listener',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'Two listeners of one load balancer have the same port.',
  explanation: 'A port takes one listener, whatever its protocol.',
  remedy: 'Move one to another port. For TCP and UDP on one port, use a single `TCP_UDP` listener.',
  *check({ aws }) {
    const listeners = aws.loadBalancers.flatMap(({ resource, imported, listeners: own }) =>
      own
        .filter(({ doubt, port }) => !doubt && !isAbsent(port))
        .map((listener) => ({ listener, owner: imported ? keyOf(resource.properties.LoadBalancerArn) : resource.id })),
    );
    for (const [first, second] of groupBy(
      listeners,
      ({ owner, listener }) => `${owner} ${identityOf(listener.port)}`,
    ).values()) {
      if (!second) continue;
      const other =
        first.listener.resource === second.listener.resource ? 'another of its listeners' : first.listener.resource.id;
      yield {
        subject: second.listener.resource,
        related: [first.listener.resource],
        message: `Port ${nameOf(second.listener.port)} is already taken by ${other}.`,
        fix: 'Give each listener its own port.',
      };
    }
  },
};
