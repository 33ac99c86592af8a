// What `diff` compares of kubeadm's files, beside the authorizers.
import { API_SERVER_CONFIG_GROUP, KUBEADM_GROUP } from '../../../core/kubeadm/versions';
import { Description } from '../../description';
import { Input } from '../input';
import { bearingKubeadmFields } from '../kubeadm-fields';
import { apiGroupOf } from '../manifest';
import { passedOverManifests } from '../passed-over';

const GROUPS = [KUBEADM_GROUP, API_SERVER_CONFIG_GROUP, 'kubelet.config.k8s.io'];

export function describeConfigurations(input: Input): Description[] {
  return [...input.clusterWork.manifests, ...passedOverManifests(input)]
    .filter((manifest) => GROUPS.includes(apiGroupOf(manifest)))
    .map(({ subject, kind, body }) => ({
      subject,
      isOnPath: true,
      fields: bearingKubeadmFields(body),
      // The chain of authorizers shows these, and the others do nothing until a flag or a node takes them.
      comesAndGoesQuietly: kind !== 'KubeletConfiguration',
    }));
}
