import { accessEffects, lockOutEffects, SourceDifference, sourcesOnlyIn } from './access';
import { Effect } from './change';
import { allOf, Both, mapBoth, pairInOrder, without } from './pair';
import { reachOf } from './reach';
import { Owner } from './subjects';
import { TlsDifference, tlsEffect, tlsOnlyIn } from './tls';
import { Cidr } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Model } from '../model';
import { listenerEndpoint } from '../model/aws/endpoints';
import { transportsOf } from '../model/aws/load-balancers';
import { Endpoint } from '../model/endpoint';
import { at, identityOf, Maybe, numberOf } from '../model/values';

/** One endpoint on both sides. One side is absent if it is new or gone. */
export interface EndpointDiff extends Partial<Both<Endpoint>> {
  /** As it is in NEW, or in OLD if it is gone. */
  readonly endpoint: Endpoint;
  readonly status: 'added' | 'removed' | 'changed' | 'unchanged';
  readonly gained: SourceDifference & TlsDifference;
  readonly lost: SourceDifference & TlsDifference;
  readonly effects: readonly Effect[];
}

/** What a listener says that an `Endpoint` does not. */
interface Written {
  readonly port: Maybe;
  readonly policy: Maybe;
  readonly transports: readonly string[];
  readonly verifiesClients?: boolean;
}

function writtenOf(model: Model, endpoint: Endpoint): Written {
  const listener = model.aws.detailsOf(endpoint)?.listener;
  if (listener) {
    const policy = at(listener.fields, 'SslPolicy') ?? listener.resource.properties.Policies;
    const verifiesClients = at(listener.fields, 'MutualAuthentication', 'Mode') === 'verify';
    return { port: listener.port, policy, transports: transportsOf(listener.protocol), verifiesClients };
  }
  const listeners =
    model.kubernetes.detailsOf(endpoint)?.balancer.listeners.filter(({ port }) => numberOf(port) === endpoint.port) ??
    [];
  return {
    port: listeners.map(({ port }) => port ?? null),
    policy: listeners[0]?.policy?.value,
    transports: listeners.flatMap(({ protocol }) => transportsOf(protocol)),
  };
}

/** Compares the endpoints of one cluster, load balancer or object, port by port. */
export function compareEndpoints(
  models: Both<Model>,
  owners: Partial<Both<Owner>>,
  keep: readonly Cidr[],
): EndpointDiff[] {
  const { before, after } = mapBoth(models, (model, side) =>
    (owners[side]?.endpoints ?? []).map((endpoint) => ({ endpoint, ...writtenOf(model, endpoint) })),
  );
  const pairing = pairInOrder(before, after, ({ endpoint, port }) => String(endpoint.port ?? identityOf(port)));
  return allOf(pairing).map(({ before: old, after: now }) => {
    const endpoints = { before: old?.endpoint, after: now?.endpoint };
    const reach = mapBoth(models, (model, side) => reachOf(model, endpoints[side]));
    const tls = { before: old?.endpoint.tls, after: now?.endpoint.tls };
    const effects = [...lockOutEffects(reach, keep), ...accessEffects(endpoints, reach)];
    if (old && now) {
      const change = tlsEffect(tls, identityOf(old.policy) === identityOf(now.policy));
      effects.push(...(change ? [change] : []), ...transportEffects(old.transports, now.transports));
      if (old.verifiesClients && !now.verifiesClients) {
        effects.push({ kind: 'weaker-tls', message: 'Its template no longer has it verify client certificates.' });
      }
      if (!effects.some(({ kind }) => kind === 'wider')) {
        effects.push(...gainsByTransport(models, { before: old.endpoint, after: now.endpoint }));
      }
    }
    return {
      ...endpoints,
      effects,
      endpoint: (now ?? old)!.endpoint,
      status: !old ? 'added' : !now ? 'removed' : effects.length > 0 ? 'changed' : 'unchanged',
      gained: { ...sourcesOnlyIn(reach.after, reach.before), ...tlsOnlyIn(tls.after, tls.before) },
      lost: { ...sourcesOnlyIn(reach.before, reach.after), ...tlsOnlyIn(tls.before, tls.after) },
    };
  });
}

/** A listener for both TCP and UDP may admit a source for only one of them. */
function gainsByTransport(models: Both<Model>, endpoints: Both<Endpoint>): Effect[] {
  const { before, after } = mapBoth(models, ({ aws }, side) => {
    const { balancer, listener } = aws.detailsOf(endpoints[side]) ?? {};
    if (!balancer || !listener || transportsOf(listener.protocol).length < 2) return [];
    return ['TCP', 'UDP'].map((protocol) => ({
      protocol,
      ...listenerEndpoint(aws.catalog, balancer, { ...listener, protocol }).sources,
    }));
  });
  return before.length === 0
    ? []
    : after.flatMap(({ protocol, ...sources }, index): Effect[] => {
        const names = (side: Endpoint['sources']) => side.named.map(({ name }) => name);
        const gained = [
          ...sources.addresses.subtract(before[index].addresses).toStrings(),
          ...without(names(sources), names(before[index])),
        ];
        return gained.length > 0 ? [{ kind: 'wider', message: `Gains ${listSome(gained)} over ${protocol}.` }] : [];
      });
}

function transportEffects(before: readonly string[], after: readonly string[]): Effect[] {
  return [
    ...without(after, before).map((transport): Effect => ({
      kind: 'wider',
      message: `Now takes ${transport.toUpperCase()}.`,
    })),
    ...without(before, after).map((transport): Effect => ({
      kind: 'narrower',
      message: `No longer takes ${transport.toUpperCase()}.`,
    })),
  ];
}
