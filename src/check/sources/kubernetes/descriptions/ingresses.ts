// An Ingress of any controller: what it routes, and what it asks of a client.
import { MODELLED } from './fields';
import { INGRESS_ANNOTATION_PREFIX, INGRESS_CLASS_ANNOTATION, splitList } from '../../../../core/controllers';
import { Description, Provision } from '../../../description';
import { Data, isMapping, listOf, Mapping, nameOf, textOf, unresolvedIn, Written } from '../../../model/data';
import { at } from '../../cursor';
import { FieldList, inOrder } from '../../field-list';
import { Manifest } from '../../manifest';

const NGINX_PREFIX = 'nginx.ingress.kubernetes.io/';

/** An annotation that keeps some clients out. */
interface Guard {
  readonly key: string;
  /** The annotations that say how it works. */
  readonly details: FieldList;
  /** Undefined if the value is not understood. It is then compared as text. */
  read(value: Data, annotations: Mapping): Omit<Provision, 'path' | 'details'>[] | undefined;
}

function guard(prefix: string, name: string, details: readonly string[], read: Guard['read']): Guard {
  const paths = [name, ...details].map((each) => `metadata.annotations.${prefix}${each}`);
  return { key: prefix + name, details: new FieldList(paths), read };
}

const restricts = (key: string, clause: string) => [{ effect: 'restricts' as const, key, clause }];

const webAcl = (name: string) =>
  guard(INGRESS_ANNOTATION_PREFIX, name, [], (value) =>
    value === 'none' || value === '' ? [] : restricts('web-acl', `has the web ACL ${nameOf(value)} (${name})`),
  );

const sourceRanges = (name: string) =>
  guard(NGINX_PREFIX, name, [], (value) => {
    const ranges = splitList(textOf(value) ?? '');
    if (ranges.length === 0) return undefined;
    return [{ effect: 'restricts', key: 'sources', clause: `limits its clients with ${name}`, ranges }];
  });

const GUARDS: readonly Guard[] = [
  guard(INGRESS_ANNOTATION_PREFIX, 'auth-type', ['auth-*'], (type, annotations) => {
    const strangers = annotations[`${INGRESS_ANNOTATION_PREFIX}auth-on-unauthenticated-request`] ?? 'authenticate';
    if (type === 'none' || strangers === 'allow') return [];
    const isKnown = (type === 'oidc' || type === 'cognito') && (strangers === 'authenticate' || strangers === 'deny');
    return isKnown ? restricts('sign-in', `requires sign-in (auth-type ${type})`) : undefined;
  }),
  guard(INGRESS_ANNOTATION_PREFIX, 'jwt-validation', [], () => restricts('jwt', 'requires a valid JWT')),
  guard(INGRESS_ANNOTATION_PREFIX, 'mutual-authentication', [], (listeners) => {
    const modes = listOf(listeners).map((each) => ({ mode: textOf(at(each, 'mode')), port: textOf(at(each, 'port')) }));
    if (!modes.every(({ mode }) => mode === 'verify' || mode === 'off')) return undefined;
    return modes
      .filter(({ mode }) => mode === 'verify')
      .map(({ port }) => ({
        effect: 'secures',
        key: `client-certificates ${port}`,
        clause: `verifies client certificates on port ${port} (mutual-authentication)`,
      }));
  }),
  ...['wafv2-acl-arn', 'wafv2-acl-name', 'waf-acl-id', 'web-acl-id'].map(webAcl),

  guard(NGINX_PREFIX, 'auth-type', ['auth-secret*', 'auth-realm'], (type) =>
    type === 'basic' || type === 'digest'
      ? restricts('password', `requires a password (auth-type ${type})`)
      : undefined,
  ),
  guard(NGINX_PREFIX, 'auth-url', ['auth-signin*', 'auth-response-headers'], (url) =>
    url === '' ? [] : restricts('external', 'requires sign-in (auth-url)'),
  ),
  guard(NGINX_PREFIX, 'auth-tls-secret', ['auth-tls-*'], (_, annotations) =>
    (annotations[`${NGINX_PREFIX}auth-tls-verify-client`] ?? 'on') === 'on'
      ? [{ effect: 'secures', key: 'client-certificates', clause: 'verifies client certificates (auth-tls-secret)' }]
      : undefined,
  ),
  ...['whitelist-source-range', 'allowlist-source-range'].map(sourceRanges),
];

const CLASS = new FieldList(['spec.ingressClassName', `metadata.annotations.${INGRESS_CLASS_ANNOTATION}`]);
const ROUTING = new FieldList(['spec.rules', 'spec.defaultBackend']);

export function describeIngress({ body }: Manifest, bearing: Mapping): Partial<Description> {
  const provisions: Provision[] = [];
  let fields = CLASS.omitFrom(bearing);

  const annotations = at(bearing, 'metadata', 'annotations');
  for (const { key, details, read } of isMapping(annotations) ? GUARDS : []) {
    const value = at(annotations, key);
    const found = value === undefined ? undefined : read(value, annotations as Mapping);
    if (!found) continue;
    const path = ['metadata', 'annotations', key];
    provisions.push(...found.map((each) => ({ ...each, path, details: each.ranges ? {} : details.pickFrom(fields) })));
    fields = details.omitFrom(fields);
  }

  const routes = routesOf(body.spec);
  if (routes) fields = ROUTING.omitFrom(fields);
  // The annotation is the older way to name a class, and holds where both are given.
  const ingressClassName = at(annotations, INGRESS_CLASS_ANNOTATION) ?? at(body.spec, 'ingressClassName');
  const rules = routes ? undefined : listOf(at(body.spec, 'rules')).map(withPathsInOrder);
  const rest = MODELLED.ingress.omitFrom(fields);
  return {
    provisions: [...provisions, ...(routes ?? [])],
    fields: {
      ...rest,
      spec: isMapping(body.spec) ? { ...(rest.spec as Mapping), ingressClassName, rules } : body.spec,
    },
    modelledFields: MODELLED.ingress.pickFrom(fields),
  };
}

/** Undefined unless each leads to a Service. An action may refuse requests, so that losing its path admits more. */
function routesOf(spec: Written): Provision[] | undefined {
  const routes = listOf(at(spec, 'rules')).flatMap((rule) =>
    listOf(at(rule, 'http', 'paths')).map((path) => ({
      requests: `${nameOf(at(rule, 'host') ?? '*')}${nameOf(at(path, 'path') ?? '/')}`,
      match: at(path, 'pathType') ?? 'ImplementationSpecific',
      backend: at(path, 'backend'),
    })),
  );
  const fallback = at(spec, 'defaultBackend');
  if (fallback) routes.push({ requests: 'all other requests', match: 'Prefix', backend: fallback });

  const provisions = routes.map(({ requests, match, backend }): Provision | undefined => {
    const service = at(backend, 'service', 'name') ?? at(backend, 'serviceName');
    const port = at(backend, 'service', 'port', 'number') ?? at(backend, 'service', 'port', 'name');
    const target = `${nameOf(service)}:${nameOf(port ?? at(backend, 'servicePort'))}`;
    if (!service || target.endsWith(':use-annotation') || unresolvedIn(match).length > 0) return undefined;
    const clause = `routes ${requests}${match === 'Prefix' ? '' : ` (${nameOf(match)})`} to the Service ${target}`;
    return { effect: 'admits', key: [requests, match, target], clause, path: ['spec', 'rules'] };
  });
  return provisions.every((each) => each !== undefined) ? provisions : undefined;
}

function withPathsInOrder(rule: Data): Data {
  return isMapping(rule) ? { ...rule, http: { paths: inOrder(at(rule, 'http', 'paths')) } } : rule;
}
