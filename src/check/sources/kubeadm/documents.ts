import { API_SERVER_CONFIG_GROUP, KUBEADM_GROUP } from '../../../core/kubeadm/versions';
import { apiGroupOf, Manifest } from '../manifest';

/** The API group of each kind that this source reads. */
const GROUPS = {
  ClusterConfiguration: KUBEADM_GROUP,
  InitConfiguration: KUBEADM_GROUP,
  JoinConfiguration: KUBEADM_GROUP,
  KubeletConfiguration: 'kubelet.config.k8s.io',
  KubeProxyConfiguration: 'kubeproxy.config.k8s.io',
  AuthenticationConfiguration: API_SERVER_CONFIG_GROUP,
  AuthorizationConfiguration: API_SERVER_CONFIG_GROUP,
};

type Kind = keyof typeof GROUPS;

export const KINDS = Object.keys(GROUPS) as Kind[];

/** Only files count: an API server takes none of these kinds from a deployment. */
export function documentsOf(manifests: readonly Manifest[], ...kinds: Kind[]): Manifest[] {
  return manifests.filter(
    (manifest) =>
      !manifest.subject.appliedBy &&
      kinds.some((kind) => manifest.kind === kind && apiGroupOf(manifest) === GROUPS[kind]),
  );
}

/** Undefined if there are several, since it is then unknown which goes with which. */
export function soleDocument(manifests: readonly Manifest[], kind: Kind): Manifest | undefined {
  const [only, second] = documentsOf(manifests, kind);
  return second ? undefined : only;
}
