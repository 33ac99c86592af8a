import { atField, capitalized, Said } from './field-violation';
import { isPassedOver } from './invalid-controller-setting';
import { isServiceAnnotation } from './spelling';
import {
  acceptsValue,
  annotationKey,
  AnnotationName,
  annotationNameOf,
  ATTRIBUTES,
  ControllerId,
  CONTROLLERS,
  GO_TRUE,
  isCloudProvider,
  listenerAttributesKey,
  readersOf,
  readingOf,
} from '../../../core/controllers';
import { INGRESS_GUARDS, ingressKey, isIngressAnnotation, NOT_IN_AUTO_MODE } from '../../../core/controllers/alb';
import { IDLE_TIMEOUT } from '../../../core/load-balancing';
import { listSome, quote } from '../../../core/text';
import { titleOf } from '../../model/kubernetes/balancer';
import { annotationKeysOf, annotationOf, Field, isSet, labelOf, statement } from '../../model/kubernetes/field';
import { Ingress } from '../../model/kubernetes/ingress';
import { ingressAnnotation } from '../../model/kubernetes/ingress-member';
import { Service } from '../../model/kubernetes/service';
import { attributeIn } from '../../model/kubernetes/service-filter';
import { identityOf, numberOf, textOf } from '../../model/values';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

export const annotationIgnored: Rule = {
  id: 'annotation-ignored',
  group: 'Silently ignored',
  severity: 'warning',
  summary: 'An annotation, or its value, means nothing to the controller that owns the object.',
  explanation:
    'Four controllers share one prefix, and each reads only some of its keys. `connection-idle-timeout` works on a Classic Load ' +
    "Balancer alone. A Network Load Balancer takes its idle timeout for each TCP listener, in a key that names the listener's protocol and " +
    "port; that of a TLS listener is fixed. A Gateway reads no annotations, and a class's parameters outrank those of an Ingress.\n\n" +
    'Where it is not confirmed that a controller reads an annotation, as for many under Auto Mode, the finding is a note.',
  remedy: 'Use the form that the owning controller reads, or name the class of the controller that you meant.',
  *check({ kubernetes }) {
    for (const service of kubernetes.services) yield* ofService(service);
    for (const ingress of kubernetes.ingresses) yield* ofIngress(ingress);
    for (const { manifest } of kubernetes.gateways) {
      yield* misplaced(
        manifest,
        (key) => isServiceAnnotation(key) || isIngressAnnotation(key),
        'Put the setting in a LoadBalancerConfiguration.',
      );
    }
  },
};

function* misplaced(manifest: Manifest, isMisplaced: (key: string) => boolean, fix: string): Iterable<Violation> {
  for (const field of annotationKeysOf(manifest)
    .filter(isMisplaced)
    .map((key) => annotationOf(manifest, key))) {
    yield atField(field, { message: `${labelOf(field)} means nothing on this kind of object.`, fix });
  }
}

function* ofService(service: Service): Iterable<Violation> {
  const { manifest, owner, controller } = service;
  yield* misplaced(
    manifest,
    (key) => INGRESS_GUARDS.some((name) => ingressKey(name) === key),
    'Move it to the Ingress, or use the annotation that a Service takes.',
  );
  const keys = annotationKeysOf(manifest).filter(isServiceAnnotation);
  if (owner === 'none' && keys.length > 0) {
    const message = `It gets no load balancer, so ${listSome(keys, 2)} ${keys.length > 1 ? 'have' : 'has'} no effect.`;
    yield atField(annotationOf(manifest, keys[0]), { message, fix: 'Set spec.type to LoadBalancer, or remove them.' });
  }
  for (const key of keys) {
    const [name, field] = [annotationNameOf(key), annotationOf(manifest, key)];
    const said = controller && name && whyIgnored(service, controller, name, field);
    if (said) yield atField(field, said);
  }
}

function whyIgnored(service: Service, controller: ControllerId, name: AnnotationName, field: Field): Said | undefined {
  const [title, label, reading, text] = [
    titleOf(controller),
    labelOf(field),
    readingOf(controller, name),
    textOf(field.value),
  ];
  if (name === 'type') return typeIgnored(controller, field);
  if (!reading) {
    if (agrees(service, name, text)) return undefined;
    return {
      message: `${capitalized(title)}, which owns the Service, does not read ${label}.`,
      fix: insteadOf(service, controller, name),
    };
  }
  const unmatched = name === 'listener-attributes' ? listenerIgnored(service, field) : undefined;
  if (unmatched) return unmatched;
  // Only `ssl` changes anything on a Network Load Balancer, and plain HTTP is carried as it is.
  if (
    name === 'backend-protocol' &&
    isPassedOver(service, name) &&
    text !== undefined &&
    text !== 'http' &&
    !acceptsValue(reading, text)
  ) {
    const isReportedElsewhere =
      service.ports.some(({ terminatesTls }) => terminatesTls) && /^(https|ssl|tls)$/i.test(text.trim());
    if (!isReportedElsewhere) {
      return {
        message: `${statement(field)}, which ${title} ignores.`,
        fix: `Use ${reading.choices?.map(quote).join(' or ')}, or remove it.`,
      };
    }
  }
  if (!reading.unconfirmed) return undefined;
  return {
    message: `It is not confirmed that ${title} reads ${label}.`,
    fix: 'Check the load balancer once it is deployed.',
    severity: 'note',
  };
}

/** Saying the same in both controllers' words is the safe way to write a Service that either may get. */
function agrees({ balancer }: Service, name: AnnotationName, text = ''): boolean {
  if (name === 'nlb-target-type') return text === 'instance';
  if (name === 'internal') return balancer?.scheme.value === (GO_TRUE.includes(text) ? 'internal' : 'internet-facing');
  return name === 'scheme' && balancer?.scheme.value === text;
}

function typeIgnored(controller: ControllerId, field: Field): Said | undefined {
  const text = textOf(field.value);
  const asksForClassic = /^(classic|clb|elb|)$/i.test(text ?? '?');
  if (
    text === undefined ||
    (controller === 'cloud-provider-classic' ? asksForClassic : ['nlb', 'nlb-ip', 'external'].includes(text))
  ) {
    return undefined;
  }
  const built = CONTROLLERS[controller].balancer === 'nlb' ? 'Network' : 'Classic';
  return {
    message: `${statement(field)}, which no controller knows, so it gets a ${built} Load Balancer.`,
    fix: isCloudProvider(controller)
      ? 'For a Network Load Balancer write nlb, in lower case, or set spec.loadBalancerClass; then create the Service anew.'
      : 'Remove it.',
  };
}

function insteadOf({ balancer }: Service, controller: ControllerId, name: AnnotationName): string {
  if (name === 'connection-idle-timeout' && !isCloudProvider(controller)) {
    const port = numberOf(balancer?.listeners.find(({ protocol }) => protocol === 'TCP')?.port);
    return port === undefined
      ? `Remove it: the idle timeout of a TLS listener is always ${IDLE_TIMEOUT.network.default} seconds.`
      : `For each TCP port, write ${listenerAttributesKey('TCP', port)}: ${ATTRIBUTES.idleTimeout}=SECONDS.`;
  }
  if (controller === 'auto-mode' && name === 'internal') return `Use ${annotationKey('scheme')}.`;
  if (controller === 'auto-mode' && /^(cross-zone|access-log)/.test(name)) {
    return `Set ${name.startsWith('cross-zone') ? ATTRIBUTES.crossZone : ATTRIBUTES.accessLogs} in ${annotationKey('attributes')}.`;
  }
  const readers = readersOf(name);
  const className = isCloudProvider(controller)
    ? readers
        .map((reader) => CONTROLLERS[reader].loadBalancerClass)
        .filter(Boolean)
        .at(-1)
    : undefined;
  return className
    ? `Remove it, or set spec.loadBalancerClass to ${className}.`
    : `Remove it: only ${readers.map(titleOf).join(' or ')} reads it.`;
}

function listenerIgnored({ balancer }: Service, field: Field): Said | undefined {
  const listeners = balancer?.listeners ?? [];
  if (listeners.some(({ protocol, port }) => protocol === undefined || numberOf(port) === undefined)) return undefined;
  const key = String(field.path[2]);
  const keys = listeners.map(({ protocol, port }) => listenerAttributesKey(protocol!, numberOf(port)!));
  const suffixes = listSome(keys.map((each) => each.slice(each.lastIndexOf('.') + 1)));
  // Other annotations merge a TCP and a UDP port into one listener, or turn it into QUIC.
  if (!keys.includes(key) && !/\.(TCP_|QUIC)[^.]*$/.test(key)) {
    return { message: `${labelOf(field)} matches no listener.`, fix: `End it in one of these: ${suffixes}.` };
  }
  if (key.includes('.TCP') || attributeIn(field, ATTRIBUTES.idleTimeout) === undefined) return undefined;
  return {
    message: `${labelOf(field)} sets an idle timeout, which only a TCP listener has.`,
    fix: `Remove ${ATTRIBUTES.idleTimeout}.`,
  };
}

function* ofIngress({ manifest, ingressClass, setting }: Ingress): Iterable<Violation> {
  yield* misplaced(manifest, isServiceAnnotation, 'Use the annotation that an Ingress takes.');
  for (const field of ingressClass.controller === 'auto-mode'
    ? NOT_IN_AUTO_MODE.map((name) => ingressAnnotation(manifest, name)).filter(isSet)
    : []) {
    yield atField(field, {
      message: `EKS Auto Mode does not read ${labelOf(field)}.`,
      fix: 'Remove it. Groups are set in IngressClassParams, and only WAF v2 is supported.',
    });
  }
  for (const name of ['scheme', 'ssl-policy', 'certificate-arn', 'ip-address-type', 'group.name'] as const) {
    const [field, winner] = [ingressAnnotation(manifest, name), setting(name)];
    if (
      !isSet(field) ||
      [identityOf(field.value), identityOf([field.value ?? null])].includes(identityOf(winner.value))
    ) {
      continue;
    }
    yield atField(field, {
      message: `${labelOf(field)} has no effect, since ${statement(winner, manifest)}.`,
      fix: 'Remove it, or use another class.',
    });
  }
}
