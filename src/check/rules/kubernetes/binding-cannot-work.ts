import { atField, warningUnless } from './field-violation';
import { controllerOfApi } from './no-controller';
import { AUTO_MODE_CLUSTER_TAG } from '../../../core/controllers';
import { listSome, quote } from '../../../core/text';
import { groupBy, keyOf } from '../../model/aws/catalog';
import { Backend, targetGroupOf } from '../../model/aws/target-groups';
import { KubernetesModel } from '../../model/kubernetes';
import { fieldOf, isSet, itemsIn, labelOf, statement, within } from '../../model/kubernetes/field';
import { namespaceOf, neighbourhoodOf } from '../../model/kubernetes/objects';
import { at, isOpaque, listOf, nameOf, numberOf, textOf } from '../../model/values';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

export const bindingCannotWork: Rule = {
  id: 'binding-cannot-work',
  group: 'Locked out',
  severity: 'error',
  summary: 'A TargetGroupBinding is refused, or can register no targets.',
  explanation:
    "A binding needs a target group, a Service and one of that Service's ports. Its target type must be the target group's, " +
    'and Auto Mode needs it stated. Instance targets need node ports, and a node selector needs instance targets. A target group takes ' +
    'one binding, unless each sets `multiClusterTargetGroup`. A Service or a target group that is not in the input is not judged.\n\n' +
    `Auto Mode's default permissions cover only target groups with the tag \`${AUTO_MODE_CLUSTER_TAG}\`. Its lack is a warning, since the cluster's role may have more.`,
  remedy: 'Correct the field that the finding names. `ServiceTarget` writes a binding that fits its target group.',
  *check({ kubernetes }) {
    const bindings = kubernetes.objects.ofKind('TargetGroupBinding');
    for (const binding of bindings) {
      const arn = fieldOf(binding, 'spec', 'targetGroupARN').value;
      const group = arn ? targetGroupOf(kubernetes.catalog, arn) : undefined;
      const targetType = textOf(fieldOf(binding, 'spec', 'targetType').value, group?.targetType);
      yield* ownFaults(binding, targetType);
      if (group) yield* againstGroup(binding, group);
      yield* againstService(kubernetes, binding, targetType);
    }
    yield* boundTwice(bindings);
  },
};

function* ownFaults(binding: Manifest, targetType: string | undefined): Iterable<Violation> {
  const spec = (...path: string[]) => fieldOf(binding, 'spec', ...path);
  const isAuto = controllerOfApi(binding) === 'auto-mode';
  const required = [
    spec('serviceRef', 'name'),
    spec('serviceRef', 'port'),
    ...(isAuto ? [spec('targetType')] : []),
    ...(isSet(spec('targetGroupName')) ? [] : [spec('targetGroupARN')]),
  ];
  for (const field of required.filter(({ value }) => value === undefined)) {
    yield atField(field, { message: `${labelOf(field)} is missing.`, fix: 'Set it.' });
  }
  if (isSet(spec('targetType')) && targetType !== undefined && targetType !== 'ip' && targetType !== 'instance') {
    yield atField(spec('targetType'), {
      message: `${statement(spec('targetType'))}, which is no target type.`,
      fix: 'Set it to ip or instance.',
    });
  }
  if (targetType === 'ip' && isSet(spec('nodeSelector'))) {
    yield atField(spec('nodeSelector'), {
      message: 'It has a node selector, which the controller refuses with ip targets.',
      fix: 'Remove spec.nodeSelector.',
    });
  }
}

function* againstGroup(binding: Manifest, { resource, name, targetType, family }: Backend): Iterable<Violation> {
  if (!resource) return;
  const spec = (field: string) => fieldOf(binding, 'spec', field);
  const pairs = [
    [spec('targetType'), targetType],
    [spec('ipAddressType'), family && `ipv${family}`],
  ] as const;
  for (const [field, actual] of pairs) {
    const stated = textOf(field.value);
    if (stated && actual && stated !== actual) {
      yield atField(field, {
        message: `${statement(field)}, but that of ${name} is ${quote(actual)}.`,
        fix: 'Make the two agree.',
      });
    }
  }
  const keys = listOf(resource.properties.Tags).map((tag) => at(tag, 'Key'));
  if (controllerOfApi(binding) === 'auto-mode' && !keys.some((key) => key === AUTO_MODE_CLUSTER_TAG || isOpaque(key))) {
    yield atField(spec('targetGroupARN'), {
      message: `${name} has no tag ${AUTO_MODE_CLUSTER_TAG}, so EKS Auto Mode may not be allowed to register targets.`,
      fix: 'Add that tag, with the name of the cluster.',
      severity: 'warning',
    });
  }
}

function* againstService(
  { objects }: KubernetesModel,
  binding: Manifest,
  targetType: string | undefined,
): Iterable<Violation> {
  const [name, port] = ['name', 'port'].map((field) => fieldOf(binding, 'spec', 'serviceRef', field));
  const service = objects.named('Service', name.value, namespaceOf(binding)).closestTo(binding);
  if (!service) return;
  const severity = warningUnless(neighbourhoodOf(service) === neighbourhoodOf(binding));
  const type = textOf(fieldOf(service, 'spec', 'type').value, 'ClusterIP');
  if (type === 'ExternalName' || (type === 'ClusterIP' && targetType === 'instance')) {
    const message = `${service.id} is of type ${type}, and has no ${type === 'ClusterIP' ? 'node ports for instance targets' : 'pods to register'}.`;
    yield atField(name, {
      message,
      fix: 'Use ip targets with a Service that selects pods, or instance targets with a NodePort Service.',
      severity,
    });
    return;
  }
  // A quoted number is taken for a name.
  const by = typeof port.value === 'number' ? 'port' : 'name';
  const ports = itemsIn(fieldOf(service, 'spec', 'ports'));
  const offered = ports.map((each) => within(each, by).value);
  if (!isSet(port) || [port.value, ...offered].some(isOpaque) || offered.includes(port.value)) return;
  const numbers = ports.map((each) => within(each, 'port').value);
  const isQuoted = by === 'name' && numbers.includes(numberOf(port.value));
  const fix = isQuoted
    ? 'Write the number without quotes.'
    : `Use the number or name of a Service port, not its targetPort: ${listSome(numbers.map(nameOf))}.`;
  yield atField(port, {
    message: `${statement(port)}, and ${service.id} has no port with that ${by === 'port' ? 'number' : 'name'}.`,
    fix,
    severity,
  });
}

function* boundTwice(bindings: readonly Manifest[]): Iterable<Violation> {
  const arnOf = (binding: Manifest) => fieldOf(binding, 'spec', 'targetGroupARN');
  const isSure = (binding: Manifest) =>
    !binding.appliedBy?.condition && (Boolean(binding.appliedBy) || !isOpaque(arnOf(binding).value));
  const sure = bindings.filter((binding) => isSet(arnOf(binding)) && isSure(binding));
  if (sure.length < 2) return;
  for (const same of groupBy(
    sure,
    (binding) => `${neighbourhoodOf(binding)} ${keyOf(arnOf(binding).value)}`,
  ).values()) {
    if (same.every((binding) => fieldOf(binding, 'spec', 'multiClusterTargetGroup').value)) continue;
    for (const binding of same.slice(1)) {
      yield atField(arnOf(binding), {
        message: `Its target group is already bound by ${same[0].id}.`,
        fix: 'Give each binding a target group of its own.',
        severity: warningUnless(controllerOfApi(binding) !== 'auto-mode'),
      });
    }
  }
}
