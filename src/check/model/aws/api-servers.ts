import { Backend, backendPorts, isHttp, Target } from './target-groups';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { at, isAbsent, listOf, numberOf, textOf } from '../values';

/** The port on which a back end's targets run a Kubernetes API server. */
export interface ApiServer {
  readonly port: number;
  /** Set where other programs give the same sign. */
  readonly isGuess?: boolean;
}

/** How the rules' pages put it. */
export const HOW_API_SERVERS_ARE_KNOWN =
  `A target is taken for an API server on port ${API_SERVER_PORT}, and on port 443 if it has the tag of a kops ` +
  'control plane. On any other port, an HTTPS check of `/readyz` or `/livez` behind a TCP or TLS listener suggests one, which gives a warning at most.';

const KOPS_PORT = 443;
const KOPS_CONTROL_PLANE_TAG = /^k8s\.io\/role\/(control-plane|master)$/;
const PROBE_PATH = /^\/(readyz|livez)(\/?$|\?)/;

export function apiServerOf(backend: Backend): ApiServer | undefined {
  const { health, protocol, targets } = backend;
  const ports = backendPorts(backend);
  if (ports.includes(API_SERVER_PORT)) return { port: API_SERVER_PORT };
  if (ports.includes(KOPS_PORT) && targets.some(isKopsControlPlane)) return { port: KOPS_PORT };
  if (isHttp(protocol) || health?.protocol !== 'HTTPS' || !PROBE_PATH.test(health.path ?? '')) return undefined;
  const port = ports.find((each) => isAbsent(health.port) || each === numberOf(health.port));
  return port === undefined ? undefined : { port, isGuess: true };
}

function isKopsControlPlane({ host }: Target): boolean {
  return listOf(host?.resource.properties.Tags).some((tag) =>
    KOPS_CONTROL_PLANE_TAG.test(textOf(at(tag, 'Key')) ?? ''),
  );
}
