import { createHash } from 'node:crypto';
import { Program } from './program';
import { CONFIG_FOLDER, HEALTH_PATH, LOOPBACK, ProxySettings } from './settings';
import { NAMESPACE } from '../../core/errors';
import { toYaml } from '../../core/yaml';
import { withTokensAs } from '../../private/tokens';

export const SERVICE_NAME = 'kube-api-proxy';

const NOBODY = 65534;

/**
 * Whether a port may be one that only root can bind.
 * CDK encodes a number token as a negative number, so a token counts too.
 */
function needsLowPort({ port, healthPort }: ProxySettings): boolean {
  return Math.min(port, healthPort) < 1024;
}

export function hostServiceFiles(
  settings: ProxySettings,
  program: Program,
  executable = `/usr/sbin/${settings.engine}`,
): Record<string, string> {
  const unit = [
    '[Unit]',
    'Description=Kubernetes API proxy on loopback',
    'After=network.target',
    'Before=kubelet.service',
    'StartLimitIntervalSec=0',
    '',
    '[Service]',
    `ExecStart=${[executable, ...program.args].join(' ')}`,
    'Restart=always',
    'RestartSec=1',
    'DynamicUser=yes',
    'PrivateTmp=yes',
    ...(needsLowPort(settings) ? ['AmbientCapabilities=CAP_NET_BIND_SERVICE'] : []),
    'LimitNOFILE=16384',
    'OOMScoreAdjust=-999',
    '',
    '[Install]',
    'WantedBy=multi-user.target',
    '',
  ];
  return { [`/etc/systemd/system/${SERVICE_NAME}.service`]: unit.join('\n') };
}

export function staticPodFiles(
  settings: ProxySettings,
  program: Program,
  image = program.image,
): Record<string, string> {
  // Without a host, the kubelet would probe the node's address, where nothing listens.
  const probe = { httpGet: { host: LOOPBACK, port: settings.healthPort, path: HEALTH_PATH }, timeoutSeconds: 5 };
  // Tokens are numbered anew in each synthesis, which must not restart the pod.
  const checksum = createHash('sha256')
    .update(withTokensAs(program.configText(settings), 'token'))
    .digest('hex');
  // A container that is not root gets no capabilities, whatever is added, so a low port needs root.
  const privileges = needsLowPort(settings)
    ? { runAsUser: 0, capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE', 'CHOWN', 'SETGID', 'SETUID'] } }
    : { runAsUser: NOBODY, runAsGroup: NOBODY, runAsNonRoot: true, capabilities: { drop: ['ALL'] } };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: SERVICE_NAME,
      namespace: 'kube-system',
      labels: { 'app.kubernetes.io/name': SERVICE_NAME },
      annotations: { [`${NAMESPACE}/config-checksum`]: checksum },
    },
    spec: {
      hostNetwork: true,
      // `Default` is the machine's DNS. The cluster's DNS needs the API, which this proxy provides.
      dnsPolicy: 'Default',
      priorityClassName: 'system-node-critical',
      priority: 2000001000,
      containers: [
        {
          name: settings.engine,
          image,
          command: [settings.engine, ...program.args],
          resources: { requests: { cpu: '25m', memory: '32Mi' } },
          livenessProbe: probe,
          readinessProbe: probe,
          securityContext: {
            ...privileges,
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            seccompProfile: { type: 'RuntimeDefault' },
          },
          volumeMounts: [
            { name: 'config', mountPath: CONFIG_FOLDER, readOnly: true },
            { name: 'tmp', mountPath: '/tmp' },
          ],
        },
      ],
      volumes: [
        { name: 'config', hostPath: { path: CONFIG_FOLDER, type: 'Directory' } },
        { name: 'tmp', emptyDir: {} },
      ],
    },
  };
  return { [`/etc/kubernetes/manifests/${SERVICE_NAME}.yaml`]: toYaml(pod) };
}
