import { isMapping, listOf, Mapping, nameOf, Written } from '../../../model/data';
import { at } from '../../cursor';
import { Manifest } from '../../manifest';

/** The pod that a workload runs, or a Pod itself. Undefined for any other object. */
export function podTemplateOf({ kind, body }: Manifest): Mapping | undefined {
  const template = kind === 'Pod' ? body : at(at(body.spec, 'jobTemplate', 'spec') ?? body.spec, 'template');
  return isMapping(template) && isMapping(template.spec) && template.spec.containers ? template : undefined;
}

/** The ways in which a pod listens on its node's own address. */
export function hostSettingsOf({ spec }: Mapping): Mapping {
  const hostNetwork = at(spec, 'hostNetwork') || undefined;
  const ports = listOf(at(spec, 'containers')).flatMap((container) => listOf(at(container, 'ports')));
  const onHost = ports.flatMap((port) => at(port, hostNetwork ? 'containerPort' : 'hostPort') ?? []);
  return { hostNetwork, hostPort: onHost.length > 0 ? onHost : undefined };
}

/** The labels that a selector asks for. Its expressions are left out, so it may select fewer pods than these do. */
export function wantedLabels(selector: Written): Mapping {
  const isPlain = isMapping(selector) && !selector.matchLabels && !selector.matchExpressions;
  return asLabels(isPlain ? selector : at(selector, 'matchLabels'));
}

export function labelsNamedBy(selector: Written): string[] {
  const inExpressions = listOf(at(selector, 'matchExpressions')).map((expression) => nameOf(at(expression, 'key')));
  return [...Object.keys(wantedLabels(selector)), ...inExpressions];
}

/** Undefined for an object that runs no pods. */
export function podLabelsOf(manifest: Manifest): Mapping | undefined {
  const template = podTemplateOf(manifest);
  return template && asLabels(at(template, 'metadata', 'labels'));
}

function asLabels(labels: Written): Mapping {
  return isMapping(labels) ? labels : {};
}
