import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { API_SERVER_FOLDER } from './api-server-part';
import { ExtraVolume, HostPathType } from './props';
import { requirePath, requireText } from './refuse';
import { PerimeterError } from '../../core/errors';
import { Component } from '../../core/kubeadm/arguments';
import {
  builtInMounts,
  BUILT_IN_VOLUME_NAMES,
  hostPathOf,
  isInside,
  Mount,
  mountOf,
  NamedFile,
} from '../../core/kubeadm/mounts';
import { isLabel } from '../../core/kubeadm/names';
import { quote } from '../../core/text';

export interface Volume extends Mount {
  readonly name: string;
  readonly pathType?: HostPathType;
}

/**
 * The user's volumes, and one more for each file that the component could not otherwise open.
 * `providedPaths` are the files that the configuration itself puts on the machine.
 */
export function volumesOf(
  component: Component,
  given: readonly ExtraVolume[],
  files: readonly NamedFile[],
  providedPaths: readonly string[],
): Volume[] {
  const where = `KubeadmConfig ${component}`;
  const builtIn = builtInMounts(component);
  const volumes = checkedVolumes(`${where}.extraVolumes`, given, builtIn);

  // Written files go first: the folder that one needs may hold files that are only read.
  const writtenFirst = [...files].sort((a, b) => Number(b.isWritten) - Number(a.isWritten));
  for (const file of writtenFirst) {
    const refuse = (problem: string, fix: string): PerimeterError =>
      new PerimeterError('file-not-mounted', {
        where,
        problem: `${file.namedBy} names ${quote(file.path)}, ${problem}`,
        fix,
      });
    requirePath(where, file.namedBy, file.path);

    const mount = mountOf(file.path, [...builtIn, ...volumes]);
    if (!mount) {
      if (component === 'etcd') {
        throw refuse('and kubeadm can mount nothing more into etcd.', `Put it under ${builtIn[0].hostPath}.`);
      }
      if (file.isWritten && isSharedFolder(posix.dirname(file.path), builtIn)) {
        throw refuse(
          'whose whole folder would have to be writable from the pod.',
          'Put it in a folder of its own, such as /var/log/kubernetes.',
        );
      }
      volumes.push(volumeFor(file));
    } else if (file.isWritten && mount.readOnly) {
      throw refuse(
        `but ${quote(mount.mountPath)} is mounted read-only.`,
        'Write it elsewhere, or give that volume readOnly: false.',
      );
    } else if (providedPaths.includes(file.path) && !providedPaths.includes(hostPathOf(file.path, mount))) {
      throw refuse(`which the volume at ${quote(mount.mountPath)} hides.`, 'Mount that volume elsewhere.');
    }
  }
  return volumes;
}

/** Whether a folder is one of the system's own, or holds what kubeadm mounts. */
function isSharedFolder(folder: string, builtIn: readonly Mount[]): boolean {
  return posix.dirname(folder) === '/' || builtIn.some(({ mountPath }) => isInside(mountPath, folder));
}

function volumeFor({ path, isWritten }: NamedFile): Volume {
  // A log is rotated by renaming it, which needs write access to its folder.
  if (isWritten) return hostPathVolume(posix.dirname(path), HostPathType.DIRECTORY_OR_CREATE, { readOnly: false });
  if (isInside(path, API_SERVER_FOLDER)) return hostPathVolume(API_SERVER_FOLDER, HostPathType.DIRECTORY);
  return hostPathVolume(path, HostPathType.FILE);
}

function hostPathVolume(hostPath: string, pathType: HostPathType, { readOnly = true } = {}): Volume {
  const basename = posix.basename(hostPath).toLowerCase().slice(0, 50);
  const words = basename.match(/[a-z\d]+/g) ?? [];
  const hash = createHash('sha256').update(hostPath).digest('hex').slice(0, 8);
  return { name: [...words, hash].join('-'), hostPath, mountPath: hostPath, readOnly, pathType };
}

function checkedVolumes(where: string, given: readonly ExtraVolume[], builtIn: readonly Mount[]): Volume[] {
  const volumes: Volume[] = [];
  for (const { name, hostPath, mountPath = hostPath, readOnly = true, pathType } of given) {
    requireText(where, 'name', name ?? '', isLabel, 'Use up to 63 lower-case letters, digits and hyphens.');
    requirePath(where, 'hostPath', hostPath);
    requirePath(where, 'mountPath', mountPath);
    const isNameFree = !BUILT_IN_VOLUME_NAMES.includes(name) && !volumes.some((volume) => volume.name === name);
    requireText(
      where,
      'name',
      name,
      () => isNameFree,
      'Choose another: kubeadm would silently replace the volume that has it.',
    );
    const isPathFree = ![...builtIn, ...volumes].some((mount) => mount.mountPath === mountPath);
    requireText(where, 'mountPath', mountPath, () => isPathFree, 'Choose another: a volume is already mounted there.');
    volumes.push({ name, hostPath, mountPath, readOnly, pathType });
  }
  return volumes;
}
