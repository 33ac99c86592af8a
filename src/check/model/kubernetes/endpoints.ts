import { Balancer, Listener } from './balancer';
import { labelOf, nonTextAnnotationsOf } from './field';
import { admittedFrom, either, openingOf } from './filter';
import { AddressSet, isWholeInternet, PRIVATE_SPACE, tooWideFamily } from '../../../core/addresses';
import { ATTRIBUTES, ControllerId, ServiceSettings } from '../../../core/controllers';
import { SchemeName } from '../../../core/controllers/alb';
import { Manifest } from '../../read/inputs';
import { Admission, EVERYBODY, exactly, intersect, NOBODY, perhaps, unite } from '../aws/admission';
import { groupBy } from '../aws/catalog';
import { exposureOf } from '../aws/endpoints';
import { Endpoint } from '../endpoint';
import { identityOf, numberOf } from '../values';

/** An endpoint that a controller makes, with what decides whether a change to it takes effect. */
export interface KubernetesEndpoint extends Endpoint {
  /** Undefined if unknown, or if it is none of AWS's. */
  readonly controller?: ControllerId;
  readonly className?: string;
  /** Undefined if unknown. */
  readonly scheme?: SchemeName;
  /** False where a default decides. */
  readonly schemeIsStated: boolean;
  /** Of its listeners, such as TLS, or both TCP and UDP. */
  readonly protocols: readonly string[];
  /** Set for a Service. */
  readonly settings?: ServiceSettings;
  readonly balancer: Balancer;
}

const HOW_TO_SETTLE =
  'Check the manifest as it is applied, with its placeholders filled, a class and a scheme stated, and what it refers to in the same run.';

/** An older kubectl drops every annotation if one is not text, and whatever they restricted is then open. */
function lostAnnotations({ manifest, kind }: Balancer): string | undefined {
  const [field] = kind === 'gateway' ? [] : nonTextAnnotationsOf(manifest);
  return field && `${labelOf(field)} is not a string, so the object is refused or loses all its annotations`;
}

/** One for each port, though a port may take both TCP and UDP. */
export function endpointsOf(balancer: Balancer, accelerator: Manifest | undefined): KubernetesEndpoint[] {
  const lost = lostAnnotations(balancer);
  return [...groupBy(balancer.listeners, ({ port }) => identityOf(port)).values()].map((listeners) =>
    endpointOf(balancer, listeners, lost, accelerator),
  );
}

function endpointOf(
  balancer: Balancer,
  listeners: readonly Listener[],
  lost?: string,
  accelerator?: Manifest,
): KubernetesEndpoint {
  const { manifest, kind, controller, className, scheme, targets, related, doubt, caveat } = balancer;
  const admitted = (side: 'outer' | 'inner') => {
    const admission = unite(listeners.map(({ filter }) => admittedFrom(filter, side)));
    if (doubt) return perhaps(unite([admission, EVERYBODY]), doubt);
    return lost && listeners[0].filter.ranges.path[1] === 'annotations'
      ? either(admission, EVERYBODY, lost)
      : admission;
  };
  const schemeDoubt =
    doubt ?? (scheme.value === undefined ? scheme.cause : scheme.value === 'internal' ? lost : undefined);
  const outer = unite([
    scheme.value === 'internal' && !schemeDoubt ? NOBODY : perhaps(admitted('outer'), schemeDoubt),
    balancer.ipv6Opening ? intersect(admitted('outer'), balancer.ipv6Opening) : NOBODY,
    // Without client address preservation, the sources see only the accelerator.
    accelerator ? perhaps(EVERYBODY, `${accelerator.id} gives it public addresses`) : NOBODY,
  ]);
  const { sure, named, doubts } = unite([outer, fromInside(admitted('inner'))]);
  const exposure = exposureOf(outer);
  return {
    balancer,
    kind,
    controller,
    className,
    targets,
    related,
    exposure,
    subject: manifest,
    settings: balancer.settings,
    protocols: listeners.flatMap(({ protocol }) => protocol ?? []),
    port: numberOf(listeners[0].port),
    scheme: schemeDoubt ? undefined : scheme.value,
    schemeIsStated: scheme.field.value !== undefined,
    internetFacing: schemeDoubt ? undefined : scheme.value === 'internet-facing',
    sources: { addresses: sure, named: named.map((source) => ({ kind: source.kind, name: source.name })) },
    unknowns: [...new Set([...outer.doubts, ...doubts, ...(caveat ? [caveat] : [])])],
    tls: listeners.find(({ tls }) => tls)?.tls,
    conditional: manifest.appliedBy?.condition?.reason,
    opening: exposure === 'internet' ? opening(balancer, listeners) : undefined,
    howToSettle: HOW_TO_SETTLE,
  };
}

/** Networks that are joined to the VPC have private addresses, unless a range names others that one organization could have. */
function fromInside(admission: Admission): Admission {
  const named = admission.sure
    .toCidrs()
    .map((cidr) => AddressSet.of([cidr]))
    .filter((range) => !tooWideFamily(range));
  return intersect(admission, exactly(AddressSet.union([PRIVATE_SPACE, ...named])));
}

function opening({ manifest, scheme }: Balancer, listeners: readonly Listener[]): Endpoint['opening'] {
  const { filter } = listeners.find((listener) => isWholeInternet(listener.filter.admission.sure)) ?? listeners[0];
  const { cause, fix } = openingOf(filter, manifest);
  if (scheme.value !== 'internet-facing') {
    return {
      cause: `${ATTRIBUTES.denyInternetGateway} is false, and ${cause}.`,
      fix: `${fix}, or remove that attribute.`,
    };
  }
  return { cause: `It is internet-facing (${scheme.cause}), and ${cause}.`, fix: `${fix}, or ${scheme.howToClose}.` };
}
