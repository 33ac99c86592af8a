// What becomes of a live TargetGroupBinding. A target group takes one, and its own group cannot be changed.
import { Successors } from './subjects';
import { CONTROLLERS } from '../../core/controllers';
import { Change } from '../change';
import { groupBy } from '../collections';
import { Model } from '../model';
import { identityOf, nameOf, partsOf, resourceKeyOf, textOf } from '../model/data';
import { objectsOf, TargetGroupBinding } from '../model/kubernetes';
import { isSet } from '../model/value';
import { Both, differ, mapBoth, pairBy } from '../pair';

export function bindingChanges(models: Both<Model>, successors: Successors): Change[] {
  const { before, after } = mapBoth(models, (model) => objectsOf(model.kubernetesObjects, 'TargetGroupBinding'));
  const olds = new Set(before.map(({ subject }) => subject));
  const { pairs, removed, added } = pairBy(before, after, ({ subject }) =>
    olds.has(subject) ? successors.get(subject)?.id : subject.id,
  );
  const newcomers = groupBy(added, groupKey);
  const appliers = new Set(successors.keys());
  return [
    ...pairs.flatMap(refusedUpdate),
    ...removed
      .filter(({ subject }) => subject.appliedBy && appliers.has(subject.appliedBy))
      .flatMap((old) => leftBehind(old, newcomers.get(groupKey(old))?.[0])),
  ];
}

function groupKey({ targetGroupArn, targetGroupName }: TargetGroupBinding): string {
  return `${resourceKeyOf(targetGroupArn.written)} ${identityOf(targetGroupName.written)}`;
}

function isForController({ apiVersion }: TargetGroupBinding): boolean {
  return apiVersion.value === CONTROLLERS['load-balancer-controller'].apiVersion;
}

function refusedUpdate(bindings: Both<TargetGroupBinding>): Change[] {
  const { before, after } = bindings;
  const changed = (['targetGroupArn', 'targetType'] as const).find(
    (field) => isSet(before[field]) && isSet(after[field]) && differ(mapBoth(bindings, (each) => each[field].written)),
  );
  if (!changed || !isForController(after)) return [];
  return [
    {
      kind: 'update-fails',
      subject: after.subject,
      message: `${after[changed].origin.property} changes, which the Load Balancer Controller refuses for a live binding.`,
      fix: 'Give the binding another name too, and delete the old one.',
    },
  ];
}

/** A manifest that is updated prunes only the kinds that kubectl lists by default, and a binding is not among them. */
function leftBehind(old: TargetGroupBinding, successor: TargetGroupBinding | undefined): Change[] {
  const service = nameOf(old.serviceName.written);
  const stays = `The old binding is not pruned, and keeps sending its target group's traffic to the Service ${service}.`;
  if (!successor) return [{ kind: 'no-effect', subject: old.subject, message: stays, fix: 'Delete it with kubectl.' }];

  const isRefused = isForController(successor) && !isSet(successor.sharesTargetGroup);
  const refusal = ' The Load Balancer Controller refuses a second binding for that group.';
  // A ServiceTarget names its binding PREFIX-PORT-GROUP.
  const prefix = textOf(partsOf(old.name.written)[0])?.replace(/-\d+-$/, '') ?? service;
  const staysInNamespace = !differ({ before: old.namespace.written, after: successor.namespace.written });
  return [
    {
      kind: isRefused ? 'update-fails' : 'no-effect',
      subject: successor.subject,
      message: `It has another name than the live binding. ${stays}${isRefused ? refusal : ''}`,
      fix: staysInNamespace
        ? `Keep the binding's name. On a ServiceTarget, set bindingNamePrefix: '${prefix}'.`
        : 'Bind a new target group. On a SecureApiLoadBalancer, set replaceTargetGroups.',
    },
  ];
}
