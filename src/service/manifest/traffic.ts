import { Draft } from './draft';
import { isUdp } from './ports';
import { ResolvedAccess } from '../../access/resolve';
import { ATTRIBUTES } from '../../core/controllers';
import { logPrefixProblem } from '../../core/load-balancing';
import { quote } from '../../core/text';
import { ServiceTargetType } from '../choices';
import { ServiceOptions } from '../options';

/** Writes how connections travel to the pods, and returns the `externalTrafficPolicy` that this needs. */
export function writeTargets(draft: Draft, options: ServiceOptions, access: ResolvedAccess): 'Cluster' | 'Local' {
  const { targetType = draft.controller.targetTypes[0], proxyProtocol, preserveClientIp } = options;
  if (!Object.values<string>(ServiceTargetType).includes(targetType)) {
    draft.refuse(
      'service-invalid-value',
      `targetType is ${quote(targetType)}.`,
      'Use ServiceTargetType.IP or ServiceTargetType.INSTANCE.',
    );
  }
  if (!draft.controller.targetTypes.includes(targetType)) {
    draft.unsupported('targetType IP', ({ targetTypes }) => targetTypes.includes(targetType));
  }
  if (draft.reads('nlb-target-type')) draft.set('targetType', 'nlb-target-type', targetType);

  if (draft.isClassic) {
    if (proxyProtocol) draft.set('proxyProtocol', 'proxy-protocol', '*');
    if (preserveClientIp) {
      draft.unsupported('preserveClientIp', ({ balancer }) => balancer === 'nlb', 'Set proxyProtocol instead');
    }
    return 'Cluster';
  }
  if (proxyProtocol !== undefined) {
    draft.addAttribute('proxyProtocol', 'target-group-attributes', ATTRIBUTES.proxyProtocol, proxyProtocol);
  }
  if (preserveClientIp !== undefined) writePreservation(draft, options, access, preserveClientIp);
  // Otherwise the node that takes the connection puts its own address in the client's place.
  return preserveClientIp && targetType === 'instance' ? 'Local' : 'Cluster';
}

function writePreservation(draft: Draft, { ports }: ServiceOptions, access: ResolvedAccess, preserve: boolean): void {
  if (!preserve && ports.some(isUdp)) {
    draft.refuse(
      'service-option-ignored',
      "preserveClientIp is false, but a load balancer always keeps the client's address over UDP.",
      'Remove it.',
    );
  }
  if (draft.id === 'cloud-provider-nlb') {
    if (preserve) return;
    if (!access.wholeInternet) {
      draft.refuse(
        'service-ranges-unenforced',
        'preserveClientIp is false, but this load balancer has no security group: the nodes filter clients by their addresses.',
        'Remove it, or use ServiceController.LOAD_BALANCER_CONTROLLER.',
      );
    }
  }
  draft.addAttribute('preserveClientIp', 'target-group-attributes', ATTRIBUTES.preserveClientIp, preserve);
}

export function writeCrossZone(draft: Draft, crossZoneEnabled: boolean | undefined): void {
  if (crossZoneEnabled === undefined) return;
  if (draft.reads('attributes')) {
    draft.addAttribute('crossZoneEnabled', 'attributes', ATTRIBUTES.crossZone, crossZoneEnabled);
  } else {
    draft.set('crossZoneEnabled', 'cross-zone-load-balancing-enabled', crossZoneEnabled);
  }
}

export function writeAccessLogs(draft: Draft, { accessLogs, ports }: ServiceOptions): void {
  if (!accessLogs) return;
  const option = 'accessLogs';
  const { bucket, prefix = '' } = accessLogs;
  if (typeof bucket?.bucketName !== 'string') {
    draft.refuse('invalid-access-logs', 'accessLogs has no bucket.', 'Wrap a name in Bucket.fromBucketName.');
  }
  const problem = logPrefixProblem(prefix);
  if (problem) {
    draft.refuse(
      'invalid-access-logs',
      `The prefix of accessLogs is ${quote(prefix)}, but it ${problem}.`,
      'Change the prefix.',
    );
  }
  if (!draft.isClassic && !ports.some(({ tls }) => tls)) {
    draft.unsupported(`${option} without a TLS port`, ({ balancer }) => balancer === 'classic');
  }

  const settings = [
    [ATTRIBUTES.accessLogs, 'access-log-enabled', 'true'],
    [ATTRIBUTES.accessLogsBucket, 'access-log-s3-bucket-name', bucket.bucketName],
    [ATTRIBUTES.accessLogsPrefix, 'access-log-s3-bucket-prefix', prefix],
  ] as const;
  for (const [attribute, name, value] of settings.filter(([, , given]) => given !== '')) {
    if (draft.reads('attributes')) draft.addAttribute(option, 'attributes', attribute, value);
    else draft.set(option, name, value);
  }
}
