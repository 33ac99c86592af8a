import { atEndpointIfCreated, endpointName } from './endpoint-violation';
import { isWholeInternet } from '../../../core/addresses';
import { listSome } from '../../../core/text';
import { Rule } from '../../analysis';
import { unique } from '../../collections';
import { ControllerBalancer, isControllerBalancer } from '../../controllers/balancer';
import { Cluster } from '../../model/cluster';
import { listOf } from '../../model/data';
import { ListenerEndpoint, wideRulesOf } from '../../reach/endpoints';
import { rangesOf } from '../../reach/security-groups';
import { Explanation, howToMakeInternal, whyOpen, whyScheme } from '../../wording/balancers';
import { whyInternetFacing } from '../../wording/phrases';
import { describeUncertainty } from '../../wording/uncertainty';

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
      const { sure } = endpoint.sources;
      const isOnlyIpv6 = isWholeInternet(sure.only(6)) && !isWholeInternet(sure.only(4));
      const family = isOnlyIpv6 ? ' over IPv6' : '';
      const { cause, fix } = endpoint.cluster ? clusterOpening(endpoint.cluster) : balancerOpening(endpoint);
      yield atEndpointIfCreated(
        endpoint,
        `${endpointName(endpoint)} is open to the whole internet${family}. ${cause}.`,
        `${fix}.`,
      );
    }
  },
};

function clusterOpening({ publicAccess, allowlist }: Cluster): Explanation {
  const list = allowlist.origin.property;
  const state = publicAccess.origin.isDefault
    ? `${publicAccess.origin.property} is not set, so the public endpoint is on`
    : 'The public endpoint is on';
  const emptiness = `is ${allowlist.origin.isDefault ? 'not set' : 'empty'}, which EKS takes for everyone`;
  return {
    cause: `${state}, and ${list} ${listOf(allowlist.written).length > 0 ? 'covers every address' : emptiness}`,
    fix: `List your addresses in ${list} (in CDK, EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom), or leave only the private endpoint on`,
  };
}

function balancerOpening(endpoint: ListenerEndpoint): Explanation {
  const { balancer, listener } = endpoint;
  if (isControllerBalancer(balancer)) return objectOpening(balancer, endpoint.port);

  const wayIn = wayInTo(endpoint);
  if (balancer.securityGroups.length === 0) {
    const seeClients = listener.targetGroups.some(({ preservesClients }) => preservesClients.value);
    return {
      cause: `${wayIn.cause}; it has no security group, and ${seeClients ? 'its targets let everyone by' : "its targets do not see clients' addresses"}`,
      fix: `Replace it with one that has a security group for your addresses, or ${wayIn.fix}`,
    };
  }
  const rules = unique(
    wideRulesOf(endpoint).map((rule) => `${listSome(rangesOf(rule).toStrings())} in ${rule.origin.subject.id}`),
  );
  const hint = balancer.type === 'application' ? ' (in CDK, give the listener open: false)' : '';
  return {
    cause: `${wayIn.cause}, and ${rules.length > 0 ? `a rule admits ${listSome(rules)}` : 'its rules add up to every address'}`,
    fix: `Admit only your own addresses${hint}, or ${wayIn.fix}`,
  };
}

/** How the internet gets as far as the load balancer. */
function wayInTo({ balancer: { internetFacing, deniesIpv6 }, forwarders }: ListenerEndpoint): Explanation {
  if (internetFacing.value) return { cause: whyInternetFacing(internetFacing), fix: 'make the load balancer internal' };
  if (forwarders.length > 0) {
    const names = listSome(forwarders.map(({ id }) => id));
    return { cause: `The internet reaches it through ${names}`, fix: `take it out of ${names}` };
  }
  const attribute = deniesIpv6?.origin.property;
  return { cause: `${attribute} is false, which makes it public over IPv6`, fix: `set ${attribute} to true` };
}

function objectOpening(balancer: ControllerBalancer, port: number | undefined): Explanation {
  const { subject, listeners, scheme, deniesIpv6 } = balancer;
  const { filter } = listeners.find((listener) => listener.port.value === port)!;
  const { caveat } = balancer.builtFor;
  const opening = whyOpen(filter, subject);
  const { fix } = opening;
  const cause =
    caveat?.kind === 'class-of-other-unit' ? `${opening.cause}; ${describeUncertainty(caveat)}` : opening.cause;
  if (scheme.value !== 'internet-facing') {
    return { cause: `${deniesIpv6?.origin.property} is false, and ${cause}`, fix: `${fix}, or remove that attribute` };
  }
  return {
    cause: `It is internet-facing (${whyScheme(balancer)}), and ${cause}`,
    fix: `${fix}, or ${howToMakeInternal(balancer)}`,
  };
}
