import { join } from 'node:path';
import { Environment } from './template/parameters';
import { TemplateSource } from './template/stack';
import { DECLARATION_METADATA_TYPE, DECLARATION_VERSION } from '../../../core/declaration';
import { once } from '../../../core/once';
import { quote } from '../../../core/text';
import { cached } from '../../collections';
import { Unit } from '../../model/unit';
import { BadInput, entriesOf, isRaw, member, textAt } from '../documents/document';
import { Input } from '../input';

const MANIFEST = 'manifest.json';

/** Whether a folder with these entries is one that `cdk synth` wrote. */
export function isAssembly(entries: ReadonlySet<string>): boolean {
  return entries.has(MANIFEST) && (entries.has('cdk.out') || entries.has('tree.json'));
}

/** The templates of a cloud assembly and of its stages, which are all one unit. */
export function readAssembly(input: Input, folder: string, unit: Unit, isLookupPendingAbove = false): TemplateSource[] {
  const manifest = readManifest(input, join(folder, MANIFEST));
  const missing = member(manifest, 'missing');
  const lookupPending = isLookupPendingAbove || (Array.isArray(missing) && missing.length > 0);
  const readBeside = (name?: string) => (name === undefined ? undefined : input.parseFile(join(folder, name))?.value);

  return entriesOf(member(manifest, 'artifacts')).flatMap(([id, artifact]) => {
    const type = textAt(artifact, 'type');
    if (type === 'cdk:cloud-assembly') {
      return readAssembly(
        input,
        join(folder, textAt(artifact, 'properties', 'directoryName') ?? id),
        unit,
        lookupPending,
      );
    }
    if (type !== 'aws:cloudformation:stack') return [];

    const file = join(folder, textAt(artifact, 'properties', 'templateFile') ?? `${id}.template.json`);
    const document = input.isFirstVisit(file) ? input.parseFile(file) : undefined;
    if (!document) return [];
    const assetsFile = textAt(manifest, 'artifacts', `${id}.assets`, 'properties', 'file');
    const metadataFile = textAt(artifact, 'additionalMetadataFile');
    const metadata = metadataEntries([member(artifact, 'metadata'), readBeside(metadataFile)]);
    return {
      file,
      unit,
      document,
      name: textAt(artifact, 'displayName') ?? id,
      environment: environmentOf(id, artifact),
      paths: constructPaths(metadata),
      declarations: input.attempt(join(folder, metadataFile ?? MANIFEST), () => declarationsIn(metadata)),
      assets: once(() => assetFiles(folder, readBeside(assetsFile))),
      lookupPending,
    };
  });
}

/** Undefined if it was read before, or cannot be used. */
function readManifest(input: Input, file: string): unknown {
  const manifest = input.isFirstVisit(file) ? input.parseFile(file)?.value : undefined;
  const isUsable = isRaw(member(manifest, 'artifacts') ?? {}) && textAt(manifest, 'version') !== undefined;
  if (manifest === undefined || isUsable) return manifest;
  input.problems.push(new BadInput('This is not the manifest of a cloud assembly.', 'Run "cdk synth" again.').in(file));
  return undefined;
}

/** The environment is written as `aws://ACCOUNT/REGION`. */
function environmentOf(id: string, artifact: unknown): Environment {
  const parts = (textAt(artifact, 'environment') ?? '').split('/').slice(2);
  const [account, region] = parts.map((part) => (part.startsWith('unknown-') ? undefined : part));
  return { account, region, stackName: textAt(artifact, 'properties', 'stackName') ?? id };
}

/** One thing that a construct has added to the assembly. */
interface MetadataEntry {
  readonly path: string;
  readonly type: unknown;
  readonly data: unknown;
}

function metadataEntries(tables: unknown[]): MetadataEntry[] {
  return tables.flatMap(entriesOf).flatMap(([path, entries]) =>
    (Array.isArray(entries) ? entries : []).map((entry) => ({
      path: path.replace(/^\//, ''),
      type: member(entry, 'type'),
      data: member(entry, 'data'),
    })),
  );
}

/** By logical ID. A stack's metadata also holds its nested stacks', so one ID may have several paths. */
function constructPaths(metadata: readonly MetadataEntry[]): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  for (const { path, type, data } of metadata) {
    if (type === 'aws:cdk:logicalId' && typeof data === 'string') cached(paths, data, () => []).push(path);
  }
  return paths;
}

function declarationsIn(metadata: readonly MetadataEntry[]): Map<string, unknown> {
  const declarations = metadata.filter(({ type }) => type === DECLARATION_METADATA_TYPE);
  for (const { path, data } of declarations) {
    const version = member(data, 'version');
    if (version === DECLARATION_VERSION) continue;
    const found = version === undefined ? 'no version' : `version ${quote(version)}`;
    throw new BadInput(
      `The declared access of ${quote(path)} has ${found}, and this release reads version ${DECLARATION_VERSION}.`,
      'Check it with the release of cdk-kube-perimeter that the app uses, or run "cdk synth" again.',
    );
  }
  return new Map(declarations.map(({ path, data }) => [path, data]));
}

function assetFiles(folder: string, assets: unknown): Map<string, string> {
  return new Map(
    entriesOf(member(assets, 'files')).map(([hash, asset]) => [
      hash,
      join(folder, textAt(asset, 'source', 'path') ?? ''),
    ]),
  );
}
