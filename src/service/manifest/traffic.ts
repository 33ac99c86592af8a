import { AnnotationWriter } from './annotation-writer';
import { isUdp } from './ports';
import { ResolvedAccess } from '../../access/resolve';
import { ATTRIBUTES } from '../../core/controllers';
import { logPrefixProblem } from '../../core/load-balancing';
import { quote } from '../../core/text';
import { ServiceTargetType } from '../choices';
import { ServiceOptions } from '../options';

/** Writes how connections travel to the pods, and returns the `externalTrafficPolicy` that this needs. */
export function writeTargets(
  writer: AnnotationWriter,
  options: ServiceOptions,
  access: ResolvedAccess,
): 'Cluster' | 'Local' {
  const { targetType = writer.controller.targetTypes[0], proxyProtocol, preserveClientIp } = options;
  if (!Object.values<string>(ServiceTargetType).includes(targetType)) {
    writer.refuse(
      'service-invalid-value',
      `targetType is ${quote(targetType)}.`,
      'Use ServiceTargetType.IP or ServiceTargetType.INSTANCE.',
    );
  }
  if (!writer.controller.targetTypes.includes(targetType)) {
    writer.unsupported('targetType IP', ({ targetTypes }) => targetTypes.includes(targetType));
  }
  if (writer.reads('nlb-target-type')) writer.set('targetType', 'nlb-target-type', targetType);

  if (writer.isClassic) {
    if (proxyProtocol) writer.set('proxyProtocol', 'proxy-protocol', '*');
    if (preserveClientIp) {
      writer.unsupported('preserveClientIp', ({ balancer }) => balancer === 'nlb', 'Set proxyProtocol instead');
    }
    return 'Cluster';
  }
  if (proxyProtocol !== undefined) {
    writer.addAttribute('proxyProtocol', 'target-group-attributes', ATTRIBUTES.proxyProtocol, proxyProtocol);
  }
  if (preserveClientIp !== undefined) writeClientIpPreservation(writer, options, access, preserveClientIp);
  // With `Cluster`, the node that takes the connection replaces the client's address with its own (SNAT).
  return preserveClientIp && targetType === 'instance' ? 'Local' : 'Cluster';
}

function writeClientIpPreservation(
  writer: AnnotationWriter,
  { ports }: ServiceOptions,
  access: ResolvedAccess,
  preserve: boolean,
): void {
  if (!preserve && ports.some(isUdp)) {
    writer.refuse(
      'service-option-ignored',
      "preserveClientIp is false, but a load balancer always keeps the client's address over UDP.",
      'Remove it.',
    );
  }
  if (writer.controllerId === 'cloud-provider-nlb') {
    if (preserve) return;
    if (!access.wholeInternet) {
      writer.refuse(
        'service-ranges-unenforced',
        'preserveClientIp is false, but this load balancer has no security group: the nodes filter clients by their addresses.',
        'Remove it, or use ServiceController.LOAD_BALANCER_CONTROLLER.',
      );
    }
  }
  writer.addAttribute('preserveClientIp', 'target-group-attributes', ATTRIBUTES.preserveClientIp, preserve);
}

export function writeCrossZone(writer: AnnotationWriter, crossZoneEnabled: boolean | undefined): void {
  if (crossZoneEnabled === undefined) return;
  if (writer.reads('attributes')) {
    writer.addAttribute('crossZoneEnabled', 'attributes', ATTRIBUTES.crossZone, crossZoneEnabled);
  } else {
    writer.set('crossZoneEnabled', 'cross-zone-load-balancing-enabled', crossZoneEnabled);
  }
}

export function writeAccessLogs(writer: AnnotationWriter, { accessLogs, ports }: ServiceOptions): void {
  if (!accessLogs) return;
  const option = 'accessLogs';
  const { bucket, prefix = '' } = accessLogs;
  if (typeof bucket?.bucketName !== 'string') {
    writer.refuse('invalid-access-logs', 'accessLogs has no bucket.', 'Wrap a name in Bucket.fromBucketName.');
  }
  const problem = logPrefixProblem(prefix);
  if (problem) {
    writer.refuse(
      'invalid-access-logs',
      `The prefix of accessLogs is ${quote(prefix)}, but it ${problem}.`,
      'Change the prefix.',
    );
  }
  if (!writer.isClassic && !ports.some(({ tls }) => tls)) {
    writer.unsupported(`${option} without a TLS port`, ({ balancer }) => balancer === 'classic');
  }

  const settings = [
    [ATTRIBUTES.accessLogs, 'access-log-enabled', 'true'],
    [ATTRIBUTES.accessLogsBucket, 'access-log-s3-bucket-name', bucket.bucketName],
    [ATTRIBUTES.accessLogsPrefix, 'access-log-s3-bucket-prefix', prefix],
  ] as const;
  for (const [attribute, name, value] of settings) {
    if (value === '') continue;
    if (writer.reads('attributes')) writer.addAttribute(option, 'attributes', attribute, value);
    else writer.set(option, name, value);
  }
}
