import { Duration, Tokenization } from 'aws-cdk-lib';
import { Draft } from './draft';
import { acknowledge } from './exposure';
import { isUdp } from './ports';
import {
  ATTRIBUTES,
  ControllerId,
  isCloudProvider,
  listenerAttributesKey,
  readersOf,
  readingOf,
} from '../../core/controllers';
import { Bounds } from '../../core/limits';
import { IDLE_TIMEOUT } from '../../core/load-balancing';
import { policyWeaknesses } from '../../core/tls';
import { TlsPolicy } from '../../load-balancer/tls-policy';
import { ServiceBackendProtocol } from '../choices';
import { ServicePort } from '../options';

const { TCP, TLS, HTTP, HTTPS } = ServiceBackendProtocol;

export function writeTls(draft: Draft, ports: readonly ServicePort[]): void {
  const secure = ports.filter(({ tls }) => tls);
  if (secure.length === 0) return;
  const [first, ...others] = secure.map((port) => tlsOf(draft, port));
  const odd = others.find(
    ({ certificates, policy }) => certificates !== first.certificates || policy.name !== first.policy.name,
  );
  if (odd) {
    draft.refuse(
      'service-ports-differ',
      `Ports ${first.port} and ${odd.port} differ in certificates or policy, and a Service has one of each for all its ports.`,
      'Give them the same tls, or make two Services.',
    );
  }
  draft.set('tls', 'ssl-cert', first.certificates);
  // The cloud provider does not trim spaces, and would leave the port after one in plaintext.
  draft.set('tls', 'ssl-ports', secure.map(({ port }) => port).join(','));
  draft.set('tls.policy', 'ssl-negotiation-policy', first.policy.name);
  acknowledge(draft, 'unknown-tls-policy', first.policy.reason);

  const weaknesses = first.policy.facts ? policyWeaknesses(first.policy.facts) : [];
  if (weaknesses.length > 0) {
    draft.warn({ code: 'service-weak-tls', message: `${first.policy.name} accepts ${weaknesses.join(', and ')}.` });
  }
}

function tlsOf(draft: Draft, { port, tls }: ServicePort) {
  const arns = [tls!.certificate, ...(tls!.additionalCertificates ?? [])].map(
    (certificate) => certificate?.certificateArn,
  );
  if (arns.some((arn) => typeof arn !== 'string' || arn === '')) {
    draft.refuse(
      'certificate-required',
      `A certificate of port ${port} is missing or is not an ICertificate.`,
      'Wrap an ARN in Certificate.fromCertificateArn.',
    );
  }
  if (arns.length > 1 && isCloudProvider(draft.id)) {
    draft.unsupported('additionalCertificates', ({ loadBalancerClass }) => Boolean(loadBalancerClass));
  }
  return {
    port,
    certificates: arns.join(','),
    policy: TlsPolicy._resolve(tls!.policy, draft.isClassic ? 'classic' : 'network', draft.where),
  };
}

/** One annotation serves all ports, so each port must get from it what it asked for. */
export function writeBackendProtocol(draft: Draft, ports: readonly ServicePort[]): void {
  const deciding = ports.find(({ tls }) => tls) ?? ports[0];
  const written = deciding.backendProtocol ?? TCP;
  for (const { port, tls, backendProtocol = TCP } of ports) {
    if (!draft.isClassic && (backendProtocol === HTTP || backendProtocol === HTTPS)) {
      draft.unsupported(
        `backendProtocol ${backendProtocol.toUpperCase()}`,
        ({ balancer }) => balancer === 'classic',
        'Choose TCP or TLS',
      );
    }
    if (!tls && (backendProtocol === TLS || backendProtocol === HTTPS)) {
      draft.refuse(
        'service-option-ignored',
        `Port ${port} has no tls, so the load balancer cannot start TLS to the pods.`,
        "Add tls, or remove backendProtocol to pass the client's own TLS through.",
      );
    }
    const effective = tls || written === HTTP ? written : TCP;
    if (effective !== backendProtocol) {
      draft.refuse(
        'service-ports-differ',
        `Ports ${deciding.port} and ${port} need different backend protocols, and a Service has one for all its ports.`,
        'Give them the same backendProtocol, or make two Services.',
      );
    }
  }
  if (written !== TCP) draft.set('backendProtocol', 'backend-protocol', written);
}

export function writeIdleTimeout(draft: Draft, ports: readonly ServicePort[], timeout: Duration | undefined): void {
  const option = 'idleTimeout';
  if (timeout === undefined) return;
  const bounds = new Map(
    readersOf('listener-attributes').map((id): [ControllerId, Bounds] => [id, IDLE_TIMEOUT.network]),
  );
  for (const id of readersOf('connection-idle-timeout')) {
    bounds.set(id, readingOf(id, 'connection-idle-timeout')!.bounds!);
  }
  if (draft.isClassic) {
    return draft.set(option, 'connection-idle-timeout', draft.seconds(option, timeout, bounds.get(draft.id)!, bounds));
  }

  if (!draft.reads('listener-attributes')) draft.unsupported(option, [...bounds.keys()]);
  const seconds = draft.seconds(option, timeout, IDLE_TIMEOUT.network, bounds);
  const fixed = ports.filter((port) => port.tls || isUdp(port));
  if (fixed.length === ports.length) {
    draft.unsupported(`${option} on TLS and UDP ports`, readersOf('connection-idle-timeout'));
  }
  for (const { port } of ports.filter((candidate) => !fixed.includes(candidate))) {
    draft.addAttribute(
      option,
      'listener-attributes',
      ATTRIBUTES.idleTimeout,
      Tokenization.stringifyNumber(seconds),
      listenerAttributesKey('TCP', port),
    );
  }
  if (fixed.length > 0) {
    draft.warn({
      code: 'service-idle-timeout-fixed',
      message: `${option} does not reach port ${fixed.map(({ port }) => port).join(', ')}: a Network Load Balancer fixes the timeout of TLS and UDP listeners.`,
    });
  }
}
