// Ways into a cluster that need no load balancer: ports of the nodes, and annotations that another controller acts on.
import { annotationKeysOf } from './other-ingresses';
import { POD_TEMPLATES } from './pods';
import { asText, contentOf } from './unread';
import { listSome, quote } from '../../../core/text';
import { identityOf, isList, isMapping, nameOf, Written } from '../../model/data';
import { NotRead, Verdict } from '../../model/inventory';
import { at } from '../cursor';
import { apiGroupOf, Manifest } from '../manifest';

/** The domains of annotations that publish nothing, or that the rules read. A key without a domain is the user's own. */
const HARMLESS_DOMAIN =
  /^[^/]*$|(^|\.)(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com|cdk-kube-perimeter|helm\.sh|argoproj\.io|fluxcd\.io|prometheus\.io|datadoghq\.com|cert-manager\.io|linkerd\.io|istio\.io|konghq\.com|haproxy\.org|projectcontour\.io|google\.com|backstage\.io|stakater\.com|k14s\.io)\//;

/** Words by which an annotation asks for a way in, as `tailscale.com/expose` does. */
const ASKS_FOR_EXPOSURE = /expose|funnel|tunnel|ngrok|inlets|publish|\bpublic\b/i;

export function mayOpenNodes(text: string): boolean {
  return /\bhost(Network|Port)\b/.test(text);
}

/** Undefined for an object that opens nothing, or nothing but a load balancer. */
export function unreadExposure(manifest: Manifest): NotRead | undefined {
  const { subject, body } = manifest;
  const verdict = isService(manifest) ? ofService(manifest) : ofWorkload(manifest);
  return verdict && { subject, fingerprint: identityOf([subject.address, contentOf(body)]), ...verdict };
}

export function isService(manifest: Manifest): boolean {
  return manifest.kind === 'Service' && apiGroupOf(manifest) === '';
}

/** Whether a Service takes connections from outside its cluster. */
export function isPublished(service: Manifest): boolean {
  const type = at(service.body, 'spec', 'type');
  if (type === 'LoadBalancer' || type === 'NodePort') return true;
  return externalAddressesOf(service).length > 0 || exposingKeyOf(service) !== undefined;
}

export function itemsOf(list: Written): readonly Written[] {
  return isList(list) ? list : [];
}

function externalAddressesOf({ body }: Manifest): string[] {
  // A spec that is unknown as a whole already gives an unknown exposure.
  if (!isMapping(body.spec)) return [];
  return [at(body.spec, 'externalIPs') ?? []].flat().map(nameOf);
}

function foreignKeysOf(service: Manifest): string[] {
  return annotationKeysOf(service).filter((key) => !HARMLESS_DOMAIN.test(key));
}

function exposingKeyOf(service: Manifest): string | undefined {
  const isOn = (key: string) => asText(at(service.body, 'metadata', 'annotations', key)) !== 'false';
  return foreignKeysOf(service).find((key) => ASKS_FOR_EXPOSURE.test(key) && isOn(key));
}

function ofService(service: Manifest): Verdict | undefined {
  const exposing = exposingKeyOf(service);
  if (exposing) {
    return {
      cause: `The annotation ${quote(exposing)} asks another controller to publish it, and who can reach it there is not judged.`,
      fix: 'Review what that controller publishes, and then acknowledge this finding.',
    };
  }
  const addresses = externalAddressesOf(service);
  if (addresses.length > 0) {
    return {
      cause: `The nodes answer for it at ${listSome(addresses, 3)} (spec.externalIPs), where no source ranges apply. That is not judged.`,
      fix: "Review the nodes' security groups, and then acknowledge this finding.",
    };
  }

  const type = at(service.body, 'spec', 'type');
  if (type === 'LoadBalancer' || service.subject.declared) return undefined;
  if (type === 'NodePort') return { kind: 'NodePort Service' };
  const [key] = foreignKeysOf(service);
  return key === undefined ? undefined : { kind: `Service annotated for ${quote(key.split('/')[0])}` };
}

function ofWorkload({ kind, body }: Manifest): Verdict | undefined {
  const template = POD_TEMPLATES.get(kind);
  if (!template) return undefined;
  const pod = at(body, ...template, 'spec');
  if (at(pod, 'hostNetwork')) return { kind: `${kind} with hostNetwork` };
  const containers = [...itemsOf(at(pod, 'containers')), ...itemsOf(at(pod, 'initContainers'))];
  const ports = containers.flatMap((container) => itemsOf(at(container, 'ports')));
  return ports.some((port) => at(port, 'hostPort')) ? { kind: `${kind} with a hostPort` } : undefined;
}
