import { argumentViolation, violationIn } from './violations';
import { argumentFaults } from '../../../core/kubeadm/arguments';
import { Fault, isMapping } from '../../../core/kubeadm/fault';
import { KUBEADM_GROUP, OLDEST_SUPPORTED_MINOR, SINCE } from '../../../core/kubeadm/versions';
import { quote } from '../../../core/text';
import { ComponentSettings, ClusterSettings, kubeadmModel, stringOf } from '../../model/kubeadm';
import { Rule } from '../rule';

const V1BETA3 = `${KUBEADM_GROUP}/v1beta3`;
const V1BETA4 = `${KUBEADM_GROUP}/v1beta4`;

export const kubeadmConfigRejected: Rule = {
  id: 'kubeadm-config-rejected',
  group: 'kubeadm',
  severity: 'error',
  summary: 'kubeadm, or a component that it starts, would reject this ClusterConfiguration.',
  explanation:
    '`extraArgs` is a mapping in `v1beta3` and a list of `name` and `value` in `v1beta4`, and each value is text. A name ' +
    "written with dashes passes kubeadm's validation and reaches the component with four. `controlPlaneEndpoint` is a host and " +
    'port in lower case. kubeadm 1.37 no longer reads `v1beta3`. The API server has no `cloud-provider` from 1.33, and takes no ' +
    '`oidc-*` or `anonymous-auth` argument beside a file that covers the same.',
  remedy:
    'Correct the value that the finding names. This rule is no substitute for `kubeadm config validate`, which checks other fields.',
  *check({ inputs }) {
    for (const cluster of kubeadmModel(inputs).clusters) {
      for (const fault of clusterFaults(cluster)) yield violationIn(cluster.manifest, fault);
      for (const component of Object.values(cluster.components)) {
        for (const fault of shapeFaults(cluster.manifest.apiVersion, component)) {
          yield violationIn(cluster.manifest, fault);
        }
        for (const fault of argumentFaults(component.name, component.args, cluster.minor)) {
          yield argumentViolation(cluster, component, fault);
        }
      }
    }
  },
};

function* clusterFaults({
  manifest: { apiVersion, body },
  minor = 0,
  components,
  authenticationFile,
}: ClusterSettings): Iterable<Fault> {
  const version = apiVersion.slice(KUBEADM_GROUP.length + 1);
  const isRetired =
    apiVersion === V1BETA3
      ? minor >= SINCE.noKubeadmV1beta3
      : /^v1(alpha\d|beta[12])$/.test(version) && minor >= OLDEST_SUPPORTED_MINOR;
  if (isRetired) {
    yield {
      problem: `kubeadm 1.${minor} does not read ${version}.`,
      fix: 'Convert the file with "kubeadm config migrate" of an older release.',
      path: ['apiVersion'],
    };
  }
  // An IPv6 address may have capitals, and so may a placeholder that a script fills in.
  const endpoint = stringOf(body.controlPlaneEndpoint) ?? '';
  if (/^https?:\/\//.test(endpoint) || (/^[\da-z-]+\.[\da-z.-]+(:\d+)?$/i.test(endpoint) && /[A-Z]/.test(endpoint))) {
    yield {
      problem: `controlPlaneEndpoint is ${quote(endpoint)}.`,
      fix: 'Give host or host:port, in lower case and with no https://.',
      path: ['controlPlaneEndpoint'],
    };
  }
  const anonymousFlag = components.apiServer.args.find(({ name }) => name === 'anonymous-auth');
  if (anonymousFlag && authenticationFile?.body.anonymous) {
    yield {
      problem: 'The API server exits when anonymous-auth is given and its authentication-config also sets anonymous.',
      fix: 'Remove the argument.',
      path: anonymousFlag.path,
    };
  }
}

function* shapeFaults(
  apiVersion: string,
  { fields: { extraArgs }, args, path: parent }: ComponentSettings,
): Iterable<Fault> {
  const path = [...parent, 'extraArgs'];
  const field = path.join('.');
  if (extraArgs === undefined || extraArgs === null) return;
  if (apiVersion === V1BETA4 && !Array.isArray(extraArgs)) {
    yield {
      problem: `${field} is not a list, as v1beta4 requires.`,
      fix: 'Write each argument as "- name: NAME" with "value: VALUE".',
      path,
    };
  }
  if (apiVersion === V1BETA3 && !isMapping(extraArgs)) {
    yield {
      problem: `${field} is not a mapping, as v1beta3 requires.`,
      fix: 'Write each argument as "NAME: VALUE".',
      path,
    };
  }
  for (const argument of args.filter(({ value }) => value === undefined)) {
    yield {
      problem: `The value of ${quote(argument.name)} in ${field} is not text.`,
      fix: 'Put it in quotes.',
      path: argument.path,
    };
  }
}
