import { Problem, violationsOf } from './violations';
import { QUOTAS } from '../../../core/limits';
import { MAX_LOAD_BALANCER_ATTRIBUTES } from '../../../core/load-balancing';
import { Catalog } from '../../model/aws/catalog';
import { LoadBalancer } from '../../model/aws/load-balancers';
import { TYPE } from '../../model/aws/types';
import { at, leastLength, numberOf } from '../../model/values';
import { Reference } from '../../read/inputs';
import { Rule } from '../rule';

/** The quota page says 4, and the API's text says 5. */
const CONTROL_PLANE_GROUPS = { documented: 4, possible: 5 };
const EXTRA_CERTIFICATES = 25;
const VERIFYING_LISTENERS = 2;

export const quotaExceeded: Rule = {
  id: 'quota-exceeded',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A list is longer than AWS allows.',
  explanation:
    '| List | Limit |\n| --- | --- |\n' +
    `| \`PublicAccessCidrs\` of a cluster | ${QUOTAS.eksPublicAccessCidrs}, not adjustable |\n` +
    `| Security groups of a control plane | ${CONTROL_PLANE_GROUPS.documented}; ${CONTROL_PLANE_GROUPS.possible} is a warning, since AWS's pages differ |\n` +
    `| Entries of a prefix list | its \`MaxEntries\`, at most ${QUOTAS.entriesPerPrefixList} |\n` +
    `| Attributes of a load balancer | ${MAX_LOAD_BALANCER_ATTRIBUTES} |\n` +
    `| Further certificates of a load balancer | ${EXTRA_CERTIFICATES} by default |\n` +
    `| Listeners of a load balancer that verify client certificates | ${VERIFYING_LISTENERS} |`,
  remedy: 'Shorten the list. Neighbouring ranges can often be merged without admitting another address.',
  *check({ aws: { catalog, clusters, loadBalancers } }) {
    for (const { resource, network } of clusters) {
      const groups = leastLength(network('SecurityGroupIds'));
      yield* violationsOf(resource, [
        ...over('blocks in PublicAccessCidrs', leastLength(network('PublicAccessCidrs')), QUOTAS.eksPublicAccessCidrs),
        ...over('security groups', groups, CONTROL_PLANE_GROUPS.documented, groups > CONTROL_PLANE_GROUPS.possible),
      ]);
    }
    for (const list of catalog.ofType(TYPE.prefixList)) {
      const limit = Math.min(numberOf(list.properties.MaxEntries) ?? Infinity, QUOTAS.entriesPerPrefixList);
      yield* violationsOf(list, over('entries', leastLength(list.properties.Entries), limit));
    }
    for (const balancer of loadBalancers) yield* violationsOf(balancer.resource, balancerProblems(catalog, balancer));
  },
};

function over(items: string, count: number, limit: number, isSure = true): Problem[] {
  return count <= limit
    ? []
    : [
        [
          `It has ${count} ${items}, and the limit is ${limit}.`,
          `Remove or merge at least ${count - limit}.`,
          isSure ? undefined : 'warning',
        ],
      ];
}

function balancerProblems(catalog: Catalog, { resource, listeners, type }: LoadBalancer): Problem[] {
  if (type === 'classic') return [];
  const sure = listeners.filter(({ doubt }) => !doubt);
  const certificates = sure
    .flatMap((listener) => catalog.linksTo(new Reference(listener.resource), TYPE.listenerCertificate, 'ListenerArn'))
    .reduce((sum, link) => sum + (link.doubt ? 0 : leastLength(link.resource.properties.Certificates)), 0);
  const verifying = sure.filter(({ fields }) => at(fields, 'MutualAuthentication', 'Mode') === 'verify');
  return [
    ...over('attributes', leastLength(resource.properties.LoadBalancerAttributes), MAX_LOAD_BALANCER_ATTRIBUTES),
    ...over('further certificates', certificates, EXTRA_CERTIFICATES),
    ...over('listeners that verify client certificates', verifying.length, VERIFYING_LISTENERS),
  ];
}
