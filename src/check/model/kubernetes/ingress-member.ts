import { ClusterSetup, Context, setupOf } from './cluster';
import { annotationOf, Field, fieldOf, hasEntries, isSet, itemsIn, within } from './field';
import { classOf, IngressClass } from './ingress-class';
import { IngressAnnotation, ingressKey } from '../../../core/controllers/alb';
import { isWithin, PORTS } from '../../../core/limits';
import { Manifest } from '../../read/inputs';
import { textOf } from '../values';

/** The fields of IngressClassParams that override an annotation, in each spelling that the two controllers have had. */
const PARAMETERS: Partial<Record<IngressAnnotation, readonly string[]>> = {
  scheme: ['scheme'],
  'inbound-cidrs': ['inboundCIDRs'],
  'security-group-prefix-lists': ['prefixListsIDs', 'PrefixListsIDs'],
  'ip-address-type': ['ipAddressType'],
  'ssl-policy': ['sslPolicy'],
  'certificate-arn': ['certificateArn', 'certificateARNs'],
  'group.name': ['group.name'],
  'load-balancer-attributes': ['loadBalancerAttributes'],
};

/** An Ingress as it is by itself, before the others of its group have their say. */
export interface Member {
  readonly manifest: Manifest;
  readonly setup: ClusterSetup;
  readonly ingressClass: IngressClass;
  /** Protocols by port. Undefined if `listen-ports` cannot be read. */
  readonly ports?: ReadonlyMap<number, string>;
  /** The class's parameter if it has one, else the annotation. */
  setting(name: IngressAnnotation): Field;
}

export function ingressAnnotation(manifest: Manifest, name: IngressAnnotation): Field {
  return annotationOf(manifest, ingressKey(name));
}

export function readMember(context: Context, manifest: Manifest): Member | undefined {
  const setup = setupOf(context, manifest);
  const ingressClass = classOf(context, manifest, setup);
  if (!ingressClass) return undefined;
  const { parameters } = ingressClass;
  const setting = (name: IngressAnnotation) => {
    const overrides = parameters
      ? PARAMETERS[name]?.map((path) => fieldOf(parameters, 'spec', ...path.split('.')))
      : undefined;
    return overrides?.find(hasEntries) ?? ingressAnnotation(manifest, name);
  };
  const listed = setting('listen-ports');
  const hasCertificate = hasEntries(setting('certificate-arn')) || textOf(setting('create-acm-cert').value) === 'true';
  const usual = new Map([hasCertificate ? [443, 'HTTPS'] : [80, 'HTTP']]);
  return { manifest, setup, ingressClass, setting, ports: isSet(listed) ? parseListenPorts(listed) : usual };
}

function parseListenPorts({ value }: Field): Map<number, string> | undefined {
  let parsed: unknown;
  try {
    parsed = JSON.parse(textOf(value) ?? '');
  } catch {
    return undefined;
  }
  if (!Array.isArray(parsed) || parsed.length === 0 || parsed.some((item) => typeof item !== 'object')) {
    return undefined;
  }
  const pairs = parsed.flatMap((item) => Object.entries<number>(item ?? {}));
  const isValid = pairs.every(([protocol, port]) => ['HTTP', 'HTTPS'].includes(protocol) && isWithin(port, PORTS));
  return isValid ? new Map(pairs.map(([protocol, port]) => [port, protocol])) : undefined;
}

/** The names of the Services that an Ingress forwards to. */
export function backendsOf(manifest: Manifest): Field[] {
  const spec = fieldOf(manifest, 'spec');
  const paths = itemsIn(within(spec, 'rules')).flatMap((rule) => itemsIn(within(rule, 'http', 'paths')));
  return [within(spec, 'defaultBackend'), ...paths.map((path) => within(path, 'backend'))]
    .filter((backend) => within(backend, 'service', 'port', 'name').value !== 'use-annotation')
    .flatMap((backend) => [within(backend, 'service', 'name'), within(backend, 'serviceName')])
    .filter(isSet);
}
