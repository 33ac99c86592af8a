import { chainFaults } from '../../../core/kubeadm/chain';
import { Fault } from '../../../core/kubeadm/fault';
import { quote } from '../../../core/text';
import { Model } from '../../model';
import { AuthorizerChain, ChainLink, ComponentSettings, ClusterSettings, kubeadmModel } from '../../model/kubeadm';
import { Manifest, Unknown } from '../../read/inputs';
import { Violation } from '../rule';

export interface SoundChain extends AuthorizerChain {
  readonly authorizers: readonly ChainLink[];
  readonly types: readonly string[];
}

/** A webhook, with the types of the authorizers before and after it. */
export interface PlacedWebhook extends ChainLink {
  readonly chain: SoundChain;
  readonly title: string;
  readonly earlier: ReadonlySet<string>;
  readonly later: ReadonlySet<string>;
}

export function violationIn(subject: Manifest, { problem, fix, path = [] }: Fault): Violation {
  return { subject, message: problem, fix, location: subject.locate(...path) };
}

/** A fault in the document that holds the chain. An acknowledgement on the ClusterConfiguration covers it too. */
export function chainViolation({ subject, source, path }: AuthorizerChain, fault: Fault): Violation {
  return { ...violationIn(source, { path, ...fault }), related: subject === source ? [] : [subject] };
}

/** A fault whose path is a position among a component's arguments. */
export function argumentViolation(
  { manifest }: ClusterSettings,
  component: ComponentSettings,
  fault: Fault,
): Violation {
  const path = component.args[Number(fault.path?.[0])]?.path ?? component.path;
  return violationIn(manifest, { ...fault, problem: `${component.path.join('.')}: ${fault.problem}`, path });
}

export function* componentsIn({ inputs }: Model): Iterable<[ClusterSettings, ComponentSettings]> {
  for (const cluster of kubeadmModel(inputs).clusters) {
    for (const component of Object.values(cluster.components)) yield [cluster, component];
  }
}

/** The chains whose order is known and whose types the API server takes. Others have a finding of their own. */
export function* soundChains({ inputs }: Model): Iterable<SoundChain> {
  for (const chain of kubeadmModel(inputs).chains) {
    const { authorizers } = chain;
    if (authorizers instanceof Unknown) continue;
    const types = authorizers.map(({ type }) => type);
    if ([...chainFaults(types, 'file')].length === 0) yield { ...chain, authorizers, types };
  }
}

export function* webhooksIn(model: Model): Iterable<PlacedWebhook> {
  for (const chain of soundChains(model)) {
    const others = [...chain.types.entries()].filter(([, type]) => type !== 'Webhook');
    for (const [index, link] of chain.authorizers.entries()) {
      if (link.type !== 'Webhook') continue;
      const side = (sign: number): Set<string> =>
        new Set(others.filter(([other]) => Math.sign(other - index) === sign).map(([, type]) => type));
      yield {
        ...link,
        chain,
        title: link.name ? `Webhook ${quote(link.name)}` : 'The webhook',
        earlier: side(-1),
        later: side(1),
      };
    }
  }
}

/** Whether these authorizers include one that can allow any kind of request. */
export function canAllow(types: ReadonlySet<string>): boolean {
  return ['RBAC', 'ABAC', 'AlwaysAllow'].some((type) => types.has(type));
}
