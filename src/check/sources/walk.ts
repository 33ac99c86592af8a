import { Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from './documents/document';
import { parseDocuments } from './documents/parse';
import { Input, requireContent } from './input';
import { unrecognised } from './manifest';
import { Place, Reader } from './source';
import { newUnit } from './units';
import { compareText } from '../collections';
import { Unit } from '../model/unit';

export const STANDARD_INPUT = '-';

const EXTENSIONS = /\.(json|ya?ml|template)$/i;

/**
 * Hands the documents of files, folders and standard input to the readers.
 * The files that are named make one unit, and so does each folder. Readers join more, on evidence.
 */
export class Walk {
  private readonly named = newUnit();

  constructor(
    private readonly input: Input,
    private readonly readers: readonly Reader[],
  ) {}

  readPaths(paths: readonly string[]): void {
    const folders = new Set(paths.filter((path) => path !== STANDARD_INPUT && isFolder(path)));
    // Files that are named beside one folder go with it. Several folders may be several environments.
    const roots = [...folders].map((folder) => ({
      folder,
      entries: this.entriesOf(folder),
      unit: folders.size === 1 ? this.named : newUnit(),
    }));

    // A file is read once, by whoever knows most about it: a reader that takes its folder, then the user who names it.
    const others = roots.filter(({ folder, entries, unit }) => !this.isTaken(folder, entries, unit));
    for (const path of paths.filter((each) => !folders.has(each))) this.readNamedFile(path);
    for (const { folder, entries, unit } of others) this.walkFolder(folder, entries, unit);
  }

  /** Reads a text as if it were a named file. Content that no reader recognises is a problem. */
  readNamedText(text: string, file: string): void {
    this.input.addNamed(file);
    this.input.attempt(file, () => this.handOver(requireContent(documentsIn(text, file)), { file, unit: this.named }));
  }

  private readNamedFile(path: string): void {
    const isStream = path === STANDARD_INPUT;
    const file = isStream ? '(standard input)' : path;
    if (!this.input.isFirstVisit(file)) return;
    const text = this.input.readText(file, isStream ? 0 : undefined);
    if (text !== undefined) this.readNamedText(text, file);
  }

  private isTaken(folder: string, entries: readonly Dirent[], unit: Unit): boolean {
    const names = new Set(entries.map(({ name }) => name));
    return this.readers.some((reader) => reader.takeFolder?.(folder, names, unit));
  }

  private walkFolder(folder: string, entries: readonly Dirent[], unit: Unit): void {
    const names = new Set(entries.map(({ name }) => name));
    for (const reader of this.readers) reader.enterFolder?.(folder, names);

    for (const entry of entries.filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')) {
      const path = join(folder, entry.name);
      // A link to a folder is not followed, so that a circle of links ends.
      if (entry.isDirectory()) {
        this.readSubfolder(path);
      } else if (EXTENSIONS.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) {
        this.readFoundFile({ file: path, unit });
      }
    }
  }

  private readSubfolder(folder: string): void {
    const entries = this.entriesOf(folder);
    const unit = newUnit();
    if (!this.isTaken(folder, entries, unit)) this.walkFolder(folder, entries, unit);
  }

  /** A file that nobody named is passed over unless some of it is for a reader. */
  private readFoundFile(place: Place): void {
    const { file } = place;
    const text = this.input.isFirstVisit(file) ? this.input.readText(file) : undefined;
    if (text === undefined) return;
    if (!this.readers.some((reader) => reader.mayConcern(text))) {
      this.input.passedOver.push(place);
      return;
    }
    this.input.attempt(file, () => {
      const documents = documentsIn(text, file);
      if (documents.some((document) => this.readerOf(document))) this.handOver(documents, place);
    });
  }

  private handOver(documents: readonly Document[], place: Place): void {
    for (const document of documents) {
      const reader = this.readerOf(document);
      if (reader) reader.take?.(document, place);
      else this.input.problems.push(unrecognised({ file: place.file, line: document.lineOf([]) }));
    }
  }

  private readerOf(document: Document): Reader | undefined {
    return this.readers.find((reader) => reader.recognises?.(document));
  }

  private entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    } catch (error) {
      const cause = `The folder cannot be read (${(error as NodeJS.ErrnoException).code}).`;
      this.input.problems.push({ location: { file: folder }, cause, fix: 'Check its permissions.' });
      return [];
    }
  }
}

function documentsIn(text: string, file: string): Document[] {
  return parseDocuments(text, file).filter(({ value }) => value !== null);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file gives the cause.
    return false;
  }
}
