import { CheckResult } from '..';
import { Both, pairInOrder } from './pair';
import { Finding } from '../findings';
import { Subject } from '../read/inputs';
import { everyRule } from '../rules';

/** The findings that only one side has. */
export interface FindingDifference {
  readonly added: readonly Finding[];
  readonly resolved: readonly Finding[];
  /** How many both sides have. */
  readonly kept: number;
}

export function compareFindings(
  { before, after }: Both<CheckResult>,
  successors: ReadonlyMap<Subject, Subject>,
): FindingDifference {
  const about = ({ rule, severity, subject, acknowledged }: Finding) =>
    [rule, severity, acknowledged === undefined, (successors.get(subject) ?? subject).id].join('\n');
  const same = pairInOrder(before.findings, after.findings, (finding) => `${about(finding)}\n${finding.message}`);

  // These quote an endpoint's sources or policy, so narrowing rewords them. Whatever makes one worse is a change of its own.
  const quoting = new Set(
    everyRule()
      .filter(({ group }) => ['Exposed', 'Weak TLS', 'Unknown'].includes(group))
      .map(({ id }) => id),
  );
  const owners = new Set([before, after].flatMap(({ model }) => model.endpoints.map(({ subject }) => subject)));
  const isReworded = ({ rule, subject }: Finding) => quoting.has(rule) && owners.has(subject);
  const aboutPort = (finding: Finding) => `${about(finding)}\n${/^Port \d+/.exec(finding.message)}`;
  const reworded = pairInOrder(same.removed.filter(isReworded), same.added.filter(isReworded), aboutPort).pairs;
  const old = new Set(reworded.flatMap((pair) => [pair.before, pair.after]));
  return {
    added: same.added.filter((finding) => !old.has(finding)),
    resolved: same.removed.filter((finding) => !old.has(finding)),
    kept: same.pairs.length + reworded.length,
  };
}

/** Whether a finding gives status 1. */
export function isFailure({ severity, acknowledged }: Finding): boolean {
  return severity === 'error' && acknowledged === undefined;
}
