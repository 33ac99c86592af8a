import { Rule, Violation } from './rule';
import { UNKNOWN_SOURCE } from '../../core/acknowledgement';
import { AddressSet } from '../../core/addresses';
import { listSome } from '../../core/text';
import { cidrOf } from '../model/aws/ranges';
import { Endpoint } from '../model/endpoint';
import { itemsOf, nameOf } from '../model/values';
import { Resource, Subject, Value } from '../read/inputs';
import { isList } from '../read/values';

/** These may be mere warnings in other people's resources. In one that was given an `Access`, they break its promise. */
export const ERRORS_WHERE_DECLARED: readonly string[] = ['open-to-internet', 'wide-allowlist', 'open-to-every-network'];

const FIX = 'Remove the override, aspect or property injector that does this, or change the access prop to say what you mean.';

export const moreOpenThanDeclared: Rule = {
  id: 'more-open-than-declared',
  group: 'Exposed',
  severity: 'error',
  summary: 'Something made a construct of this library more open than its `access` says.',
  explanation: 'Overrides, aspects and property injectors act after a constructor has run. Each construct therefore records in its '
    + 'resource\'s `Metadata` whether its `access` is private, an allowlist or the whole internet, and this rule holds the template to that: '
    + 'a private endpoint must not face the internet, even behind an allowlist, and no load balancer may lose the security '
    + `groups that enforce its access. On such a resource, these rules are always errors: ${ERRORS_WHERE_DECLARED.map((id) => `\`${id}\``).join(', ')}.\n\n`
    + 'A cluster\'s `PublicAccessCidrs` and a Service\'s sources may hold nothing that the `access` does not name. '
    + 'Naming one more specific peer in a security group, as `connections` does, is no finding.',
  remedy: 'Remove what opens it. If it should be more open, say so in `access`, where a reviewer will look.',
  *check(model) {
    const { aws, endpoints, inputs } = model;
    for (const endpoint of endpoints) yield* openedEndpoint(endpoint);
    for (const { resource, network } of aws.clusters.filter((cluster) => cluster.resource.declared === 'allowlist')) {
      yield* undeclared(resource, itemsOf(network('PublicAccessCidrs')).map(({ value }) => value));
    }
    // Asking for the Kubernetes model loads it.
    for (const balancer of inputs.manifests.length > 0 ? model.kubernetes.balancers : []) {
      yield* undeclared(balancer.manifest, model.kubernetes.writtenSourcesOf(balancer));
    }
    for (const resource of inputs.resources) {
      if (resource.type.endsWith('::LoadBalancer') && resource.declared && resource.declared !== 'internet' && hasNoGroup(resource)) {
        yield { subject: resource, message: 'It has no security group left, so nothing enforces its access.', fix: FIX };
      }
    }
  },
};

function* openedEndpoint({ subject, kind, internetFacing }: Endpoint): Iterable<Violation> {
  if (subject.declared === 'private' && internetFacing) {
    yield { subject, message: `Its access is private, but ${kind === 'eks' ? 'its public endpoint is on' : 'it faces the internet'}.`, fix: FIX };
  }
}

/** Each source that was unknown at synthesis accounts for one that is not among the known ranges. */
function* undeclared(subject: Subject, written: readonly Value[]): Iterable<Violation> {
  const declared = subject.declaredSources;
  if (!declared) return;
  const known = AddressSet.of(declared.flatMap((text) => cidrOf(text) ?? []));
  const others = written.filter((value) => {
    const cidr = cidrOf(value);
    return !cidr || !known.contains(AddressSet.of([cidr]));
  });
  const unknown = declared.filter((text) => text === UNKNOWN_SOURCE).length;
  if (others.length <= unknown) return;
  const which = unknown === 0 ? 'which its access does not name' : `of which its access names only ${unknown}`;
  yield { subject, message: `It admits ${listSome(others.map(nameOf))}, ${which}.`, fix: FIX };
}

function hasNoGroup({ properties: { SecurityGroups } }: Resource): boolean {
  return SecurityGroups === undefined || (isList(SecurityGroups) && SecurityGroups.length === 0);
}
