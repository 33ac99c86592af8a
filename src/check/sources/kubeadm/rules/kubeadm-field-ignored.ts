import { KubeadmRule } from './rule';
import { Fault, fieldsOf, itemsOf } from '../../../../core/kubeadm/fault';
import { nearest } from '../../../../core/nearest';
import { quote } from '../../../../core/text';
import { without } from '../../../collections';
import { faultsIn } from '../../../kubeadm-violations';
import { FieldPath } from '../../../model/subject';

const CLUSTER_FIELDS = [
  'apiServer',
  'controllerManager',
  'scheduler',
  'etcd',
  'controlPlaneEndpoint',
  'kubernetesVersion',
  'certificatesDir',
  'networking',
];
const COMPONENT_FIELDS = ['extraArgs', 'extraVolumes', 'extraEnvs', 'certSANs'];
const VOLUME_FIELDS = ['name', 'hostPath', 'mountPath', 'readOnly', 'pathType'];

export const kubeadmFieldIgnored: KubeadmRule = {
  id: 'kubeadm-field-ignored',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'A field of a ClusterConfiguration is misspelt or misplaced, so kubeadm drops it.',
  explanation:
    '`kubeadm init` only warns of an unknown or wrongly cased field, and goes on without it. A misspelt `extraArgs` gives a ' +
    'working cluster that lacks the webhook or audit log that the file seems to set up. Only near misses of the fields that bear ' +
    'on access are reported, since newer releases add fields.',
  remedy: 'Correct the name, and run `kubeadm config validate` before `kubeadm init`.',
  *check({ cluster }) {
    if (!cluster) return;
    const { body } = cluster.manifest;
    yield* faultsIn(cluster.subject, [
      ...nearMisses(body, [], CLUSTER_FIELDS),
      ...COMPONENT_FIELDS.filter((field) => field in body).map(misplaced),
      ...Object.values(cluster.components).flatMap(({ fields, path }) => [
        ...nearMisses(fields, path, COMPONENT_FIELDS),
        ...itemsOf(fields.extraVolumes).flatMap((volume, index) =>
          nearMisses(fieldsOf(volume), [...path, 'extraVolumes', index], VOLUME_FIELDS),
        ),
      ]),
    ]);
  },
};

function misplaced(field: string): Fault {
  return {
    problem: `kubeadm knows no ${field} at the top level, and drops it with all that it holds.`,
    fix: 'Indent it under its component, such as apiServer.',
    path: [field],
  };
}

function nearMisses(fields: object, parent: FieldPath, known: readonly string[]): Fault[] {
  return without(Object.keys(fields), known).flatMap((field) => {
    const meant = nearest(field.slice(0, 60), known, 2);
    const path = [...parent, field];
    return meant
      ? {
          problem: `kubeadm knows no field ${quote(path.join('.'))}, and drops it with all that it holds.`,
          fix: `Write ${meant}.`,
          path,
        }
      : [];
  });
}
