import { defined } from '../collections';
import { attributeOf, entriesIn, hasEntries, serviceAnnotation } from './entries';
import {
  coversIpv4,
  groupsNamedBy,
  AttachedGroups,
  IgnoredSources,
  managedPeers,
  outranked,
  perhapsUnfiltered,
  replacedByGroups,
  SourceFilter,
  NO_GROUPS,
} from './source-filters';
import {
  AnnotationName,
  ATTRIBUTES,
  ControllerId,
  CONTROLLERS,
  GO_TRUE,
  portAttributesKey,
  ServiceSettings,
  SOURCE_RANGES_ANNOTATION,
  sourcesOf,
  supportOf,
} from '../../core/controllers';
import { isUnresolved, nameOf } from '../model/data';
import { isAnnotation, Service, Text } from '../model/kubernetes';
import { Uncertainty } from '../model/uncertainty';
import { Field, fieldName, valueOr } from '../model/value';

/** Undefined if that controller does not read the annotation. */
export function annotationReadBy(controller: ControllerId, service: Service, name: AnnotationName): Text | undefined {
  return supportOf(controller, name) && serviceAnnotation(service, name);
}

/** Undefined if unknown. */
export function targetTypeOf(service: Service, controller: ControllerId): string | undefined {
  if (controller === 'load-balancer-controller' && serviceAnnotation(service, 'type').value === 'nlb-ip') return 'ip';
  const [fallback] = CONTROLLERS[controller].targetTypes;
  const annotation = annotationReadBy(controller, service, 'nlb-target-type');
  return annotation ? valueOr(annotation, fallback) : fallback;
}

/** Whom a Service's load balancer lets in. It is the same on all its ports. */
export function serviceFilter(service: Service, controller: ControllerId, settings: ServiceSettings): SourceFilter {
  const read = (name: AnnotationName) => annotationReadBy(controller, service, name);
  const inAnnotation = service.annotations.get(SOURCE_RANGES_ANNOTATION);
  const groups = read('security-groups');
  const prefixLists = read('security-group-prefix-lists');
  const extraGroups = groupsNamedBy(service, read('extra-security-groups'));
  const { decidedBy } = sourcesOf(controller, settings);
  const fields = {
    ranges: decidedBy === 'annotation' ? inAnnotation : service.sourceRanges,
    addressType: read('ip-address-type'),
  };

  if (groups && decidedBy === 'security-groups') {
    const ignored = replacedByGroups(groups, service.sourceRanges, inAnnotation, prefixLists);
    return {
      ...fields,
      groups,
      ignored,
      attached: { groups: [...groupsNamedBy(service, groups), ...extraGroups] },
      alternatives: [],
    };
  }

  const { ranges } = fields;
  const managed = (lists?: Field): AttachedGroups => ({
    managed: managedPeers(service, ranges, lists),
    groups: extraGroups,
  });
  const mayIgnoreLists =
    prefixLists && hasEntries(prefixLists) && supportOf(controller, 'security-group-prefix-lists')?.unconfirmed;
  const filter = unlessUnenforced(service, controller, {
    ...fields,
    prefixLists,
    ignored: outranked(inAnnotation, ranges),
    attached: managed(prefixLists),
    alternatives: mayIgnoreLists ? [{ attached: managed(), doubt: unconfirmed(controller, prefixLists) }] : [],
  });
  if (!groups || !hasEntries(groups)) return filter;

  // The groups are written and did not decide above, so it is unconfirmed whether this controller reads them.
  const ifRead = { attached: { groups: groupsNamedBy(service, groups) }, doubt: unconfirmed(controller, groups) };
  return { ...filter, alternatives: [...filter.alternatives, ifRead] };
}

function unconfirmed(controller: ControllerId, field: Field): Uncertainty {
  return { kind: 'unconfirmed-field', controller, field: fieldName(field) };
}

/** The filter, allowing for the ways in which its ranges and prefix lists go unenforced. */
function unlessUnenforced(service: Service, controller: ControllerId, filter: SourceFilter): SourceFilter {
  const { ranges, prefixLists, attached } = filter;
  const unenforced = whyNotEnforced(service, controller, ranges);
  if (unenforced && !coversIpv4(attached.managed ?? [])) {
    const written = defined([ranges, prefixLists]).filter(hasEntries);
    const withIgnored = {
      ...filter,
      ignored: [...filter.ignored, ...written.map((field) => ({ ...unenforced, field }))],
    };
    return unenforced.isSure
      ? { ...withIgnored, attached: NO_GROUPS, alternatives: [] }
      : perhapsUnfiltered(withIgnored, unenforced.cause);
  }
  const mayLoseLists = hasEntries(prefixLists) && !hasEntries(ranges) && isGroupDisabled(service, controller) !== false;
  return mayLoseLists
    ? perhapsUnfiltered({ ...filter, alternatives: [] }, { kind: 'prefix-lists-not-enforced' })
    : filter;
}

type NotEnforced = Omit<Extract<IgnoredSources, { cause: Uncertainty }>, 'field'>;

function whyNotEnforced(service: Service, controller: ControllerId, ranges: Field): NotEnforced | undefined {
  if (controller === 'auto-mode' && isAnnotation(ranges)) {
    return { kind: 'unconfirmed', cause: unconfirmed(controller, ranges), other: service.sourceRanges, isSure: false };
  }

  // A Network Load Balancer without a security group leaves the filtering to its targets, which must see the clients' addresses.
  const hasNoGroup = lacksGroup(service, controller);
  const attributes = serviceAnnotation(service, 'target-group-attributes');
  const seesClients = targetsSeeClients(service, controller);
  if (hasNoGroup === false || seesClients) return undefined;
  const cause = {
    kind: 'ranges-not-enforced',
    surelyNoGroup: hasNoGroup === true,
    surelyHidesClients: seesClients === false,
  } as const;
  return {
    kind: 'no-security-group',
    cause,
    other: attributes,
    isSure: cause.surelyNoGroup && cause.surelyHidesClients,
  };
}

/** Undefined if unknown: the cloud provider gives an NLB a group only where its own configuration says so. */
export function lacksGroup(service: Service, controller: ControllerId): boolean | undefined {
  return controller === 'cloud-provider-nlb' ? undefined : isGroupDisabled(service, controller);
}

/** Of a Network Load Balancer. Undefined if unknown. */
export function targetsSeeClients(service: Service, controller: ControllerId): boolean | undefined {
  const targetType = targetTypeOf(service, controller);
  const byDefault = targetType === undefined ? undefined : targetType === 'instance';
  const forAll = preservesClients(serviceAnnotation(service, 'target-group-attributes'), byDefault);
  if (!supportOf(controller, 'target-group-attributes.PORT') || service.ports.length === 0) return forAll;

  const byPort = service.ports.map(({ port }) =>
    preservesClients(service.annotations.get(portAttributesKey(nameOf(port.written))), forAll),
  );
  return byPort.every((each) => each === byPort[0]) ? byPort[0] : undefined;
}

function preservesClients(attributes: Text, inherited: boolean | undefined): boolean | undefined {
  const stated = attributeOf(attributes, ATTRIBUTES.preserveClientIp);
  if (stated) return GO_TRUE.includes(stated);
  return entriesIn(attributes).some(isUnresolved) ? undefined : inherited;
}

/** Undefined if unknown. */
function isGroupDisabled(service: Service, controller: ControllerId): boolean | undefined {
  const support = supportOf(controller, 'disable-nlb-sg');
  const text = support ? valueOr(serviceAnnotation(service, 'disable-nlb-sg'), 'false') : 'false';
  if (text !== undefined && !GO_TRUE.includes(text)) return false;
  return text === undefined || support?.unconfirmed ? undefined : true;
}
