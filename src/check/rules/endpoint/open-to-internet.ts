import { about, portOf } from './endpoint-violation';
import { isWholeInternet } from '../../../core/addresses';
import { Rule } from '../rule';

export const openToInternet: Rule = {
  id: 'open-to-internet',
  group: 'Exposed',
  severity: 'error',
  summary: 'Anyone on the internet can connect to an endpoint.',
  explanation:
    'Open is the default nearly everywhere: an EKS cluster with no `PublicAccessCidrs` or an empty list, a load balancer with no ' +
    '`Scheme`, a CDK listener without `open: false`, a Service with no source ranges. Addresses are judged as sets along the whole ' +
    'path, so two `/1` halves count, as does IPv6 alone.',
  remedy:
    'List the addresses that need it, or make the endpoint private. If it is meant for everyone, acknowledge this rule with the reason.',
  *check({ endpoints }) {
    for (const endpoint of endpoints.filter(({ exposure }) => exposure === 'internet')) {
      const { opening, sources } = endpoint;
      const family =
        isWholeInternet(sources.addresses.only(6)) && !isWholeInternet(sources.addresses.only(4)) ? ' over IPv6' : '';
      const message = `${portOf(endpoint)} is open to the whole internet${family}.${opening ? ` ${opening.cause}` : ''}`;
      yield about(endpoint, message, opening?.fix ?? 'List the addresses that need it, or make it internal.');
    }
  },
};
