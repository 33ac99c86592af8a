import { AnnotationWriter } from './annotation-writer';
import { PORTS } from '../../core/limits';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { numberWithin } from '../../private/numbers';
import { ServiceProtocol } from '../choices';
import { requireKnown, requireKnownName, requireName } from '../names';
import { ServicePort } from '../options';

/** An item of a Service's `spec.ports`. */
interface PortSpec {
  readonly name: string;
  readonly protocol: ServiceProtocol;
  readonly port: number;
  readonly targetPort: number | string;
}

export function isUdp({ protocol }: ServicePort): boolean {
  return protocol === ServiceProtocol.UDP;
}

export function portSpecs(writer: AnnotationWriter, ports: readonly ServicePort[]): PortSpec[] {
  if (!Array.isArray(ports) || ports.length === 0) {
    writer.refuse('service-invalid-value', 'The Service has no ports.', 'Give at least one, as in [{ port: 80 }].');
  }
  const specs = ports.map((port) => portSpec(writer, port));

  // A load balancer has one listener for each number, whatever the protocol.
  for (const field of ['port', 'name'] as const) {
    const repeated = specs.find((spec, index) => specs.findIndex((other) => other[field] === spec[field]) < index);
    if (repeated) {
      writer.refuse(
        'service-invalid-value',
        `Two ports have the ${field} ${quote(repeated[field])}.`,
        `Give each its own ${field}.`,
      );
    }
  }
  if (!writer.controller.mixesProtocols && new Set(specs.map(({ protocol }) => protocol)).size > 1) {
    writer.unsupported('A mix of TCP and UDP ports', ({ mixesProtocols }) => mixesProtocols, 'Make two Services');
  }
  return specs;
}

function portSpec(writer: AnnotationWriter, given: ServicePort): PortSpec {
  const { where } = writer;
  if (typeof given !== 'object') {
    writer.refuse(
      'service-invalid-value',
      `An item of ports is ${quote(given)}.`,
      'Give an object, as in { port: 80 }.',
    );
  }
  const port = requireWithin(where, 'port', requireKnown(where, 'port', given?.port), PORTS);
  const {
    protocol = ServiceProtocol.TCP,
    name = `${protocol}-${port}`.toLowerCase(),
    targetPort,
    targetPortName,
  } = given;
  if (!Object.values(ServiceProtocol).includes(protocol)) {
    writer.refuse(
      'service-invalid-value',
      `The protocol of port ${port} is ${quote(protocol)}.`,
      'Use ServiceProtocol.TCP or ServiceProtocol.UDP.',
    );
  }
  if (!writer.controller.protocols.includes(protocol)) {
    writer.unsupported(protocol, ({ protocols }) => protocols.includes(protocol));
  }
  if (isUdp(given) && (given.tls || given.backendProtocol)) {
    writer.refuse(
      'service-option-ignored',
      `Port ${port} is UDP, where tls and backendProtocol have no effect.`,
      'Remove them.',
    );
  }
  if (typeof targetPort === 'string') {
    writer.refuse(
      'service-invalid-value',
      `The targetPort of port ${port} is the string ${quote(targetPort)}.`,
      'Give a number; a name belongs in targetPortName.',
    );
  }
  if (targetPort !== undefined && targetPortName !== undefined) {
    writer.refuse('service-invalid-value', `Port ${port} has both targetPort and targetPortName.`, 'Keep one.');
  }
  return {
    name: requireKnownName(where, `The name of port ${port}`, name, 'label'),
    protocol,
    port,
    targetPort:
      targetPortName === undefined
        ? numberWithin(where, 'targetPort', targetPort ?? port, PORTS)
        : requireName(where, 'targetPortName', targetPortName, 'containerPort'),
  };
}
