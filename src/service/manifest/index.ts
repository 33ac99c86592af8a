import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Draft } from './draft';
import { writeExposure } from './exposure';
import { writeExtraAnnotations } from './extra-annotations';
import { writeHealthCheck } from './health-check';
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
  readonly draft: Draft;
}

/** The Service that makes one controller do what the options say. */
export function renderService(
  where: string,
  controller: ControllerId,
  options: ServiceOptions,
  vpc?: ec2.IVpc | readonly string[],
): RenderedService {
  const draft = new Draft(where, controller);
  const identity = identityOf(draft, options);
  const selector = selectorOf(draft, options);
  const ports = portSpecs(draft, options.ports);
  for (const flag of ['crossZoneEnabled', 'proxyProtocol', 'preserveClientIp', 'dualStack'] as const) {
    if (typeof (options[flag] ?? false) !== 'boolean') {
      draft.refuse('service-invalid-value', `${flag} is ${quote(options[flag])}.`, 'Use true or false.');
    }
  }

  const access = writeExposure(draft, options, vpc);
  const externalTrafficPolicy = writeTargets(draft, options, access);
  writeTls(draft, options.ports);
  writeBackendProtocol(draft, options.ports);
  writeIdleTimeout(draft, options.ports, options.idleTimeout);
  writeHealthCheck(draft, options.healthCheck);
  writeCrossZone(draft, options.crossZoneEnabled);
  writeAccessLogs(draft, options);
  writeHostnames(draft, options, access.internetFacing);
  writeExtraAnnotations(draft, options, access.internetFacing);

  const { loadBalancerClass } = draft.controller;
  const object = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { ...identity, annotations: Object.fromEntries(draft.annotations) },
    spec: {
      type: 'LoadBalancer',
      ...(loadBalancerClass && { loadBalancerClass }),
      loadBalancerSourceRanges: access.ranges.map(({ text }) => text),
      externalTrafficPolicy,
      selector,
      ports,
    },
  };
  return { object, access, draft };
}

function identityOf({ where }: Draft, { name, namespace, labels = {} }: ServiceOptions): object {
  return {
    name: requireName(where, 'name', name, 'service'),
    ...(namespace !== undefined && { namespace: requireName(where, 'namespace', namespace, 'label') }),
    ...(Object.keys(labels).length > 0 && { labels: requireLabels(where, 'labels', labels) }),
  };
}

function selectorOf(draft: Draft, { selector }: ServiceOptions): Record<string, string> {
  if (Object.keys(selector ?? {}).length > 0) return requireLabels(draft.where, 'selector', selector);
  return draft.refuse(
    'service-invalid-value',
    'The selector is empty, so the Service would have no pods.',
    "Give their labels, as in { app: 'proxy' }.",
  );
}
