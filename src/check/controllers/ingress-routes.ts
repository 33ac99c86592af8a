// What an Ingress does with a request: its backends, and the actions that its annotations define.
import { ObjectIndex } from './object-index';
import { areAppliedTogether } from './placement';
import { INGRESS_ANNOTATION_PREFIX } from '../../core/controllers';
import { memoize } from '../collections';
import { nameOf } from '../model/data';
import { Ingress, IngressRoute, Service, Text } from '../model/kubernetes';
import { Field } from '../model/value';

/** Undefined if it is not set, or is no JSON. A reference inside a string is read as its name. */
export const jsonIn = memoize(({ written }: Field): unknown => {
  try {
    return JSON.parse(nameOf(written));
  } catch {
    return undefined;
  }
});

/** A nested member, by keys in any case, as Go reads JSON. */
export function jsonMember(json: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => {
    const entries = typeof parent === 'object' && parent !== null ? Object.entries(parent) : [];
    return entries.find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  }, json);
}

export function actionOf({ annotations }: Ingress, { backend }: IngressRoute): Text {
  return annotations.get(`${INGRESS_ANNOTATION_PREFIX}actions.${nameOf(backend.written)}`);
}

/** The Service that a route forwards to, if it is applied together with the Ingress. */
export function backendOf(ingress: Ingress, route: IngressRoute, index: ObjectIndex): Service | undefined {
  if (route.namesAction) return undefined;
  const service = index.named('Service', route.backend.written, ingress.namespace.written).meantBy(ingress);
  return service && areAppliedTogether(ingress, service) ? service : undefined;
}

const EVERY_PATH = ['/*', '*', '/'];

/** Whether an HTTP listener sends any request on. Before `ssl-redirect`, each host began with an action that redirects every path. */
export const forwardsOverHttp = memoize((ingress: Ingress): boolean => {
  const actionMember = (route: IngressRoute, ...keys: string[]) =>
    route.namesAction ? jsonMember(jsonIn(actionOf(ingress, route)), ...keys) : undefined;
  const redirects = ingress.routes.filter(
    (route) => EVERY_PATH.includes(route.path?.value ?? '') && actionMember(route, 'type') === 'redirect',
  );
  const redirected = new Set(redirects.map(({ host }) => nameOf(host.written ?? '')));
  return ingress.routes.some((route) => {
    const forwards = !route.namesAction || actionMember(route, 'type') === 'forward';
    return forwards && !redirected.has('') && !redirected.has(nameOf(route.host.written ?? ''));
  });
});
