import { API_SERVER_PORT } from '../../../core/load-balancing';
import { isHttp, Target, TargetGroup, targetPortsOf } from '../../model/load-balancer';

/** The port on which a target group's targets run a Kubernetes API server. */
export interface ApiServer {
  readonly port: number;
  /** Set if only its health check suggests it. Other programs serve the same paths. */
  readonly isGuess?: boolean;
}

/** What `apiServerOf` does, for the pages of the rules that use it. */
export const HOW_API_SERVERS_ARE_KNOWN =
  `A target is taken for an API server on port ${API_SERVER_PORT}, and on port 443 if it has the tag of a kops ` +
  'control plane. On any other port, an HTTPS check of `/readyz` or `/livez` behind a TCP or TLS listener suggests one, which gives a warning at most.';

const KOPS_PORT = 443;
const KOPS_CONTROL_PLANE_TAG = /^k8s\.io\/role\/(control-plane|master)$/;
const PROBE_PATH = /^\/(readyz|livez)(\/?$|\?)/;

export function apiServerOf(group: TargetGroup): ApiServer | undefined {
  const { healthCheck, protocol, targets } = group;
  const ports = targetPortsOf(group);
  if (ports.includes(API_SERVER_PORT)) return { port: API_SERVER_PORT };
  if (ports.includes(KOPS_PORT) && targets.some(isKopsControlPlane)) return { port: KOPS_PORT };

  const isProbed = healthCheck?.protocol.value === 'HTTPS' && PROBE_PATH.test(healthCheck.path.value ?? '');
  if (!isProbed || isHttp(protocol.value)) return undefined;
  const port = ports.find((each) => !healthCheck.port || each === healthCheck.port.value);
  return port === undefined ? undefined : { port, isGuess: true };
}

function isKopsControlPlane({ host }: Target): boolean {
  return host?.tagKeys?.some((key) => KOPS_CONTROL_PLANE_TAG.test(key)) ?? false;
}
