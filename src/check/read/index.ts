import { Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Inputs } from './inputs';
import { passOverKustomization } from './kustomize';
import { Reader, ReadOptions } from './reader';
import { readAssembly } from '../sources/cloudformation/assembly';

export type { ReadOptions };

export const STANDARD_INPUT = '-';

const EXTENSIONS = /\.(json|ya?ml|template)$/i;

/** What a file in a folder must hold to be worth parsing, and for a fault in it to be our business. */
const TELLTALE = /Resources|apiVersion|TemplateBody/;

/** Reads files, folders, cloud assemblies and standard input. */
export function readPaths(paths: readonly string[], options?: ReadOptions): Inputs {
  const reader = new Reader(options);
  readInto(reader, paths);
  return reader.finish();
}

export function readInto(reader: Reader, paths: readonly string[]): void {
  // Named files come before other folders, which pass over a file that they do not recognise, and after assemblies, which know more of theirs.
  const folders = new Set(paths.filter((path) => path !== STANDARD_INPUT && isFolder(path)));
  const others = [...folders].filter((folder) => !readAssembly(reader, folder));
  for (const path of paths) if (!folders.has(path)) readFile(reader, path, true);
  for (const folder of others) readFolder(reader, folder);
}

/** Reads texts as if they were files of those names. */
export function readTexts(texts: Readonly<Record<string, string>>, options?: ReadOptions): Inputs {
  const reader = new Reader(options);
  for (const [file, text] of Object.entries(texts)) reader.addText(text, file);
  return reader.finish();
}

function readFile(reader: Reader, path: string, isNamed: boolean): void {
  if (!reader.isFirstVisit(path)) return;
  const [file, descriptor] = path === STANDARD_INPUT ? ['(standard input)', 0] : [path];
  const text = reader.readText(file, descriptor);
  if (text !== undefined && (isNamed || TELLTALE.test(text))) reader.addText(text, file, isNamed);
}

function readFolder(reader: Reader, folder: string): void {
  if (readAssembly(reader, folder)) return;
  const location = { file: folder };
  if (existsSync(join(folder, 'Chart.yaml'))) {
    const fix = 'Render it: helm template CHART | kube-perimeter check -';
    return reader.skip({
      subject: { id: folder, location, acknowledgements: [] },
      cause: 'A Helm chart is not YAML until it is rendered.',
      fix,
    });
  }

  passOverKustomization(reader, folder);
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return reader.report({
      location,
      cause: `The folder cannot be read (${(error as NodeJS.ErrnoException).code}).`,
      fix: 'Check its permissions.',
    });
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    // A link to a folder is not followed, so that a circle of links ends.
    if (entry.isDirectory()) {
      readFolder(reader, join(folder, entry.name));
    } else if (EXTENSIONS.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) {
      readFile(reader, join(folder, entry.name), false);
    }
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file gives the cause.
    return false;
  }
}
