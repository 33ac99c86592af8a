import { filesNamedBy, mountOf, NamedFile } from '../../../core/kubeadm/mounts';
import { quote } from '../../../core/text';
import { Rule } from '../../analysis';
import { ControlPlaneComponent, KubeadmCluster } from '../../model/kubeadm';
import { Origin } from '../../model/value';
import { Violation } from '../../rule';
import { warningUnless } from '../../violations';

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
  *check({ authorizerChains }) {
    for (const { cluster, authorizers } of authorizerChains) {
      if (!cluster) continue;
      for (const component of Object.values(cluster.components)) {
        for (const argument of component.args) {
          for (const file of filesNamedBy(argument)) {
            yield* unmounted(cluster, component, file, { subject: cluster.subject, path: argument.path });
          }
        }
      }
      for (const { kubeconfig } of authorizers.value ?? []) {
        if (!kubeconfig?.value) continue;
        const file = { path: kubeconfig.value, namedBy: kubeconfig.origin.property, isWritten: false };
        yield* unmounted(cluster, cluster.components.apiServer, file, kubeconfig.origin);
      }
    }
  },
};

function* unmounted(
  cluster: KubeadmCluster,
  component: ControlPlaneComponent,
  file: NamedFile,
  { subject, path }: Pick<Origin, 'subject' | 'path'>,
): Iterable<Violation> {
  const mount = mountOf(file.path, component.mounts);
  if (mount && !(file.isWritten && mount.readOnly)) return;

  const owner = component.path.join('.');
  const addVolume =
    component.name === 'etcd'
      ? `Put it under ${quote(component.mounts[0].hostPath)}.`
      : `Add it or its folder to ${owner}.extraVolumes.`;
  const paths = [file.path, ...component.mounts.map(({ mountPath }) => mountPath)];
  const mayBeMounted = cluster.isPatched || paths.some(mayHavePlaceholder);
  // The component still starts, and writes the file inside its container.
  const isOnlyLost = file.isWritten && !mount;
  yield {
    subject,
    location: subject.locate(path),
    related: subject === cluster.subject ? [] : [cluster.subject],
    key: [owner, file.namedBy, file.path],
    message: `${file.namedBy} names ${quote(file.path)}, which ${mount ? `${owner} can only read` : `no volume of ${owner} holds`}.`,
    fix: mount ? 'Put it in a volume with readOnly: false.' : addVolume,
    severity: warningUnless(!mayBeMounted && !isOnlyLost),
  };
}

/** A placeholder may stand for any folder. */
function mayHavePlaceholder(path: string): boolean {
  return /[${<]/.test(path);
}
