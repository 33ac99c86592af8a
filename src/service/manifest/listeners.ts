import { Duration, Tokenization } from 'aws-cdk-lib';
import { AnnotationWriter } from './annotation-writer';
import { acknowledge } from './exposure';
import { isUdp } from './ports';
import {
  ATTRIBUTES,
  ControllerId,
  isCloudProvider,
  listenerAttributesKey,
  readersOf,
  supportOf,
} from '../../core/controllers';
import { Bounds } from '../../core/limits';
import { IDLE_TIMEOUT } from '../../core/load-balancing';
import { policyWeaknesses } from '../../core/tls';
import { TlsPolicy } from '../../load-balancer/tls-policy';
import { ServiceBackendProtocol } from '../choices';
import { ServicePort } from '../options';

const { TCP, TLS, HTTP, HTTPS } = ServiceBackendProtocol;

export function writeTls(writer: AnnotationWriter, ports: readonly ServicePort[]): void {
  const tlsPorts = ports.filter(({ tls }) => tls);
  if (tlsPorts.length === 0) return;
  const [first, ...others] = tlsPorts.map((port) => tlsOf(writer, port));
  const differing = others.find(
    ({ certificates, policy }) => certificates !== first.certificates || policy.name !== first.policy.name,
  );
  if (differing) {
    writer.refuse(
      'service-ports-differ',
      `Ports ${first.port} and ${differing.port} differ in certificates or policy, and a Service has one of each for all its ports.`,
      'Give them the same tls, or make two Services.',
    );
  }
  writer.set('tls', 'ssl-cert', first.certificates);
  // No spaces: the cloud provider does not trim them, and would serve a port that follows one in plaintext.
  writer.set('tls', 'ssl-ports', tlsPorts.map(({ port }) => port).join(','));
  writer.set('tls.policy', 'ssl-negotiation-policy', first.policy.name);
  acknowledge(writer, 'unknown-tls-policy', first.policy.reason);

  const weaknesses = first.policy.facts ? policyWeaknesses(first.policy.facts) : [];
  if (weaknesses.length > 0) {
    writer.warn({ code: 'service-weak-tls', message: `${first.policy.name} accepts ${weaknesses.join(', and ')}.` });
  }
}

function tlsOf(writer: AnnotationWriter, { port, tls }: ServicePort) {
  const arns = [tls!.certificate, ...(tls!.additionalCertificates ?? [])].map(
    (certificate) => certificate?.certificateArn,
  );
  if (arns.some((arn) => typeof arn !== 'string' || arn === '')) {
    writer.refuse(
      'certificate-required',
      `A certificate of port ${port} is missing or is not an ICertificate.`,
      'Wrap an ARN in Certificate.fromCertificateArn.',
    );
  }
  if (arns.length > 1 && isCloudProvider(writer.controllerId)) {
    writer.unsupported('additionalCertificates', ({ loadBalancerClass }) => Boolean(loadBalancerClass));
  }
  return {
    port,
    certificates: arns.join(','),
    policy: TlsPolicy._resolve(tls!.policy, writer.isClassic ? 'classic' : 'network', writer.where),
  };
}

/**
 * One annotation sets the backend protocol of all ports,
 * so this refuses any port that would not get the one it asked for.
 */
export function writeBackendProtocol(writer: AnnotationWriter, ports: readonly ServicePort[]): void {
  const deciding = ports.find(({ tls }) => tls) ?? ports[0];
  const written = deciding.backendProtocol ?? TCP;
  for (const { port, tls, backendProtocol = TCP } of ports) {
    if (!writer.isClassic && (backendProtocol === HTTP || backendProtocol === HTTPS)) {
      writer.unsupported(
        `backendProtocol ${backendProtocol.toUpperCase()}`,
        ({ balancer }) => balancer === 'classic',
        'Choose TCP or TLS',
      );
    }
    if (!tls && (backendProtocol === TLS || backendProtocol === HTTPS)) {
      writer.refuse(
        'service-option-ignored',
        `Port ${port} has no tls, so the load balancer cannot start TLS to the pods.`,
        "Add tls, or remove backendProtocol to pass the client's own TLS through.",
      );
    }
    // On a port without TLS, the annotation has an effect only if it is HTTP.
    const effective = tls || written === HTTP ? written : TCP;
    if (effective !== backendProtocol) {
      writer.refuse(
        'service-ports-differ',
        `Ports ${deciding.port} and ${port} need different backend protocols, and a Service has one for all its ports.`,
        'Give them the same backendProtocol, or make two Services.',
      );
    }
  }
  if (written !== TCP) writer.set('backendProtocol', 'backend-protocol', written);
}

export function writeIdleTimeout(
  writer: AnnotationWriter,
  ports: readonly ServicePort[],
  timeout: Duration | undefined,
): void {
  const option = 'idleTimeout';
  if (timeout === undefined) return;
  const bounds = new Map(
    readersOf('listener-attributes').map((id): [ControllerId, Bounds] => [id, IDLE_TIMEOUT.network]),
  );
  for (const id of readersOf('connection-idle-timeout')) {
    bounds.set(id, supportOf(id, 'connection-idle-timeout')!.bounds!);
  }
  if (writer.isClassic) {
    const seconds = writer.seconds(option, timeout, bounds.get(writer.controllerId)!, bounds);
    return writer.set(option, 'connection-idle-timeout', seconds);
  }

  if (!writer.reads('listener-attributes')) writer.unsupported(option, [...bounds.keys()]);
  const seconds = writer.seconds(option, timeout, IDLE_TIMEOUT.network, bounds);
  const fixedTimeoutPorts = ports.filter((port) => port.tls || isUdp(port));
  if (fixedTimeoutPorts.length === ports.length) {
    writer.unsupported(`${option} on TLS and UDP ports`, readersOf('connection-idle-timeout'));
  }
  for (const { port } of ports.filter((candidate) => !fixedTimeoutPorts.includes(candidate))) {
    writer.addAttribute(
      option,
      'listener-attributes',
      ATTRIBUTES.idleTimeout,
      Tokenization.stringifyNumber(seconds),
      listenerAttributesKey('TCP', port),
    );
  }
  if (fixedTimeoutPorts.length > 0) {
    writer.warn({
      code: 'service-idle-timeout-fixed',
      message: `${option} does not reach port ${fixedTimeoutPorts.map(({ port }) => port).join(', ')}: a Network Load Balancer fixes the timeout of TLS and UDP listeners.`,
    });
  }
}
