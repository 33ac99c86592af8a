import { documentsOf, soleDocument } from './documents';
import { adaptFirstNode, settingsSharedByNodes, texts } from './nodes';
import { Component } from '../../../core/kubeadm/arguments';
import { fieldsOf, itemsOf } from '../../../core/kubeadm/fault';
import { builtInMounts, Mount } from '../../../core/kubeadm/mounts';
import { minorOf, SINCE } from '../../../core/kubeadm/versions';
import { ControlPlaneComponent, KubeadmCluster } from '../../model/kubeadm';
import { FieldPath } from '../../model/subject';
import { member } from '../documents/document';
import { Manifest } from '../manifest';
import { cursorOn } from '../manifest-cursor';

/** A cluster with its fields as they are written. */
export interface WrittenCluster extends KubeadmCluster {
  readonly manifest: Manifest;
  readonly components: Readonly<Record<Component, WrittenComponent>>;
}

export interface WrittenComponent extends ControlPlaneComponent {
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Unlike CloudFormation, kubeadm takes no number for text. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** @param beside the documents of its file */
export function adaptCluster(manifest: Manifest, beside: readonly Manifest[]): WrittenCluster {
  const { subject, body } = manifest;
  const minor = minorOf(body.kubernetesVersion);
  const component = (name: Component, ...path: string[]): WrittenComponent => {
    const fields = fieldsOf(member(body, ...path));
    const hasWidePkiMount =
      (minor ?? 0) < SINCE.narrowPkiMounts && (name === 'apiServer' || name === 'controllerManager');
    const mounts = [
      ...builtInMounts(name, stringOf(body.certificatesDir) || undefined, stringOf(fields.dataDir) || undefined),
      ...(hasWidePkiMount ? [{ hostPath: '/etc/pki', mountPath: '/etc/pki', readOnly: true }] : []),
      ...extraMounts(fields.extraVolumes),
    ];
    return { name, path, fields, mounts, args: argumentsIn(fields.extraArgs, [...path, 'extraArgs']) };
  };
  const components = {
    apiServer: component('apiServer', 'apiServer'),
    controllerManager: component('controllerManager', 'controllerManager'),
    scheduler: component('scheduler', 'scheduler'),
    etcd: component('etcd', 'etcd', 'local'),
  };
  const document = cursorOn(manifest);
  const init = soleDocument(beside, 'InitConfiguration');
  return {
    subject,
    manifest,
    minor,
    components,
    isPatched: documentsOf(beside, 'InitConfiguration', 'JoinConfiguration').some(namesPatches),
    endpoint: document.at('controlPlaneEndpoint').text(),
    certificateNames: texts(document.at('apiServer', 'certSANs')),
    firstNode: init && adaptFirstNode(init),
    sharedByNodes: settingsSharedByNodes(beside),
  };
}

function namesPatches({ body }: Manifest): boolean {
  return Boolean(fieldsOf(body.patches).directory);
}

function extraMounts(volumes: unknown): Mount[] {
  return itemsOf(volumes).flatMap((volume) => {
    const { hostPath, mountPath, readOnly } = fieldsOf(volume);
    return typeof mountPath === 'string' && mountPath
      ? { hostPath: stringOf(hostPath) ?? '', mountPath, readOnly: readOnly === true }
      : [];
  });
}

/** Reads the list of v1beta4 and the mapping of v1beta3 alike. A missing value is empty, and one that is not text is unknown. */
export function argumentsIn(written: unknown, path: FieldPath): ControlPlaneComponent['args'] {
  const argument = (name: unknown, value: unknown, step: string | number) => ({
    name: stringOf(name) ?? '',
    value: stringOf(value ?? ''),
    path: [...path, step],
  });
  if (Array.isArray(written)) {
    return written.map(fieldsOf).map(({ name, value }, index) => argument(name, value, index));
  }
  return Object.entries(fieldsOf(written)).map(([name, value]) => argument(name, value, name));
}
