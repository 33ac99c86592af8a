import { Draft } from './draft';
import { HOSTNAME_KEYS } from './hostnames';
import { isUdp } from './ports';
import {
  ANNOTATION_NAMES,
  ANNOTATION_PREFIX,
  annotationKey,
  AnnotationName,
  annotationNameOf,
  ATTRIBUTES,
  EXPOSURE_ANNOTATIONS,
  EXTERNAL_DNS_PREFIXES,
  listenerAttributesKey,
  readersOf,
  SOURCE_RANGES_ANNOTATION,
  splitAttributes,
} from '../../core/controllers';
import { nearest } from '../../core/nearest';
import { quote } from '../../core/text';
import { requireKnown, requireKnownName } from '../names';
import { ServiceOptions } from '../options';

/** The first match names the prop that owns an annotation of the table. */
const OWNED_NAMES: readonly [RegExp, string][] = [
  [/^type$/, 'controller'],
  [/^nlb-target-type$/, 'targetType'],
  [/^ip-address-type$/, 'dualStack'],
  [/^ssl-/, 'ports[].tls'],
  [/^backend-protocol$/, 'ports[].backendProtocol'],
  [/^connection-idle-timeout$/, 'idleTimeout'],
  [/^proxy-protocol/, 'proxyProtocol'],
  [/^cross-zone-/, 'crossZoneEnabled'],
  [/^access-log-(enabled|s3-)/, 'accessLogs'],
  [/^healthcheck-/, 'healthCheck'],
  [/^enable-tcp-udp-listener$/, 'ports'],
];

const OWNED_ATTRIBUTES = new Map<string, string>([
  [ATTRIBUTES.idleTimeout, 'idleTimeout'],
  [ATTRIBUTES.crossZone, 'crossZoneEnabled'],
  [ATTRIBUTES.accessLogs, 'accessLogs'],
  [ATTRIBUTES.accessLogsBucket, 'accessLogs'],
  [ATTRIBUTES.accessLogsPrefix, 'accessLogs'],
  [ATTRIBUTES.denyInternetGateway, 'access'],
  [ATTRIBUTES.preserveClientIp, 'preserveClientIp'],
  [ATTRIBUTES.proxyProtocol, 'proxyProtocol'],
]);

const MOST_TYPOS = 3;

/** Call this last: it merges into the lists that typed props have written. */
export function writeExtraAnnotations(draft: Draft, options: ServiceOptions, internetFacing: boolean): void {
  const extras = options.annotations ?? {};
  for (const [key, value] of Object.entries(extras)) {
    requireKnownName(draft.where, 'A key of annotations', key, 'key');
    if (typeof value !== 'string') {
      draft.refuse(
        'service-invalid-value',
        `The annotation ${key} is ${quote(value)}, which is not a string.`,
        'Put the value in quotes.',
      );
    }
    const name = annotationNameOf(key);
    const owner = ownerOf(key, name);
    if (owner) refuseOwned(draft, key, owner);

    if (!name) {
      writeUnlisted(draft, key, value, extras);
    } else if (name.endsWith('attributes')) {
      mergeAttributes(draft, options, name, key, value);
    } else {
      draft.set(`The annotation ${key}`, name, value);
      requireEffect(draft, options, name, internetFacing);
    }
  }
}

function ownerOf(key: string, name: AnnotationName | undefined): string | undefined {
  if (HOSTNAME_KEYS.includes(key)) return 'hostnames';
  if (key === SOURCE_RANGES_ANNOTATION || key === `${ANNOTATION_PREFIX}source-ranges`) return 'access';
  if (!name) return undefined;
  return (
    OWNED_NAMES.find(([pattern]) => pattern.test(name))?.[1] ??
    (EXPOSURE_ANNOTATIONS.includes(name) ? 'access' : undefined)
  );
}

function refuseOwned(draft: Draft, what: string, prop: string): never {
  const problem = prop === 'access' ? 'changes who can connect' : 'belongs to a typed prop';
  return draft.refuse(
    'service-annotation-owned',
    `The annotation ${what} ${problem}.`,
    `Remove it, and use the prop "${prop}".`,
  );
}

function writeUnlisted(draft: Draft, key: string, value: string, extras: Record<string, string>): void {
  const meant = nearest(key, [SOURCE_RANGES_ANNOTATION, ...ANNOTATION_NAMES.map(annotationKey)], MOST_TYPOS);
  if (meant || key.startsWith(annotationKey('listener-attributes'))) {
    const fix =
      meant && meant !== key
        ? `Did you mean ${meant}?`
        : `End it in the listener's protocol and port, as in ${listenerAttributesKey('TCP', 443)}.`;
    draft.refuse('service-option-ignored', `No controller reads the annotation ${key}.`, fix);
  }
  if (key.startsWith(ANNOTATION_PREFIX)) {
    draft.warn({
      code: 'service-option-unconfirmed',
      message: `No controller is known to read the annotation ${key}. Check its spelling.`,
    });
  }

  // A setting such as `ttl` must reach whichever release of external-dns reads the host names.
  const prefix = EXTERNAL_DNS_PREFIXES.find((candidate) => key.startsWith(candidate));
  const twins = prefix
    ? EXTERNAL_DNS_PREFIXES.map((other) => other + key.slice(prefix.length)).filter((twin) => !(twin in extras))
    : [];
  for (const written of [key, ...twins]) draft.annotations.set(written, value);
}

function mergeAttributes(
  draft: Draft,
  { ports }: ServiceOptions,
  name: AnnotationName,
  key: string,
  list: string,
): void {
  const option = `The annotation ${key}`;
  const listeners = ports.map((port) =>
    listenerAttributesKey(port.tls ? 'TLS' : isUdp(port) ? 'UDP' : 'TCP', port.port),
  );
  if (name === 'listener-attributes' && !listeners.includes(key)) {
    draft.refuse(
      'service-option-ignored',
      `${option} names no listener of this Service.`,
      `Use ${listeners.join(' or ')}.`,
    );
  }
  for (const [attribute, value] of splitAttributes(list)) {
    const owner = OWNED_ATTRIBUTES.get(requireKnown(draft.where, `An attribute in ${key}`, attribute).trim());
    if (owner) refuseOwned(draft, `${key}, with ${attribute},`, owner);
    if (!attribute || value === undefined) {
      draft.refuse(
        'service-invalid-value',
        `${option} holds ${quote(attribute)}.`,
        'Write key=value pairs with commas between them.',
      );
    }
    // Typed props own both of the attributes that the cloud provider takes.
    if (draft.id === 'cloud-provider-nlb') {
      draft.unsupported(
        `The attribute ${attribute}`,
        readersOf(name).filter((id) => id !== draft.id),
      );
    }
    draft.addAttribute(option, name, attribute, value, key);
  }
}

function requireEffect(
  draft: Draft,
  { ports, dualStack }: ServiceOptions,
  name: AnnotationName,
  internetFacing: boolean,
): void {
  const needs: Partial<Record<AnnotationName, [met: boolean | undefined, what: string]>> = {
    'eip-allocations': [internetFacing, 'an access from the internet'],
    'private-ipv4-addresses': [!internetFacing, 'a private access'],
    'ipv6-addresses': [dualStack, 'dualStack'],
    'alpn-policy': [ports.some(({ tls }) => tls), 'a port with tls'],
  };
  const [met, what] = needs[name] ?? [true];
  if (!met) {
    draft.refuse('service-option-ignored', `The annotation ${annotationKey(name)} needs ${what}.`, 'Remove it.');
  }
}
