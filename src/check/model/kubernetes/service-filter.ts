import { titleOf } from './balancer';
import { annotationOf, entriesIn, Field, fieldOf, hasEntries, labelOf } from './field';
import {
  admittedByGroups,
  admittedByManagedGroup,
  admittedByPrefixLists,
  either,
  Filter,
  IgnoredSources,
  outranked,
  replacedByGroups,
} from './filter';
import { serviceAnnotation } from './service-owner';
import {
  AnnotationName,
  ATTRIBUTES,
  ControllerId,
  CONTROLLERS,
  GO_TRUE,
  readingOf,
  ServiceSettings,
  SOURCE_RANGES_ANNOTATION,
  sourcesOf,
  splitAttributes,
} from '../../../core/controllers';
import { Manifest } from '../../read/inputs';
import { EVERYBODY, IPV4, unite } from '../aws/admission';
import { Catalog } from '../aws/catalog';
import { Traffic } from '../aws/traffic';
import { isOpaque, textOf } from '../values';

export function targetTypeOf(manifest: Manifest, controller: ControllerId): string | undefined {
  if (controller === 'load-balancer-controller' && serviceAnnotation(manifest, 'type').value === 'nlb-ip') return 'ip';
  const [fallback] = CONTROLLERS[controller].targetTypes;
  return readingOf(controller, 'nlb-target-type')
    ? textOf(serviceAnnotation(manifest, 'nlb-target-type').value, fallback)
    : fallback;
}

/** The value of one key in an annotation that holds `key=value,...`. */
export function attributeIn(field: Field, key: string): string | undefined {
  return entriesIn(field)
    .flatMap((entry) => splitAttributes(textOf(entry) ?? ''))
    .find(([name]) => name === key)?.[1];
}

/** Whom the Service's load balancer lets in, for each of its ports. */
export function serviceFilter(
  catalog: Catalog,
  manifest: Manifest,
  controller: ControllerId,
  settings: ServiceSettings,
): (traffic: Traffic) => Filter {
  const read = (name: AnnotationName) => readingOf(controller, name) && serviceAnnotation(manifest, name);
  const [inSpec, inAnnotation] = [
    fieldOf(manifest, 'spec', 'loadBalancerSourceRanges'),
    annotationOf(manifest, SOURCE_RANGES_ANNOTATION),
  ];
  const [groups, extraGroups, lists] = [
    read('security-groups'),
    read('extra-security-groups'),
    read('security-group-prefix-lists'),
  ];
  const { decidedBy } = sourcesOf(controller, settings);
  const ranges = decidedBy === 'annotation' ? inAnnotation : inSpec;
  const common = { ranges, addressType: read('ip-address-type') };
  const extra = (traffic: Traffic) =>
    hasEntries(extraGroups) ? [admittedByGroups(catalog, extraGroups, traffic)] : [];

  if (groups && decidedBy === 'security-groups') {
    const ignored = replacedByGroups(groups, manifest, inSpec, inAnnotation, lists);
    return (traffic) => ({
      ...common,
      groups,
      ignored,
      admission: unite([admittedByGroups(catalog, groups, traffic), ...extra(traffic)]),
    });
  }

  const unconfirmed = (field: Field) => `it is not confirmed that ${titleOf(controller)} reads ${labelOf(field)}`;
  const ignored = outranked(inAnnotation, ranges, manifest);
  let admission = admittedByManagedGroup(catalog, ranges, lists);
  if (hasEntries(lists) && readingOf(controller, 'security-group-prefix-lists')?.unconfirmed) {
    admission = either(admission, admittedByManagedGroup(catalog, ranges), unconfirmed(lists));
  }
  const lapse =
    controller === 'auto-mode' && ranges === inAnnotation
      ? { because: unconfirmed(ranges), fix: `Move the ranges to ${labelOf(inSpec)}.`, isSure: false }
      : withoutGroup(manifest, controller);
  if (lapse && !admission.sure.contains(IPV4)) {
    admission = lapse.isSure ? EVERYBODY : either(admission, EVERYBODY, lapse.because);
    ignored.push(...[ranges, lists].filter(hasEntries).map((field) => ({ ...lapse, field })));
  } else if (hasEntries(lists) && !hasEntries(ranges) && isGroupDisabled(manifest, controller) !== false) {
    const because = 'the load balancer may have no security group to hold its prefix lists';
    admission = either(admittedByPrefixLists(catalog, lists), EVERYBODY, because);
  }

  return (traffic) => {
    const managed = unite([admission, ...extra(traffic)]);
    const isSettled = !hasEntries(groups);
    return {
      ...common,
      ignored,
      prefixLists: lists,
      admission: isSettled
        ? managed
        : either(managed, admittedByGroups(catalog, groups!, traffic), unconfirmed(groups!)),
    };
  };
}

/** Undefined if unknown. */
function isGroupDisabled(manifest: Manifest, controller: ControllerId): boolean | undefined {
  const reading = readingOf(controller, 'disable-nlb-sg');
  const text = reading ? textOf(serviceAnnotation(manifest, 'disable-nlb-sg').value, 'false') : 'false';
  if (text === undefined) return undefined;
  return GO_TRUE.includes(text) && (reading?.unconfirmed ? undefined : true);
}

/** A Network Load Balancer without a security group leaves the filtering to its targets, which must see the clients' addresses. */
function withoutGroup(manifest: Manifest, controller: ControllerId): Omit<IgnoredSources, 'field'> | undefined {
  // The cloud provider gives it a group only where its own configuration says so.
  const hasNoGroup = controller === 'cloud-provider-nlb' ? undefined : isGroupDisabled(manifest, controller);
  if (hasNoGroup === false) return undefined;
  const attributes = serviceAnnotation(manifest, 'target-group-attributes');
  const [stated, targetType] = [
    attributeIn(attributes, ATTRIBUTES.preserveClientIp),
    targetTypeOf(manifest, controller),
  ];
  const isOpen = stated === undefined && (entriesIn(attributes).some(isOpaque) || targetType === undefined);
  if (!isOpen && (stated === undefined ? targetType === 'instance' : GO_TRUE.includes(stated))) return undefined;
  const isSure = hasNoGroup === true && !isOpen;
  return {
    isSure,
    because: `the load balancer ${hasNoGroup ? 'has' : 'may have'} no security group, and its targets ${isOpen ? 'may' : 'do'} not see clients' addresses`,
    fix: `Set ${ATTRIBUTES.preserveClientIp}=true in ${labelOf(attributes)}, or give the load balancer a security group.`,
  };
}
