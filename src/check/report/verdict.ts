import { CheckResult } from '..';
import { counted } from './style';
import { SEVERITIES } from '../findings';
import { notRead } from '../rules/not-read';

/** Whether the inputs hold nothing that any rule is about. That is never a pass. */
export function foundNothing({ model, findings }: CheckResult): boolean {
  return (
    model.endpoints.length === 0 &&
    findings.every(({ rule }) => rule === notRead.id) &&
    !model.inputs.manifests.some(
      ({ apiVersion, kind }) => apiVersion.startsWith('kubeadm.k8s.io/') || kind === 'AuthorizationConfiguration',
    )
  );
}

/** One sentence with the counts. */
export function summaryOf(result: CheckResult): string {
  const {
    model: { endpoints, inputs },
    findings,
  } = result;
  const unusable =
    inputs.problems.length > 0
      ? ` ${counted(inputs.problems.length, 'problem')} with the input left some of it unchecked.`
      : '';
  if (foundNothing(result)) {
    return `Nothing was checked: no endpoint and no kubeadm configuration was found.${unusable}`;
  }

  const open = findings.filter(({ acknowledged }) => acknowledged === undefined);
  const unknown = endpoints.filter(({ exposure }) => exposure === 'unknown').length;
  const counts = SEVERITIES.map((severity) =>
    counted(open.filter((finding) => finding.severity === severity).length, severity),
  );
  if (open.length < findings.length) counts.push(`${findings.length - open.length} acknowledged`);
  return `${counted(endpoints.length, 'endpoint')}${unknown > 0 ? ` (${unknown} of unknown exposure)` : ''}: ${counts.join(', ')}.${unusable}`;
}
