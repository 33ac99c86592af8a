import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reader } from './reader';
import { member, textAt } from '../sources/documents/document';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const PATCH_LISTS = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const OTHER_CHANGES = ['replacements', 'commonAnnotations', 'helmCharts'];
const ABOUT_ENDPOINTS =
  /\bkind"?:\s*[\\"']*(Service\b|Ingress|Gateway)|load-?balancer|alb\.ingress\.|internet-facing|inboundCIDRs|sourceRanges/i;

/** Keeps a kustomization's patches from being read as whole objects, and reports those that may change an endpoint. */
export function passOverKustomization(reader: Reader, folder: string): void {
  const file = NAMES.map((name) => join(folder, name)).find(existsSync);
  if (file === undefined || !reader.isFirstVisit(file)) return;
  const kustomization = reader.parseFile(file)?.[0]?.value;
  const listed = (names: string[]) => names.flatMap((name) => member(kustomization, name) ?? []);
  const patchFiles = listed(PATCH_LISTS)
    .flatMap((patch) => (typeof patch === 'string' ? patch : (textAt(patch, 'path') ?? [])))
    .map((path) => join(folder, path))
    .filter(existsSync);
  for (const path of patchFiles) reader.isFirstVisit(path);

  const content = [
    JSON.stringify(listed([...PATCH_LISTS, ...OTHER_CHANGES])),
    ...patchFiles.map((path) => reader.readText(path)),
  ].join('\n');
  if (!ABOUT_ENDPOINTS.test(content.replaceAll('\\n', '\n'))) return;
  reader.skip({
    content,
    subject: { id: folder, location: { file }, acknowledgements: [] },
    cause: 'This kustomization changes Services, Ingresses or Gateways, and they are judged without its changes.',
    fix: 'Render it: kubectl kustomize FOLDER | kube-perimeter check -',
  });
}
