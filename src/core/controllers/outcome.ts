import {
  annotationKey,
  AnnotationName,
  GO_FALSE,
  GO_TRUE,
  supportOf,
  SOURCE_RANGES_ANNOTATION,
  splitList,
} from './annotations';
import { CONTROLLER_IDS, ControllerId, CONTROLLERS, isCloudProvider } from './controllers';

/** Stands for a value that cannot be known from the input, such as one that is set at deployment. */
export const UNSETTLED = Symbol('unsettled');

export type Setting = string | typeof UNSETTLED;

/** The parts of a Service that decide its owner and its exposure, as the API server stores them: a null annotation is `''`. */
export interface ServiceSettings {
  readonly type?: Setting;
  readonly loadBalancerClass?: Setting;
  readonly annotations: Readonly<Record<string, Setting | undefined>>;
  readonly loadBalancerSourceRanges?: readonly Setting[] | typeof UNSETTLED;
}

/**
 * The controller that builds a Service's load balancer, or why there is none.
 *
 * - `none`: the Service asks for no load balancer.
 * - `nobody`: it asks for one, but no controller takes it.
 * - `other`: its `loadBalancerClass` belongs to a controller that is not AWS's.
 */
export type Owner = ControllerId | 'none' | 'nobody' | 'other' | 'unknown';

/**
 * Who builds the Service's load balancer.
 *
 * @param defaultingController the controller that writes its class into each new LoadBalancer Service
 * that has none, whatever
 * the annotations say: Auto Mode, or the Load Balancer Controller once its webhook is registered
 */
export function ownerOf(service: ServiceSettings, defaultingController?: ControllerId): Owner {
  const { type, loadBalancerClass } = service;
  if (type === UNSETTLED || loadBalancerClass === UNSETTLED) return 'unknown';
  if (loadBalancerClass !== undefined) {
    return CONTROLLER_IDS.find((id) => CONTROLLERS[id].loadBalancerClass === loadBalancerClass) ?? 'other';
  }
  const isLoadBalancer = type === 'LoadBalancer';
  if (isLoadBalancer && defaultingController) return defaultingController;

  // The Load Balancer Controller acts on its annotations even if the Service's type is not LoadBalancer.
  const balancerType = annotation(service, 'type');
  if (balancerType === UNSETTLED) return 'unknown';
  if (balancerType === 'nlb-ip') return 'load-balancer-controller';
  if (balancerType === 'external') {
    const targetType = annotation(service, 'nlb-target-type');
    if (targetType === UNSETTLED) return 'unknown';
    const hasNodePorts = isLoadBalancer || type === 'NodePort';
    if (targetType === 'ip' || (targetType === 'instance' && hasNodePorts)) return 'load-balancer-controller';
    return isLoadBalancer ? 'nobody' : 'none';
  }
  if (!isLoadBalancer) return 'none';
  return balancerType === 'nlb' ? 'cloud-provider-nlb' : 'cloud-provider-classic';
}

export interface SchemeOutcome {
  /** `rejected`: the controller reports an error and builds nothing. */
  readonly scheme: 'internal' | 'internet-facing' | 'rejected' | 'unknown';
  /**
   * The annotation that decides the scheme. Without one, the controller's default does,
   * and a command-line flag can make the Load Balancer Controller's default public.
   */
  readonly decidedBy?: 'scheme' | 'internal';
}

/** The scheme of a load balancer that the controller creates for the Service. */
export function schemeOf(controller: ControllerId, service: ServiceSettings): SchemeOutcome {
  const decidedBy = (['scheme', 'internal'] as const).find(
    (name) => supportOf(controller, name) && annotation(service, name) !== undefined,
  );
  if (!decidedBy) return { scheme: isCloudProvider(controller) ? 'internet-facing' : 'internal' };
  const value = annotation(service, decidedBy)!;
  return { scheme: value === UNSETTLED ? 'unknown' : schemeNamedBy(controller, decidedBy, value), decidedBy };
}

function schemeNamedBy(controller: ControllerId, name: AnnotationName, value: string): SchemeOutcome['scheme'] {
  if (name === 'scheme') {
    if (value === 'internal' || value === 'internet-facing') return value;
    return controller === 'auto-mode' ? 'unknown' : 'rejected';
  }
  if (isCloudProvider(controller)) return value === '' || value === 'false' ? 'internet-facing' : 'internal';
  if (GO_TRUE.includes(value)) return 'internal';
  return GO_FALSE.includes(value) ? 'internet-facing' : 'rejected';
}

export interface SourcesOutcome {
  /**
   * The setting that decides who may connect.
   *
   * - `default`: no ranges are given, which means everyone unless there are prefix lists.
   * - `security-groups`: the Service names its own groups, and the controller ignores any ranges.
   */
  readonly decidedBy: 'spec' | 'annotation' | 'default' | 'security-groups';
  /** As written, trimmed. */
  readonly ranges: readonly string[];
  readonly prefixLists: readonly string[];
  /** The user's own groups on the load balancer, whose rules admit sources too. */
  readonly securityGroups: readonly string[];
  /** False where an unsettled value or an unconfirmed annotation may make the sources other than these. */
  readonly exact: boolean;
}

/** Whom the controller lets through to the Service. */
export function sourcesOf(controller: ControllerId, service: ServiceSettings): SourcesOutcome {
  let exact = true;
  // Both helpers clear `exact` when they leave something out.
  const knownItems = (items: readonly Setting[]): string[] => {
    exact &&= !items.includes(UNSETTLED);
    return items.flatMap((item) => (item === UNSETTLED ? [] : item.trim()));
  };
  const annotationItems = (name: AnnotationName): readonly Setting[] => {
    const support = supportOf(controller, name);
    const items = support ? itemsOf(annotation(service, name)) : [];
    if (items.length === 0 || !support?.unconfirmed) return items;
    exact = false;
    return [];
  };

  const ownGroups = annotationItems('security-groups');
  const securityGroups = knownItems([...ownGroups, ...annotationItems('extra-security-groups')]);
  if (ownGroups.length > 0) return { decidedBy: 'security-groups', ranges: [], prefixLists: [], securityGroups, exact };

  const lists = annotationItems('security-group-prefix-lists');
  const prefixLists = knownItems(lists);
  const outcome = (decidedBy: SourcesOutcome['decidedBy'], items: readonly Setting[]): SourcesOutcome => {
    const ranges = knownItems(items);
    return { decidedBy, ranges, prefixLists, securityGroups, exact };
  };

  const inSpec = service.loadBalancerSourceRanges ?? [];
  if (inSpec === UNSETTLED) return outcome('spec', [UNSETTLED]);
  if (inSpec.length > 0) return outcome('spec', inSpec);

  const inAnnotation = itemsOf(service.annotations[SOURCE_RANGES_ANNOTATION]);
  if (inAnnotation.length > 0) {
    // Auto Mode's guide lists the annotation as both supported and unsupported.
    return outcome('annotation', controller === 'auto-mode' ? [...inAnnotation, UNSETTLED] : inAnnotation);
  }

  if (lists.length > 0) return outcome('default', []);

  const dualStack = supportOf(controller, 'ip-address-type') && annotation(service, 'ip-address-type') === 'dualstack';
  return outcome('default', dualStack ? ['0.0.0.0/0', '::/0'] : ['0.0.0.0/0']);
}

function annotation({ annotations }: ServiceSettings, name: AnnotationName): Setting | undefined {
  return annotations[annotationKey(name)];
}

function itemsOf(value: Setting | undefined): readonly Setting[] {
  return value === UNSETTLED ? [UNSETTLED] : splitList(value ?? '');
}
