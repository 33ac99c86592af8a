import { KUBEADM_METADATA_KEY } from '../../../../core/acknowledgement';
import { Description } from '../../../description';
import { isMapping, Written } from '../../../model/data';
import { bearingKubeadmFields } from '../../kubeadm-fields';
import { Resource } from '../template/resource';

/** A KubeadmCluster outlines its configuration on its state bucket. A template of an earlier release has no outline. */
export function describeKubeadmSettings(bucket: Resource): Partial<Description> {
  const outline = bucket.metadata(KUBEADM_METADATA_KEY, 'digests') as Written;
  if (!isMapping(outline)) return {};
  const entries = Object.entries(outline).map(([name, each]) => [
    name,
    isMapping(each) ? bearingKubeadmFields(each) : each,
  ]);
  // A document of harmless fields alone is no news.
  const bearing = entries.filter(([, each]) => Object.keys(each ?? {}).length > 0);
  return {
    isOnPath: true,
    comesAndGoesQuietly: true,
    parts: new Map([['configuration', { digests: Object.fromEntries(bearing) }]]),
    fieldName: ([first, ...rest]) => (first === 'digests' ? rest.join('.') : undefined),
  };
}
