// Workloads, ConfigMaps, releases and unknown objects that relay to the API server, or to a Service that limits its clients.
import { POD_TEMPLATES } from './pods';
import { isService } from './unjudged-exposure';
import { asText, contentOf } from './unread';
import { once } from '../../../core/once';
import { identityOf, nameOf } from '../../model/data';
import { NotRead, Verdict } from '../../model/inventory';
import { at } from '../cursor';
import { Manifest } from '../manifest';
import { mayRelay, namesApiServer, relayIn, REVIEW_RELAY, TUNNEL } from '../relays';

const LIMITS_CLIENTS = /source-?ranges: (?!0\.0\.0\.0\/0|$)|prefix-lists|scheme: internal|-internal: true/im;

/** `name.namespace` as a host, and `namespace/name:` as an ingress controller's table of ports has it. */
const SERVICE_HOST = /(?<![\w.-])([\w-]{1,63})\.([\w-]{1,63})(?=\.svc\b|:\d|["'\s/]|$)/g;
const PORT_TABLE_ENTRY = /\b\d{1,5}["']?: *["']?([\w-]{1,63})\/([\w-]{1,63}):/g;

export function mayHoldRelay(text: string): boolean {
  return mayRelay(text) || TUNNEL.test(text);
}

export class Relays {
  /** As `namespace/name`. */
  private readonly limitedServices = once(() => new Set(this.manifests.filter(limitsClients).map(serviceKey)));

  constructor(private readonly manifests: readonly Manifest[]) {}

  /** For an object that no adapter takes. */
  inObject({ subject, kind, body }: Manifest): NotRead | undefined {
    // A schema only describes its fields, and is long.
    if (kind === 'CustomResourceDefinition') return undefined;
    const content = contentOf(body);
    const text = asText(content);
    const isListed = (kind === 'ConfigMap' || POD_TEMPLATES.has(kind)) && namesApiServer(text);
    const verdict = this.inText(text, kind) ?? (isListed ? { kind: `${kind} that names the API server` } : undefined);
    return verdict && { subject, fingerprint: identityOf([subject.address, content]), ...verdict };
  }

  /** @param noun what holds the text */
  inText(text: string, noun: string): Verdict | undefined {
    const evidence = relayIn(text)?.evidence ?? this.toService(text);
    return evidence ? { cause: `This ${noun} is not judged, and it ${evidence}.`, fix: REVIEW_RELAY } : undefined;
  }

  private toService(text: string): string | undefined {
    if (this.limitedServices().size === 0) return undefined;
    // Any client names the Service that it calls, so only a tunnel's hosts count.
    const hosts = TUNNEL.test(text) ? [...text.matchAll(SERVICE_HOST)] : [];
    const named = [
      ...hosts.map(([, name, namespace]) => `${namespace}/${name}`),
      ...Array.from(text.matchAll(PORT_TABLE_ENTRY), ([, namespace, name]) => `${namespace}/${name}`),
    ];
    const service = named.find((key) => this.limitedServices().has(key));
    return service && `seems to pass connections on to the Service ${service}, past its load balancer`;
  }
}

function limitsClients(manifest: Manifest): boolean {
  const { body } = manifest;
  return isService(manifest) && at(body, 'spec', 'type') === 'LoadBalancer' && LIMITS_CLIENTS.test(asText(body));
}

function serviceKey({ body }: Manifest): string {
  return `${nameOf(at(body, 'metadata', 'namespace') ?? 'default')}/${nameOf(at(body, 'metadata', 'name'))}`;
}
