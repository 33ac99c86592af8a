import { atField, isRefusalSure, Said, warningUnless } from './field-violation';
import {
  acceptsValue,
  AnnotationName,
  annotationNameOf,
  ATTRIBUTES,
  CLOUD_PROVIDER_TARGET_GROUP_ATTRIBUTES,
  ControllerId,
  GO_FALSE,
  GO_TRUE,
  isCloudProvider,
  Reading,
  readingOf,
  splitAttributes,
  splitList,
} from '../../../core/controllers';
import { ALB_ADDRESS_TYPES, IngressAnnotation, SCHEMES } from '../../../core/controllers/alb';
import { HEALTH_CHECK, IDLE_TIMEOUT, LOAD_BALANCER_NAMES, nameProblem } from '../../../core/load-balancing';
import { listSome, quote } from '../../../core/text';
import { findPolicy } from '../../../core/tls';
import { Balancer, titleOf } from '../../model/kubernetes/balancer';
import {
  annotationKeysOf,
  annotationOf,
  Field,
  fieldOf,
  isSet,
  labelOf,
  statement,
} from '../../model/kubernetes/field';
import { Ingress } from '../../model/kubernetes/ingress';
import { Service } from '../../model/kubernetes/service';
import { serviceAnnotation } from '../../model/kubernetes/service-owner';
import { isOpaque, textOf } from '../../model/values';
import { betterPolicyFix } from '../endpoint/tls-strength';
import { Rule, Violation } from '../rule';

export const invalidControllerSetting: Rule = {
  id: 'invalid-controller-setting',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'An annotation or a class parameter has a value that its controller, or AWS, refuses.',
  explanation:
    'The API server takes any text, so the manifest applies. The controller then reports an event and builds nothing, or leaves the ' +
    'load balancer as it was. The controllers differ: only the cloud provider takes `0.0.0.0/0` for `aws-load-balancer-internal`, or ' +
    '`*` for `ssl-ports`.\n\nIt is a warning for Auto Mode, whose source is closed, and where another controller may get the Service.',
  remedy: 'Use one of the values that the finding lists.',
  *check({ kubernetes }) {
    for (const service of kubernetes.services) yield* ofService(service);
    for (const ingress of kubernetes.ingresses) yield* ofIngress(ingress);
    for (const configuration of new Set(kubernetes.gateways.flatMap(({ configurations }) => configurations))) {
      yield* refused(fieldOf(configuration, 'spec', 'scheme'), { choices: SCHEMES }, true);
      yield* refused(fieldOf(configuration, 'spec', 'ipAddressType'), { choices: ALB_ADDRESS_TYPES }, true);
      yield* refused(
        fieldOf(configuration, 'spec', 'mergingMode'),
        { choices: ['prefer-gateway', 'prefer-gateway-class'] },
        true,
      );
    }
    for (const balancer of kubernetes.balancers) yield* foreignPolicies(balancer);
  },
};

function expectation({ bounds, choices = [] }: Reading): string {
  if (bounds) return `a whole number from ${bounds.min} to ${bounds.max}`;
  return choices.includes('True') ? '"true" or "false"' : choices.map(quote).join(' or ');
}

function* refused(field: Field, reading: Reading, isSure: boolean): Iterable<Violation> {
  const text = textOf(field.value);
  if (text === undefined || acceptsValue(reading, text)) return;
  yield atField(field, {
    message: `${statement(field)}, which its controller refuses.`,
    fix: `Set it to ${expectation(reading)}.`,
    severity: warningUnless(isSure),
  });
}

/** Whether a value that the controller does not know is passed over rather than refused, which `annotation-ignored` reports. */
export function isPassedOver({ manifest, controller, ports }: Service, name: AnnotationName): boolean {
  if (name === 'backend-protocol') {
    return controller !== 'cloud-provider-classic' || !ports.some(({ terminatesTls }) => terminatesTls);
  }
  return name === 'type' || (name === 'internal' && isSet(serviceAnnotation(manifest, 'scheme')));
}

function* ofService(service: Service): Iterable<Violation> {
  const { manifest, controller } = service;
  if (!controller) return;
  for (const key of annotationKeysOf(manifest)) {
    const name = annotationNameOf(key);
    const reading = name && readingOf(controller, name);
    const field = annotationOf(manifest, key);
    const text = textOf(field.value);
    if (!name || !reading || text === undefined || isPassedOver(service, name)) continue;
    // What the other controller refuses too is refused whichever gets the Service.
    const rivalReading = service.rival && readingOf(service.rival, name);
    const isSure =
      !reading.unconfirmed &&
      (isRefusalSure(service) || (rivalReading !== undefined && !acceptsValue(rivalReading, text)));
    yield* refused(field, reading, isSure);
    for (const { message, fix } of faultsIn(service, controller, name, text)) {
      yield atField(field, { message: `${labelOf(field)} ${message}`, fix, severity: warningUnless(isSure) });
    }
  }
}

/** What the table of values cannot say. Each message follows the annotation's key. */
function* faultsIn({ ports }: Service, controller: ControllerId, name: AnnotationName, text: string): Iterable<Said> {
  const title = titleOf(controller);
  if (name === 'name') yield* badName(text, 'network');
  if (name === 'ssl-cert' && isCloudProvider(controller) && text.includes(',')) {
    yield {
      message: `lists several certificates, and ${title} takes one.`,
      fix: 'Name one certificate that covers every host.',
    };
  }
  if (
    name === 'ssl-ports' &&
    !isCloudProvider(controller) &&
    ports.every(({ terminatesTls }) => terminatesTls !== undefined)
  ) {
    const names = new Set(ports.flatMap((port) => port.names));
    const fix = `Use a port's number or name (${listSome([...names].map(quote))}), or remove the annotation for TLS on every port.`;
    for (const entry of splitList(text).filter((each) => !names.has(each))) {
      yield { message: `names ${quote(entry)}, which is no port, and ${title} refuses that.`, fix };
    }
  }
  if (name.endsWith('attributes')) {
    yield* badAttributes(
      text,
      name === 'listener-attributes' ? { [ATTRIBUTES.idleTimeout]: { bounds: IDLE_TIMEOUT.network } } : {},
    );
    const unread = isCloudProvider(controller)
      ? splitAttributes(text).filter(([key]) => !CLOUD_PROVIDER_TARGET_GROUP_ATTRIBUTES.includes(key))
      : [];
    for (const [key] of unread) {
      yield {
        message: `has ${quote(key)}, which ${title} refuses.`,
        fix: `Keep to ${CLOUD_PROVIDER_TARGET_GROUP_ATTRIBUTES.join(' and ')}.`,
      };
    }
  }
}

function* badName(text: string, type: 'network' | 'application'): Iterable<Said> {
  const problem = text === '' ? undefined : nameProblem(text, type);
  if (problem) {
    yield {
      message: `is ${quote(text)}, but a name ${problem}.`,
      fix: 'Choose another name, or leave it to the controller.',
    };
  }
}

function* badAttributes(text: string, readings: Readonly<Record<string, Reading>>): Iterable<Said> {
  for (const [key, value] of splitAttributes(text)) {
    if (value === undefined) {
      yield { message: `has ${quote(key)} with no value.`, fix: 'Write key=value, with commas between the pairs.' };
    } else if (Object.hasOwn(readings, key) && !acceptsValue(readings[key], value)) {
      yield { message: `sets ${key} to ${quote(value)}.`, fix: `Use ${expectation(readings[key])}.` };
    }
  }
}

function ingressReadings(): [IngressAnnotation, Reading][] {
  const { interval, timeout, threshold, protocols } = HEALTH_CHECK.application;
  return [
    ['scheme', { choices: SCHEMES }],
    ['frontend-nlb-scheme', { choices: SCHEMES }],
    ['enable-frontend-nlb', { choices: [...GO_TRUE, ...GO_FALSE] }],
    ['ip-address-type', { choices: ALB_ADDRESS_TYPES }],
    ['target-type', { choices: ['instance', 'ip'] }],
    ['backend-protocol', { choices: protocols }],
    ['healthcheck-protocol', { choices: protocols }],
    ['healthcheck-interval-seconds', { bounds: interval }],
    ['healthcheck-timeout-seconds', { bounds: timeout }],
    ['healthy-threshold-count', { bounds: threshold }],
    ['unhealthy-threshold-count', { bounds: threshold }],
  ];
}

function* ofIngress({ setting, ports, ingressClass }: Ingress): Iterable<Violation> {
  const isSure = ingressClass.controller !== 'auto-mode' && !ingressClass.doubt;
  for (const [name, reading] of ingressReadings()) yield* refused(setting(name), reading, isSure);
  const [listed, named, attributes] = [
    setting('listen-ports'),
    setting('load-balancer-name'),
    setting('load-balancer-attributes'),
  ];
  const unreadable = {
    message: `is ${quote(textOf(listed.value))}, which is no list of listeners.`,
    fix: 'Write JSON such as \'[{"HTTP": 80}, {"HTTPS": 443}]\'.',
  };
  const faults: [Field, Iterable<Said>][] = [
    [listed, ports || isOpaque(listed.value) || typeof listed.value !== 'string' ? [] : [unreadable]],
    [named, badName(textOf(named.value) ?? '', 'application')],
    [
      attributes,
      badAttributes(textOf(attributes.value) ?? '', {
        'idle_timeout.timeout_seconds': { bounds: IDLE_TIMEOUT.application },
      }),
    ],
  ];
  for (const [field, all] of faults) {
    for (const { message, fix } of all) {
      yield atField(field, { message: `${labelOf(field)} ${message}`, fix, severity: warningUnless(isSure) });
    }
  }
}

function* foreignPolicies({ manifest, type, listeners, kind, className, doubt }: Balancer): Iterable<Violation> {
  for (const { policy, tls } of listeners) {
    if (!policy || !tls?.policy || tls.protocols || !findPolicy(tls.policy)) continue;
    // A webhook may turn the Classic Load Balancer of a Service without a class into one that takes the policy.
    const isSure =
      !doubt && !(kind === 'service' && !className && !manifest.appliedBy && findPolicy(tls.policy, 'network'));
    const message = `${statement(policy, manifest)}, which no ${LOAD_BALANCER_NAMES[type]} can use.`;
    yield atField(policy, { message, fix: betterPolicyFix(tls), severity: warningUnless(isSure) }, manifest);
  }
}
