import { violationIn } from './violations';
import { FieldPath, fieldsOf, itemsOf } from '../../../core/kubeadm/fault';
import { filesNamedBy, mountOf, NamedFile } from '../../../core/kubeadm/mounts';
import { quote } from '../../../core/text';
import { ComponentSettings, ClusterSettings, kubeadmModel, stringOf } from '../../model/kubeadm';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

export const fileNotMounted: Rule = {
  id: 'file-not-mounted',
  group: 'kubeadm',
  severity: 'error',
  summary: 'A control-plane component is told to open a file that its pod cannot see.',
  explanation:
    "kubeadm mounts its own certificates and the machine's trusted CAs, and nothing that an argument names. A component " +
    'that cannot read its file exits. A log outside every volume is written inside the container and lost with it, which is a ' +
    'warning; so is any such finding when the same file tells kubeadm to patch its manifests.',
  remedy:
    "Add the file or its folder to the component's `extraVolumes`, and put it on every control-plane machine. `KubeadmConfig` " +
    'adds these volumes by itself.',
  *check({ inputs }) {
    for (const cluster of kubeadmModel(inputs).clusters) {
      const { manifest, components, authorizationFile } = cluster;
      for (const component of Object.values(components)) {
        for (const argument of component.args) {
          for (const file of filesNamedBy(argument)) {
            yield* unmounted(cluster, component, file, manifest, argument.path);
          }
        }
      }
      for (const [index, authorizer] of itemsOf(authorizationFile?.body.authorizers).entries()) {
        const path = stringOf(fieldsOf(fieldsOf(fieldsOf(authorizer).webhook).connectionInfo).kubeConfigFile);
        const field = ['authorizers', index, 'webhook', 'connectionInfo', 'kubeConfigFile'];
        if (path) {
          yield* unmounted(
            cluster,
            components.apiServer,
            { path, namedBy: 'kubeConfigFile', isWritten: false },
            authorizationFile!,
            field,
          );
        }
      }
    }
  },
};

function* unmounted(
  cluster: ClusterSettings,
  component: ComponentSettings,
  file: NamedFile,
  source: Manifest,
  path: FieldPath,
): Iterable<Violation> {
  const mount = mountOf(file.path, component.mounts);
  if (mount && !(file.isWritten && mount.readOnly)) return;
  const owner = component.path.join('.');
  const addVolume =
    component.name === 'etcd'
      ? `Put it under ${quote(component.mounts[0].hostPath)}.`
      : `Add it or its folder to ${owner}.extraVolumes.`;
  const violation = violationIn(source, {
    problem: `${file.namedBy} names ${quote(file.path)}, which ${mount ? `${owner} can only read` : `no volume of ${owner} holds`}.`,
    fix: mount ? 'Put it in a volume with readOnly: false.' : addVolume,
    path,
  });
  // A placeholder may stand for any folder.
  const isTemplate = hasPlaceholder(file.path) || component.mounts.some(({ mountPath }) => hasPlaceholder(mountPath));
  const isSure = !cluster.isPatched && !isTemplate && !(file.isWritten && !mount);
  yield {
    ...violation,
    related: source === cluster.manifest ? [] : [cluster.manifest],
    severity: isSure ? undefined : 'warning',
  };
}

function hasPlaceholder(path: string): boolean {
  return /[${<]/.test(path);
}
