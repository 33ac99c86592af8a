import { ClusterSetup } from './cluster';
import { Field, isSet, labelOf, statement } from './field';
import { either, Filter } from './filter';
import { comesWith, isDistant } from './objects';
import { ControllerId, CONTROLLERS, ServiceSettings } from '../../../core/controllers';
import { SchemeName, SCHEMES } from '../../../core/controllers/alb';
import { LoadBalancerType } from '../../../core/load-balancing';
import { Manifest } from '../../read/inputs';
import { Admission, EVERYBODY } from '../aws/admission';
import { predefinedTls } from '../aws/listener-tls';
import { EndpointTls } from '../endpoint';
import { isOpaque, Maybe, whyUnknown } from '../values';

export interface Scheme {
  /** Undefined if unknown. */
  readonly value?: SchemeName;
  /** Where it is set, or would be. */
  readonly field: Field;
  /** Why it is what it is, or is unknown, as a clause. */
  readonly cause: string;
  /** How to make it internal, as a clause. */
  readonly howToClose: string;
}

export interface Listener {
  readonly port: Maybe;
  /** As Elastic Load Balancing names it, with TLS for Classic's SSL. Undefined if unknown. */
  readonly protocol?: string;
  readonly filter: Filter;
  readonly tls?: EndpointTls;
  /** Where its security policy is named, or would be. */
  readonly policy?: Field;
}

/** The load balancer that a controller builds for a Service, an Ingress or a Gateway. */
export interface Balancer {
  readonly manifest: Manifest;
  readonly kind: 'service' | 'ingress' | 'gateway';
  /** Undefined if unknown, or if it is none of AWS's. */
  readonly controller?: ControllerId;
  /** The class that it names, or gets by default. */
  readonly className?: string;
  /** Set for a Service. */
  readonly settings?: ServiceSettings;
  readonly type: LoadBalancerType;
  readonly scheme: Scheme;
  readonly listeners: readonly Listener[];
  readonly targets: readonly string[];
  /** The class and the parameters that configure it. */
  readonly related: readonly Manifest[];
  /** Why none of its settings may hold, as a clause. Anyone may then be able to reach it. */
  readonly doubt?: string;
  /** Those whom an attribute lets come from the internet, whatever its scheme. */
  readonly ipv6Opening?: Admission;
  /** The group whose load balancer an Ingress shares. */
  readonly group?: Maybe;
  /** What else may bear on its sources, as a clause. */
  readonly caveat?: string;
}

export function titleOf(controller: ControllerId | undefined): string {
  return controller ? CONTROLLERS[controller].title : 'its controller';
}

/** Why a setting in another object may not hold for this one, as a clause. */
export function borrowingDoubt(manifest: Manifest, field: Field | undefined): string | undefined {
  if (!field || field.manifest === manifest) return undefined;
  const isSure =
    field.manifest.kind === 'Ingress'
      ? comesWith(manifest, field.manifest)
      : !isSet(field) || !isDistant(manifest, field.manifest);
  return isSure ? undefined : `it relies on ${labelOf(field, manifest)}, which may not be applied to the same cluster`;
}

/** The same filter, which may let everyone in if it rests on such a setting. */
export function unlessBorrowed(manifest: Manifest, filter: Filter): Filter {
  const deciding = filter.groups ? [filter.groups] : [filter.ranges, filter.prefixLists];
  const doubt = deciding.map((field) => borrowingDoubt(manifest, field)).find(Boolean);
  return doubt ? { ...filter, admission: either(filter.admission, EVERYBODY, doubt) } : filter;
}

/** The scheme of a load balancer that names none. */
export function defaultScheme(
  field: Field,
  controller: ControllerId | undefined,
  setup: ClusterSetup,
): Pick<Scheme, 'value' | 'cause'> {
  const unset = `${labelOf(field)} is not set`;
  if (controller === 'auto-mode') {
    return { cause: `${unset}, and the guide to ${titleOf(controller)} only implies that it is then internal` };
  }
  if (setup.defaultsToInternal) return { value: 'internal', cause: unset };
  return { cause: `${unset}, and a flag of ${titleOf(controller)} can make the default internet-facing` };
}

/** The scheme that a field names, which for an Ingress or a Gateway may be in another object. */
export function schemeIn(field: Field, subject: Manifest, controller: ControllerId, setup: ClusterSetup): Scheme {
  const common = { field, howToClose: `set ${labelOf(field, subject)} to internal` };
  if (!isSet(field)) return { ...common, ...defaultScheme(field, controller, setup) };
  const value = SCHEMES.find((scheme) => scheme === (field as Field).value);
  if (value) return { ...common, value, cause: statement(field, subject) };
  return {
    ...common,
    cause: isOpaque(field.value) ? whyUnknown(field.value) : `${statement(field, subject)}, which is no scheme`,
  };
}

/** The TLS of a listener whose policy is in `policy`, or would be. `place` is what the fix calls that. */
export function tlsOf(
  policy: Field,
  place: string,
  type: LoadBalancerType,
  controller: ControllerId,
  setup: ClusterSetup,
): EndpointTls {
  const howToSet = (name: string) => `Set ${place} to ${name}.`;
  if (policy.value === undefined && controller === 'auto-mode') {
    return {
      stated: false,
      loadBalancerType: type,
      howToSet,
      unknown: `${titleOf(controller)} does not document its default policy`,
    };
  }
  const fallback = controller === 'load-balancer-controller' ? setup.defaultTlsPolicy : undefined;
  return { ...predefinedTls(policy.value || fallback, type), howToSet };
}
