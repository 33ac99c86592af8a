// IAM knows an inline policy by its holder and its name, so two stacks can overwrite each other's.
import { Change } from '../../../change';
import { groupBy } from '../../../collections';
import { identityOf, listOf, resourceKeyOf, resourceNameOf } from '../../../model/data';
import { Both, mapBoth } from '../../../pair';
import { Resource } from '../template/resource';

const POLICY_TYPE = 'AWS::IAM::Policy';
const HOLDER_PROPERTIES = ['Roles', 'Users', 'Groups'];

/** The logical ID of the policy that lets operators open an `OperatorTunnel`. */
const OPERATOR_POLICY = /OperatorPolicy[\dA-F]{8}$/;

/** The tunnels' policies that this change deploys over another's. */
export function* inlinePolicyChanges(resources: Both<readonly Resource[]>): Iterable<Change> {
  const { before, after } = mapBoth(resources, (all) =>
    all.filter(({ type, logicalId }) => type === POLICY_TYPE && OPERATOR_POLICY.test(logicalId)),
  );
  const deployed = new Set(before.map(stateOf));
  for (const rivals of groupBy(after.flatMap(attachmentsOf), ({ key }) => key).values()) {
    const changed = rivals.find(({ policy }) => !deployed.has(stateOf(policy)));
    const other = rivals.find(({ policy }) => policy !== changed?.policy);
    if (!changed || !other) continue;
    yield {
      kind: 'outage',
      subject: changed.policy,
      message: `It overwrites ${other.policy.id}, an inline policy of the same name, so ${changed.holder} can no longer open that tunnel.`,
      fix: 'Set uniquePolicyName on both tunnels.',
    };
  }
}

function stateOf({ address, properties }: Resource): string {
  return `${address} ${identityOf(properties)}`;
}

interface Attachment {
  readonly policy: Resource;
  readonly holder: string;
  /** Equal for what IAM takes to be one policy. */
  readonly key: string;
}

function attachmentsOf(policy: Resource): Attachment[] {
  const { properties, owner } = policy;
  const name = `${owner.source.environment?.account} ${resourceKeyOf(properties.PolicyName)}`;
  return HOLDER_PROPERTIES.flatMap((property) =>
    listOf(properties[property]).map((holder) => ({
      policy,
      holder: resourceNameOf(holder),
      key: `${name} ${property} ${resourceKeyOf(holder)}`,
    })),
  );
}
