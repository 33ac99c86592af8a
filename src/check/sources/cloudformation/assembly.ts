import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reader } from '../../read/reader';
import { BadInput, entriesOf, isRaw, member, textAt } from '../documents/document';
import { Environment } from './template/parameters';

const MANIFEST = 'manifest.json';

/** Reads a folder that `cdk synth` wrote, with its stages. False if the folder is something else. */
export function readAssembly(reader: Reader, folder: string): boolean {
  const file = join(folder, MANIFEST);
  if (!existsSync(file) || !['cdk.out', 'tree.json'].some((name) => existsSync(join(folder, name)))) return false;
  readStage(reader, folder, false);
  return true;
}

function readStage(reader: Reader, folder: string, isLookupPendingAbove: boolean): void {
  const file = join(folder, MANIFEST);
  if (!reader.isFirstVisit(file)) return;
  const manifest = reader.parseFile(file)?.[0]?.value;
  if (manifest === undefined) return;
  if (!isRaw(member(manifest, 'artifacts') ?? {}) || textAt(manifest, 'version') === undefined) {
    reader.report(new BadInput('This is not the manifest of a cloud assembly.', 'Run "cdk synth" again.').in(file));
    return;
  }

  const missing = member(manifest, 'missing');
  const lookupPending = isLookupPendingAbove || (Array.isArray(missing) && missing.length > 0);
  const readBeside = (name?: string) =>
    name === undefined ? undefined : reader.parseFile(join(folder, name))?.[0]?.value;

  for (const [id, artifact] of entriesOf(member(manifest, 'artifacts'))) {
    const type = textAt(artifact, 'type');
    if (type === 'cdk:cloud-assembly') {
      readStage(reader, join(folder, textAt(artifact, 'properties', 'directoryName') ?? id), lookupPending);
    }
    if (type !== 'aws:cloudformation:stack') continue;

    const template = join(folder, textAt(artifact, 'properties', 'templateFile') ?? `${id}.template.json`);
    const document = reader.isFirstVisit(template) ? reader.parseFile(template)?.[0] : undefined;
    if (!document) continue;
    let assets: Map<string, string> | undefined;
    reader.addTemplate({
      file: template,
      document,
      name: textAt(artifact, 'displayName') ?? id,
      environment: environmentOf(id, artifact),
      paths: constructPaths([member(artifact, 'metadata'), readBeside(textAt(artifact, 'additionalMetadataFile'))]),
      assets: () =>
        (assets ??= assetFiles(
          folder,
          readBeside(textAt(manifest, 'artifacts', `${id}.assets`, 'properties', 'file')),
        )),
      lookupPending,
    });
  }
}

function environmentOf(id: string, artifact: unknown): Environment {
  const [account, region] = (textAt(artifact, 'environment') ?? '')
    .split('/')
    .slice(2)
    .map((part) => (part.startsWith('unknown-') ? undefined : part));
  return { account, region, stackName: textAt(artifact, 'properties', 'stackName') ?? id };
}

/** By logical ID. A stack's metadata also holds its nested stacks', so one ID may have several paths. */
function constructPaths(tables: unknown[]): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  for (const [path, entries] of tables.flatMap(entriesOf)) {
    for (const entry of Array.isArray(entries) ? entries : []) {
      const logicalId = entry?.type === 'aws:cdk:logicalId' ? textAt(entry, 'data') : undefined;
      if (logicalId === undefined) continue;
      if (!paths.has(logicalId)) paths.set(logicalId, []);
      paths.get(logicalId)!.push(path.replace(/^\//, ''));
    }
  }
  return paths;
}

function assetFiles(folder: string, assets: unknown): Map<string, string> {
  return new Map(
    entriesOf(member(assets, 'files')).map(([hash, asset]) => [
      hash,
      join(folder, textAt(asset, 'source', 'path') ?? ''),
    ]),
  );
}
