import { join } from 'node:path';
import { fingerprintOfPath } from '../fingerprints';
import { documentsOrNone } from '../passed-over';

const VALUES_FILE = /^values[^/\\]*\.ya?ml$/;

/** Stays the same over a routine release: another version, image, number of pods or size. */
export function fingerprintOfChart(folder: string): string {
  return fingerprintOfPath(folder, (name) => {
    if (name !== 'Chart.yaml' && !VALUES_FILE.test(name)) return undefined;
    const [only, another] = documentsOrNone(join(folder, name));
    if (typeof only?.value !== 'object' || another) return undefined;
    const versionless = { ...only.value, version: undefined, appVersion: undefined };
    return name === 'Chart.yaml' ? JSON.stringify(versionless) : JSON.stringify(only.value, withoutRoutine);
  });
}

/** A template may test whether a value is set, or is zero, so that much of it stays. */
function withoutRoutine(key: string, value: unknown): unknown {
  if (typeof value === 'object') {
    return key === 'image' && value && 'tag' in value ? { ...value, tag: Boolean(value.tag) } : value;
  }
  return /^(image|imageTag|digest|replicas|replicaCount|(min|max)Replicas|cpu|memory)$/.test(key)
    ? Boolean(value)
    : value;
}
