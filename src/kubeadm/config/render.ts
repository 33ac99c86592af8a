import { ApiServerPart } from './api-server-part';
import { authenticationOf } from './authentication';
import { authorizationOf } from './authorization';
import { Authorizer, WebhookExemption } from './authorizer';
import { checkExtraArgs, extraArgsField } from './extra-args';
import { ControlPlaneComponentOptions, KubeadmConfigProps } from './props';
import { requirePath, requireText } from './refuse';
import { volumesOf } from './volumes';
import { PerimeterError, Warning } from '../../core/errors';
import { Component } from '../../core/kubeadm/arguments';
import { Mapping } from '../../core/kubeadm/fault';
import { builtInMounts, filesNamedBy, hostPathOf, isInside, isMadeByKubeadm, mountOf } from '../../core/kubeadm/mounts';
import { KUBEADM_GROUP, SINCE } from '../../core/kubeadm/versions';
import { quote } from '../../core/text';
import { toYaml } from '../../core/yaml';

export const CONFIG_PATH = '/etc/kubernetes/kubeadm.yaml';

export interface Rendered {
  readonly files: Record<string, string>;
  readonly requiredFiles: string[];
  readonly warnings: Warning[];
  readonly exemptions: WebhookExemption[];
}

export function kubeadmApiVersion(minor: number): string {
  return `${KUBEADM_GROUP}/${minor >= SINCE.kubeadmV1beta4 ? 'v1beta4' : 'v1beta3'}`;
}

export function render(props: KubeadmConfigProps, chain: readonly Authorizer[], minor: number): Rendered {
  const authorization = authorizationOf(chain, minor);
  const authentication = authenticationOf(props, minor);
  const documents = { ...authorization.documents, ...authentication.documents };
  const extraFiles = props.extraFiles ?? {};
  const providedPaths = [CONFIG_PATH, ...Object.keys(documents)];
  for (const [path, content] of Object.entries(extraFiles)) {
    checkExtraFile(path, content, providedPaths);
    providedPaths.push(path);
  }

  const warnings = [...authorization.warnings, ...authentication.warnings];
  const hostPathsRead = new Set<string>();
  // Also collects each component's warnings and the host paths that it reads.
  const componentFields = (
    name: Component,
    options: ControlPlaneComponentOptions = {},
    parts: readonly ApiServerPart[] = [],
  ): Mapping => {
    warnings.push(...checkExtraArgs(name, options.extraArgs ?? [], minor));
    const args = [...parts.flatMap((part) => part.args), ...(options.extraArgs ?? [])];
    const namedFiles = [...args.flatMap(filesNamedBy), ...parts.flatMap((part) => part.namedFiles)];
    const volumes = volumesOf(name, options.extraVolumes ?? [], namedFiles, providedPaths);
    for (const { path } of namedFiles.filter(({ isWritten }) => !isWritten)) {
      const mount = mountOf(path, [...builtInMounts(name), ...volumes])!;
      hostPathsRead.add(hostPathOf(path, mount));
    }
    return { extraArgs: extraArgsField(args, minor), extraVolumes: volumes.length > 0 ? volumes : undefined };
  };

  const cluster = {
    apiVersion: kubeadmApiVersion(minor),
    kind: 'ClusterConfiguration',
    kubernetesVersion: props.kubernetesVersion.replace(/^v?/, 'v'),
    clusterName: props.clusterName,
    controlPlaneEndpoint: props.controlPlaneEndpoint,
    imageRepository: props.imageRepository,
    featureGates: props.featureGates,
    networking: ifAnySet({
      podSubnet: props.podSubnet,
      serviceSubnet: props.serviceSubnet,
      dnsDomain: props.dnsDomain,
    }),
    apiServer: {
      certSANs: props.subjectAlternativeNames?.length ? [...new Set(props.subjectAlternativeNames)] : undefined,
      ...componentFields('apiServer', props.apiServer, [authorization, authentication]),
    },
    controllerManager: ifAnySet(componentFields('controllerManager', props.controllerManager)),
    scheduler: ifAnySet(componentFields('scheduler', props.scheduler)),
    etcd: ifAnySet({
      local: ifAnySet({
        imageRepository: props.etcd?.imageRepository,
        imageTag: props.etcd?.imageTag,
        ...componentFields('etcd', props.etcd),
      }),
    }),
  };
  const kubeadmDocuments: Mapping[] = [cluster];
  if (props.kubelet) {
    kubeadmDocuments.push({
      apiVersion: 'kubelet.config.k8s.io/v1beta1',
      kind: 'KubeletConfiguration',
      ...props.kubelet,
    });
  }
  if (props.kubeProxy) {
    kubeadmDocuments.push({
      apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
      kind: 'KubeProxyConfiguration',
      ...props.kubeProxy,
    });
  }
  const files = {
    [CONFIG_PATH]: toYaml(...kubeadmDocuments),
    ...Object.fromEntries(Object.entries(documents).map(([path, document]) => [path, toYaml(document)])),
    ...extraFiles,
  };
  const requiredFiles = [...hostPathsRead].filter((path) => !providedPaths.includes(path) && !isMadeByKubeadm(path));
  return { files, requiredFiles, warnings, exemptions: authorization.exemptions };
}

function ifAnySet(fields: Mapping): Mapping | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

function checkExtraFile(path: string, content: string, taken: readonly string[]): void {
  const where = 'KubeadmConfig extraFiles';
  requirePath(where, 'A path', path);
  const clash = taken.find((other) => isInside(path, other) || isInside(other, path));
  requireText(where, 'A path', path, () => clash === undefined, `Choose another: ${clash} is also written.`);
  // `requireText` lets undefined pass as an unset option, so null stands in for missing content.
  requireText(where, `The content of ${quote(path)}`, content ?? null, () => true, 'Give text.');
  if (/-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----/.test(content)) {
    throw new PerimeterError('kubeadm-secret-in-config', {
      where,
      problem: `${quote(path)} holds a private key, which anyone who can read the template or user data would get.`,
      fix: 'Fetch it on the machine from a secret store, and name only its path here.',
    });
  }
}
