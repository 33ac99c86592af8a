import { droppedBalancerSettings, droppedListenerSettings, droppedTargetSettings } from './dropped-settings';
import {
  Cause,
  changedProperties,
  clausesOf,
  movedCauses,
  nameClash,
  propertyOf,
  replacementEffect,
} from './replacement';
import { Listener, LoadBalancer } from '../../model/aws/load-balancers';
import { Backend } from '../../model/aws/target-groups';
import { at, identityOf, listOf, nameOf } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Effect } from '../change';
import { Both, mapBoth, pairBy } from '../pair';
import { placeOf } from '../subjects';

const TARGET_GROUP_CREATE_ONLY = [
  'Name',
  'Port',
  'Protocol',
  'ProtocolVersion',
  'TargetType',
  'IpAddressType',
  'VpcId',
];

export function* balancerOutcomes(balancers: Both<LoadBalancer>): Iterable<Effect> {
  const { before, after } = balancers;
  const resources = mapBoth(balancers, ({ resource }) => resource);
  const groups = pairBy(
    targetGroupsOf(before),
    targetGroupsOf(after),
    ({ resource }) => placeOf(resource!),
    ({ name }) => name,
  ).pairs.map((pair) => ({
    ...pair,
    causes: targetGroupCauses(pair),
    resources: mapBoth(pair, ({ resource }) => resource!),
  }));
  for (const group of groups) {
    yield* maybe(nameClash(`The target group ${group.after.name}`, group.resources, group.causes));
  }

  const causes = after.imported
    ? []
    : [
        ...movedCauses(resources),
        ...(after.type === 'classic'
          ? classicCauses(resources)
          : changedProperties(resources, ['Name', 'Scheme', 'Type'])),
      ];
  const replacement = replacementEffect(
    'The load balancer',
    resources,
    causes,
    'Its DNS name and addresses change, and open connections end.',
  );
  yield* maybe(replacement);
  const kept = groups.filter((group) => group.causes.length === 0);
  if (replacement?.kind === 'replaced' && kept.length > 0) {
    yield {
      kind: 'update-fails',
      message: `The new load balancer is made first, and cannot use the target group ${kept[0].after.name} while the old one does.`,
      fix: 'Give its target groups new logical IDs in the same change.',
    };
  }
  if (causes.some(({ isSure }) => isSure)) return;

  const written = mapBoth(propertyOf(resources, 'SecurityGroups'), listOf);
  if (after.type === 'network' && written.before.length === 0 && written.after.length > 0) {
    yield {
      kind: 'update-fails',
      message: 'A Network Load Balancer that was created without a security group can never get one.',
      fix: 'Replace it: give it and its target groups new logical IDs. Its DNS name will change.',
    };
  }
  yield* droppedBalancerSettings(balancers);
  for (const group of kept) yield* droppedTargetSettings(group);
  for (const listeners of pairBy(before.listeners, after.listeners, ({ port }) => identityOf(port)).pairs) {
    if (after.type === 'classic') yield* classicListenerOutcomes(listeners);
    else yield* listenerOutcomes(listeners);
    yield* lostTargets(listeners);
  }
  for (const group of groups.filter(
    ({ causes: own, resources: pair }) => own.length > 0 && !nameClash('', pair, own),
  )) {
    const isSure = group.causes.some((cause) => cause.isSure);
    yield {
      kind: isSure ? 'outage' : 'unknown',
      message: `The target group ${group.after.name} ${isSure ? 'is' : 'may be'} replaced, since ${clausesOf(group.causes)}. ${UNTIL_HEALTHY}`,
    };
  }
  yield* switchedTargetGroups(balancers, new Set(groups.map((group) => group.after)));
}

const UNTIL_HEALTHY = 'Connections can fail until the targets are registered and healthy in the new one.';

function maybe(effect: Effect | undefined): Effect[] {
  return effect ? [effect] : [];
}

function targetGroupsOf({ type, listeners }: LoadBalancer): Backend[] {
  return type === 'classic'
    ? []
    : [...new Set(listeners.flatMap(({ backends }) => backends))].filter(({ resource }) => resource);
}

function targetGroupCauses(groups: Both<Backend>): Cause[] {
  const resources = mapBoth(groups, ({ resource }) => resource!);
  return [...movedCauses(resources), ...changedProperties(resources, TARGET_GROUP_CREATE_ONLY)];
}

function classicCauses(resources: Both<Resource>): Cause[] {
  const toggled = ['HealthCheck', 'Subnets', 'AvailabilityZones'].flatMap((name) => {
    const { before, after } = mapBoth(propertyOf(resources, name), (value) => listOf(value).length > 0);
    return before === after ? [] : [{ clause: `${name} is ${after ? 'added' : 'removed'}`, isSure: true }];
  });
  return [...changedProperties(resources, ['LoadBalancerName', 'Scheme']), ...toggled];
}

function* listenerOutcomes(listeners: Both<Listener>): Iterable<Effect> {
  const { before, after } = listeners;
  if (placeOf(before.resource) === placeOf(after.resource)) {
    yield* droppedListenerSettings(listeners);
    return;
  }
  yield {
    kind: 'update-fails',
    message: `The listener ${after.resource.logicalId} takes port ${nameOf(after.port)} while ${before.resource.logicalId} still has it.`,
    fix: `Keep the logical ID ${before.resource.logicalId} for that port, or free the port in a deployment of its own.`,
  };
}

function* classicListenerOutcomes(listeners: Both<Listener>): Iterable<Effect> {
  const { before, after } = mapBoth(listeners, ({ protocol, fields, backends: [backend] }) =>
    identityOf([
      protocol ?? at(fields, 'Protocol') ?? null,
      backend.protocol ?? null,
      backend.port ?? null,
      at(fields, 'SSLCertificateId') ?? null,
      listOf(at(fields, 'PolicyNames')).map(identityOf).sort(),
    ]),
  );
  if (before !== after) {
    yield {
      kind: 'outage',
      message: `The Classic listener on port ${nameOf(listeners.after.port)} is deleted and made again. Nobody can connect meanwhile.`,
    };
  }
}

function* lostTargets(listeners: Both<Listener>): Iterable<Effect> {
  const { before, after } = mapBoth(listeners, ({ backends }) => backends.some(({ targets }) => targets.length > 0));
  if (before && !after && listeners.after.backends.length > 0) {
    yield {
      kind: 'outage',
      message: `Port ${nameOf(listeners.after.port)} loses all its targets, unless something outside the input registers some.`,
    };
  }
}

/** A listener that forwards only to target groups that did not exist before. */
function* switchedTargetGroups({ before, after }: Both<LoadBalancer>, known: ReadonlySet<Backend>): Iterable<Effect> {
  const forwarding = new Set(
    before.listeners.filter(({ backends }) => backends.length > 0).map(({ port }) => identityOf(port)),
  );
  for (const { port, backends } of after.type === 'classic' ? [] : after.listeners) {
    if (
      !forwarding.has(identityOf(port)) ||
      backends.length === 0 ||
      backends.some((backend) => !backend.resource || known.has(backend))
    ) {
      continue;
    }
    yield {
      kind: 'outage',
      message: `Port ${nameOf(port)} moves to another target group, ${backends[0].name}. ${UNTIL_HEALTHY}`,
    };
  }
}
