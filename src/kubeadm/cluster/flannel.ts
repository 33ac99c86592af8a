export const VXLAN_PORT = 8472;

const DAEMON_IMAGE = 'flannel:v0.27.4';
const PLUGIN_IMAGE = 'flannel-cni-plugin:v1.8.0-flannel1';
const NAME = 'kube-flannel';
const SETTINGS_FOLDER = '/etc/kube-flannel';

/** The objects that run Flannel, as one List. */
export function flannelManifest(podSubnet: string, repository = 'ghcr.io/flannel-io'): object {
  // The service accounts of kube-system skip an authorization webhook ahead of RBAC,
  // so Flannel starts even while that is down.
  const namespaced = { name: NAME, namespace: 'kube-system' };
  const rbac = 'rbac.authorization.k8s.io';
  const cni = {
    name: 'cbr0',
    cniVersion: '0.3.1',
    plugins: [
      { type: 'flannel', delegate: { hairpinMode: true, isDefaultGateway: true } },
      { type: 'portmap', capabilities: { portMappings: true } },
    ],
  };
  const network = { Network: podSubnet, Backend: { Type: 'vxlan', Port: VXLAN_PORT } };
  const permissions = { pods: ['get'], nodes: ['get', 'list', 'watch'], 'nodes/status': ['patch'] };
  return {
    apiVersion: 'v1',
    kind: 'List',
    items: [
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: namespaced },
      {
        apiVersion: `${rbac}/v1`,
        kind: 'ClusterRole',
        metadata: { name: NAME },
        rules: Object.entries(permissions).map(([resource, verbs]) => ({
          apiGroups: [''],
          resources: [resource],
          verbs,
        })),
      },
      {
        apiVersion: `${rbac}/v1`,
        kind: 'ClusterRoleBinding',
        metadata: { name: NAME },
        roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: NAME },
        subjects: [{ kind: 'ServiceAccount', ...namespaced }],
      },
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: namespaced,
        data: { 'cni.json': JSON.stringify(cni), 'net-conf.json': JSON.stringify(network) },
      },
      {
        apiVersion: 'apps/v1',
        kind: 'DaemonSet',
        metadata: namespaced,
        spec: {
          selector: { matchLabels: { app: NAME } },
          template: { metadata: { labels: { app: NAME } }, spec: podSpec(repository) },
        },
      },
    ],
  };
}

function podSpec(repository: string): object {
  const hostPaths = {
    plugins: { path: '/opt/cni/bin', type: 'DirectoryOrCreate' },
    networks: { path: '/etc/cni/net.d', type: 'DirectoryOrCreate' },
    lease: { path: '/run/flannel', type: 'DirectoryOrCreate' },
    lock: { path: '/run/xtables.lock', type: 'FileOrCreate' },
  };
  const mount = (name: keyof typeof hostPaths): object => ({ name, mountPath: hostPaths[name].path });
  const settings = { name: 'settings', mountPath: SETTINGS_FOLDER };
  const image = `${repository}/${DAEMON_IMAGE}`;
  return {
    serviceAccountName: NAME,
    hostNetwork: true,
    priorityClassName: 'system-node-critical',
    tolerations: [{ operator: 'Exists' }],
    initContainers: [
      {
        name: 'install-plugin',
        image: `${repository}/${PLUGIN_IMAGE}`,
        command: ['cp', '-f', '/flannel', `${hostPaths.plugins.path}/flannel`],
        volumeMounts: [mount('plugins')],
      },
      {
        name: 'install-network',
        image,
        command: ['cp', '-f', `${SETTINGS_FOLDER}/cni.json`, `${hostPaths.networks.path}/10-flannel.conflist`],
        volumeMounts: [mount('networks'), settings],
      },
    ],
    containers: [
      {
        name: 'flannel',
        image,
        command: ['/opt/bin/flanneld', '--ip-masq', '--kube-subnet-mgr'],
        env: [
          { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
          { name: 'POD_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } },
          { name: 'CONT_WHEN_CACHE_NOT_READY', value: 'false' },
        ],
        resources: { requests: { cpu: '100m', memory: '50Mi' } },
        securityContext: { capabilities: { add: ['NET_ADMIN', 'NET_RAW'] } },
        volumeMounts: [mount('lease'), mount('lock'), settings],
      },
    ],
    volumes: [
      ...Object.entries(hostPaths).map(([name, hostPath]) => ({ name, hostPath })),
      { name: settings.name, configMap: { name: NAME } },
    ],
  };
}
