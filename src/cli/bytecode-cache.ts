import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** By then the cache holds what a project's inputs need, and no run pays for writing it again. */
const MOST_KINDS_OF_RUN = 32;

export interface CacheOptions {
  readonly filename: string;
  /** Of the source. V8 itself compares only the length. */
  readonly hash: string;
  readonly cacheFile: string;
}

/** What follows the bytecode, on a last line: V8 copies bytecode that does not start on a word boundary. */
interface Label {
  readonly build: string;
  readonly bytes: number;
  /** The kinds of run whose functions it holds. */
  readonly runs: readonly string[];
}

/**
 * A script with the bytecode of earlier runs, since compiling takes longer than a check does.
 * V8 compiles only the functions that are called, so each new kind of run adds its own as it ends.
 */
export function cachedScript(source: string, { filename, hash, cacheFile }: CacheOptions): Script {
  const build = `${hash} ${process.version} ${process.arch}`;
  const stored = unlessUnavailable(() => read(cacheFile, build));
  const script = new Script(source, { filename, cachedData: stored?.bytecode });
  const runs = stored && !script.cachedDataRejected ? stored.runs : [];

  process.on('exit', (status) => {
    // The length tells most command lines apart, and keeps their parameters off the disk.
    const run = `${process.argv.join().length} ${status}`;
    if (runs.includes(run) || runs.length >= MOST_KINDS_OF_RUN) return;
    const fresh = script.createCachedData();
    // A long run may have dropped the functions that it was done with.
    const bytecode = stored && runs.length > 0 && stored.bytecode.length > fresh.length ? stored.bytecode : fresh;
    unlessUnavailable(() => write(cacheFile, bytecode, { build, bytes: bytecode.length, runs: [...runs, run] }));
  });
  return script;
}

function read(file: string, build: string): { bytecode: Buffer; runs: Label['runs'] } | undefined {
  const content = readFileSync(file);
  const end = content.lastIndexOf(0x0a);
  const label = JSON.parse(content.toString('latin1', end)) as Label;
  return label.build === build && label.bytes === end
    ? { bytecode: content.subarray(0, end), runs: label.runs }
    : undefined;
}

function write(file: string, bytecode: Buffer, label: Label): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, Buffer.concat([bytecode, Buffer.from(`\n${JSON.stringify(label)}`)]));
  renameSync(draft, file);
}

/** Without a cache, as in a read-only installation, the command is only slower. */
function unlessUnavailable<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
