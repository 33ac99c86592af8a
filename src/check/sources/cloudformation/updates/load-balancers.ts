import { droppedBalancerSettings, droppedListenerSettings, droppedTargetSettings } from './dropped-settings';
import {
  Cause,
  changedProperties,
  describeCauses,
  isSurelyReplaced,
  keepsItsName,
  moveOf,
  nameClash,
  propertyOf,
  replacementEffects,
  subjectsIn,
} from './replacement';
import { Effect } from '../../../change';
import { identityOf, listOf, nameOf } from '../../../model/data';
import { forwardsOf, Listener, LoadBalancer, TargetGroup } from '../../../model/load-balancer';
import { portKey } from '../../../model/traffic';
import { Both, mapBoth, pairBy } from '../../../pair';
import { TemplateListener, TemplateLoadBalancer } from '../adapters/load-balancers';
import { TemplateTargetGroup } from '../adapters/target-groups';
import { TYPE } from '../types';

const CREATE_ONLY = ['Name', 'Scheme', 'Type'];
const CLASSIC_CREATE_ONLY = ['LoadBalancerName', 'Scheme'];
const TARGET_GROUP_CREATE_ONLY = [
  'Name',
  'Port',
  'Protocol',
  'ProtocolVersion',
  'TargetType',
  'IpAddressType',
  'VpcId',
];

/** A Classic Load Balancer can change these, but is replaced when it gains or loses one. */
const CLASSIC_ALWAYS_OR_NEVER = ['HealthCheck', 'Subnets', 'AvailabilityZones'];

const UNTIL_HEALTHY = 'Connections can fail until the targets are registered and healthy in the new one.';

/** One target group on both sides, with the reasons for which it is replaced. */
interface TargetGroupPair extends Both<TemplateTargetGroup> {
  readonly causes: readonly Cause[];
}

export function* loadBalancerEffects(balancers: Both<TemplateLoadBalancer>): Iterable<Effect> {
  const resources = subjectsIn(balancers);
  const groups = pairTargetGroups(balancers);
  const keptGroups = groups.filter((group) => group.causes.length === 0);
  for (const group of groups) yield* nameClash(`The target group ${group.after.name}`, subjectsIn(group), group.causes);

  const causes = replacementCauses(balancers);
  yield* replacementEffects(
    'The load balancer',
    resources,
    causes,
    'Its DNS name and addresses change, and open connections end.',
  );
  if (!isSurelyReplaced(causes)) {
    yield* inPlaceEffects(balancers, groups);
  } else if (keptGroups.length > 0 && !keepsItsName(resources)) {
    yield {
      kind: 'update-fails',
      message: `The new load balancer is made first, and cannot use the target group ${keptGroups[0].after.name} while the old one does.`,
      fix: balancers.after.subject.declared
        ? 'Set replaceTargetGroups: true in the same change.'
        : 'Give its target groups new logical IDs in the same change.',
    };
  } else if (
    !keepsItsName(resources) &&
    forwardsOf(balancers.after).some(({ targetGroup }) => startsEmpty(targetGroup))
  ) {
    yield {
      kind: 'outage',
      message: 'The old one is deleted without waiting for a controller to fill the new target groups.',
    };
  }
}

function pairTargetGroups(balancers: Both<TemplateLoadBalancer>): TargetGroupPair[] {
  const { before, after } = mapBoth(balancers, (balancer) =>
    forwardsOf(balancer)
      .map(({ targetGroup }) => targetGroup)
      .filter(isTemplateTargetGroup),
  );
  const { pairs } = pairBy(
    before,
    after,
    ({ subject }) => subject.address,
    ({ name }) => name,
  );
  return pairs.map((pair) => {
    const resources = subjectsIn(pair);
    return { ...pair, causes: [...moveOf(resources), ...changedProperties(resources, TARGET_GROUP_CREATE_ONLY)] };
  });
}

function isTemplateTargetGroup(group: TargetGroup): group is TemplateTargetGroup {
  return group.subject?.type === TYPE.targetGroup;
}

function startsEmpty(group: TargetGroup): boolean {
  return isTemplateTargetGroup(group) && group.targets.length === 0;
}

function replacementCauses(balancers: Both<TemplateLoadBalancer>): Cause[] {
  const resources = subjectsIn(balancers);
  const { isImported, type } = balancers.after;
  if (isImported) return [];
  if (type !== 'classic') return [...moveOf(resources), ...changedProperties(resources, CREATE_ONLY)];

  const toggled = CLASSIC_ALWAYS_OR_NEVER.flatMap((property): Cause[] => {
    const { before, after } = mapBoth(propertyOf(resources, property), (value) => listOf(value).length > 0);
    return before === after ? [] : [{ kind: after ? 'added' : 'removed', property, isSure: true }];
  });
  return [...moveOf(resources), ...changedProperties(resources, CLASSIC_CREATE_ONLY), ...toggled];
}

function* inPlaceEffects(balancers: Both<TemplateLoadBalancer>, groups: readonly TargetGroupPair[]): Iterable<Effect> {
  const { before, after } = balancers;
  const hasGroups = mapBoth(propertyOf(subjectsIn(balancers), 'SecurityGroups'), (list) => listOf(list).length > 0);
  if (after.type === 'network' && !hasGroups.before && hasGroups.after) {
    yield {
      kind: 'update-fails',
      message: 'A Network Load Balancer that was created without a security group can never get one.',
      fix: 'Replace it: give it and its target groups new logical IDs. Its DNS name will change.',
    };
  }

  yield* droppedBalancerSettings(balancers);
  for (const group of groups.filter(({ causes }) => causes.length === 0)) yield* droppedTargetSettings(group);
  for (const listeners of pairBy(before.listeners, after.listeners, ({ port }) => portKey(port)).pairs) {
    yield* after.type === 'classic' ? classicListenerEffects(listeners) : listenerEffects(listeners);
    yield* lostTargets(listeners);
  }

  const replacedGroups = groups.filter((pair) => pair.causes.length > 0 && !keepsItsName(subjectsIn(pair)));
  for (const { causes, after: group } of replacedGroups) {
    const isSure = isSurelyReplaced(causes);
    yield {
      kind: isSure ? 'outage' : 'unknown',
      message: `The target group ${group.name} ${isSure ? 'is' : 'may be'} replaced, since ${describeCauses(causes)}. ${UNTIL_HEALTHY}`,
    };
  }
  yield* switchedTargetGroups(balancers, new Set(groups.map((group) => group.after)));
}

function* listenerEffects(listeners: Both<TemplateListener>): Iterable<Effect> {
  const { before, after } = subjectsIn(listeners);
  if (before.address === after.address) {
    yield* droppedListenerSettings(listeners);
    return;
  }
  yield {
    kind: 'update-fails',
    message: `The listener ${after.logicalId} takes port ${nameOf(listeners.after.port.written)} while ${before.logicalId} still has it.`,
    fix: `Keep the logical ID ${before.logicalId} for that port, or free the port in a deployment of its own.`,
  };
}

function* classicListenerEffects(listeners: Both<TemplateListener>): Iterable<Effect> {
  const { before, after } = mapBoth(listeners, ({ protocol, fields, targetGroups: [instances] }) =>
    identityOf({
      protocol: protocol.value ?? protocol.written,
      instanceProtocol: instances.protocol.value,
      instancePort: instances.port.written,
      certificate: fields.at('SSLCertificateId').written,
      policies: listOf(fields.at('PolicyNames').written).map(identityOf).sort(),
    }),
  );
  if (before === after) return;
  const port = nameOf(listeners.after.port.written);
  yield {
    kind: 'outage',
    message: `The Classic listener on port ${port} is deleted and made again. Nobody can connect meanwhile.`,
  };
}

function* lostTargets(listeners: Both<Listener>): Iterable<Effect> {
  const hasTargets = mapBoth(listeners, ({ targetGroups }) => targetGroups.some(({ targets }) => targets.length > 0));
  const { port, targetGroups } = listeners.after;
  if (hasTargets.before && !hasTargets.after && targetGroups.length > 0) {
    yield {
      kind: 'outage',
      message: `Port ${nameOf(port.written)} loses all its targets, unless something outside the input registers some.`,
    };
  }
}

/** The listeners that forward only to target groups that did not exist before. */
function* switchedTargetGroups(
  { before, after }: Both<LoadBalancer>,
  existing: ReadonlySet<TargetGroup>,
): Iterable<Effect> {
  const forwarding = ({ listeners }: LoadBalancer) => listeners.filter(({ targetGroups }) => targetGroups.length > 0);
  const oldPorts = new Set(forwarding(before).map(({ port }) => portKey(port)));
  const isNew = (group: TargetGroup) => isTemplateTargetGroup(group) && !existing.has(group);
  for (const { port, targetGroups } of forwarding(after)) {
    if (!oldPorts.has(portKey(port)) || !targetGroups.every(isNew)) continue;
    yield {
      kind: 'outage',
      message: `Port ${nameOf(port.written)} moves to another target group, ${targetGroups[0].name}. ${UNTIL_HEALTHY}`,
    };
  }
}
