import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { AnnotationWriter } from './annotation-writer';
import { writeExposure } from './exposure';
import { writeExtraAnnotations } from './extra-annotations';
import { probeTrafficPort, writeHealthCheck } from './health-check';
import { writeHostnames } from './hostnames';
import { writeBackendProtocol, writeIdleTimeout, writeTls } from './listeners';
import { portSpecs } from './ports';
import { writeAccessLogs, writeCrossZone, writeTargets } from './traffic';
import { ResolvedAccess } from '../../access/resolve';
import { ControllerId } from '../../core/controllers';
import { quote } from '../../core/text';
import { requireLabels, requireName } from '../names';
import { ServiceOptions } from '../options';

export interface RenderedService {
  readonly object: Record<string, unknown>;
  readonly access: ResolvedAccess;
  readonly writer: AnnotationWriter;
}

/** The Service that makes one controller do what the options say. */
export function renderService(
  where: string,
  controller: ControllerId,
  options: ServiceOptions,
  vpc?: ec2.IVpc | readonly string[],
): RenderedService {
  const writer = new AnnotationWriter(where, controller);
  const identity = identityOf(writer, options);
  const selector = selectorOf(writer, options);
  const ports = portSpecs(writer, options.ports);
  for (const flag of ['crossZoneEnabled', 'proxyProtocol', 'preserveClientIp', 'dualStack'] as const) {
    if (typeof (options[flag] ?? false) !== 'boolean') {
      writer.refuse('service-invalid-value', `${flag} is ${quote(options[flag])}.`, 'Use true or false.');
    }
  }

  const access = writeExposure(writer, options, vpc);
  const externalTrafficPolicy = writeTargets(writer, options, access);
  writeTls(writer, options.ports);
  writeBackendProtocol(writer, options.ports);
  writeIdleTimeout(writer, options.ports, options.idleTimeout);
  writeHealthCheck(writer, options.healthCheck);
  writeCrossZone(writer, options.crossZoneEnabled);
  writeAccessLogs(writer, options);
  writeHostnames(writer, options, access.internetFacing);
  writeExtraAnnotations(writer, options, access.internetFacing);
  if (options.proxyProtocol && externalTrafficPolicy === 'Local') probeTrafficPort(writer, options.ports);

  const { loadBalancerClass } = writer.controller;
  const object = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { ...identity, annotations: Object.fromEntries(writer.annotations) },
    spec: {
      type: 'LoadBalancer',
      ...(loadBalancerClass && { loadBalancerClass }),
      loadBalancerSourceRanges: access.ranges.map(({ text }) => text),
      externalTrafficPolicy,
      selector,
      ports,
    },
  };
  return { object, access, writer };
}

function identityOf({ where }: AnnotationWriter, { name, namespace, labels = {} }: ServiceOptions): object {
  return {
    name: requireName(where, 'name', name, 'service'),
    ...(namespace !== undefined && { namespace: requireName(where, 'namespace', namespace, 'label') }),
    ...(Object.keys(labels).length > 0 && { labels: requireLabels(where, 'labels', labels) }),
  };
}

function selectorOf(writer: AnnotationWriter, { selector }: ServiceOptions): Record<string, string> {
  if (Object.keys(selector ?? {}).length > 0) return requireLabels(writer.where, 'selector', selector);
  return writer.refuse(
    'service-invalid-value',
    'The selector is empty, so the Service would have no pods.',
    "Give their labels, as in { app: 'proxy' }.",
  );
}
