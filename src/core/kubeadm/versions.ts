/** The first minor release of Kubernetes 1 that has each feature without a feature gate. */
export const SINCE = {
  authorizationConfigV1beta1: 30,
  kubeadmV1beta4: 31,
  narrowPkiMounts: 31,
  authorizationConfigV1: 32,
  anonymousConditions: 32,
  noApiServerCloudProvider: 33,
  authenticationConfigV1: 34,
  webhookCacheSwitches: 34,
  noKubeadmV1beta3: 37,
} as const;

export const OLDEST_SUPPORTED_MINOR = SINCE.authorizationConfigV1beta1;

export const KUBEADM_GROUP = 'kubeadm.k8s.io';
export const API_SERVER_CONFIG_GROUP = 'apiserver.config.k8s.io';

/** The minor number of a release such as `v1.34.3` or `1.35.0-rc.1`. A label such as `stable-1` has none. */
export function minorOf(version: unknown): number | undefined {
  const match =
    typeof version === 'string' &&
    /^v?1\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})(-[\da-z][\da-z.-]*)?(\+[\da-z][\da-z.-]*)?$/.exec(version);
  return match ? Number(match[1]) : undefined;
}
