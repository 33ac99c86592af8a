import { Rule, Violation } from './rule';
import { Endpoint } from '../model/endpoint';
import { Resource } from '../read/inputs';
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
    + 'Naming one more specific peer through `connections` is no finding.',
  remedy: 'Remove what opens it. If it should be more open, say so in `access`, where a reviewer will look.',
  *check({ endpoints, inputs }) {
    for (const endpoint of endpoints) yield* openedEndpoint(endpoint);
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

function hasNoGroup({ properties: { SecurityGroups } }: Resource): boolean {
  return SecurityGroups === undefined || (isList(SecurityGroups) && SecurityGroups.length === 0);
}
