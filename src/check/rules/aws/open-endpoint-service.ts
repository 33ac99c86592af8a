import { TYPE } from '../../model/aws/types';
import { booleanOf, listOf, resourceOf } from '../../model/values';
import { Rule } from '../rule';

export const openEndpointService: Rule = {
  id: 'open-endpoint-service',
  group: 'Exposed',
  severity: 'error',
  summary: 'Every AWS account can connect to a load balancer through PrivateLink.',
  explanation:
    'The endpoint service allows the principal `*` and does not require acceptance, so an internal load balancer is open to anyone ' +
    "with an account. Security groups do not help: they see the consumer's private address, which the consumer chooses.",
  remedy: 'List the accounts or roles in `AllowedPrincipals`, or set `AcceptanceRequired`.',
  *check({ aws: { catalog } }) {
    for (const permissions of catalog.ofType(TYPE.endpointServicePermissions)) {
      const service = resourceOf(permissions.properties.ServiceId, TYPE.endpointService);
      if (!service || !listOf(permissions.properties.AllowedPrincipals).includes('*')) continue;
      if (
        booleanOf(service.properties.AcceptanceRequired) !== false ||
        listOf(service.properties.NetworkLoadBalancerArns).length === 0
      ) {
        continue;
      }
      // A construct of this library hears only of its own resources.
      const declared = listOf(service.properties.NetworkLoadBalancerArns)
        .flatMap((arn) => resourceOf(arn, TYPE.loadBalancer) ?? [])
        .filter((balancer) => balancer.declared && balancer.declared !== 'internet');
      for (const subject of declared.length > 0 ? declared : [service]) {
        yield {
          subject,
          related: [service, permissions].filter((each) => each !== subject),
          message:
            `${subject === service ? 'It' : `Its endpoint service ${service.id}`} allows the principal "*" and requires no acceptance, ` +
            'so every AWS account can connect.',
          fix: 'List the accounts that need it in AllowedPrincipals, or set AcceptanceRequired to true.',
        };
      }
    }
  },
};
