import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

export interface Bundle {
  /** A function of `require` and `__dirname`, in ASCII, which is the quickest to read. */
  readonly file: string;
  /** Of its content. V8 itself compares only the length. */
  readonly hash: string;
  /** Where to keep its bytecode, if anywhere. */
  readonly cacheFile?: string;
  readonly require: NodeJS.Require;
}

/**
 * Runs a bundle from the bytecode of an earlier run, since compiling takes longer than a check does.
 */
export function launch({ file, hash, cacheFile, require }: Bundle): void {
  const stamp = Buffer.from(`${hash} ${process.version} ${process.arch}\n`);
  const stored = cacheFile === undefined ? undefined : unlessUnavailable(() => readFileSync(cacheFile));
  // The stamp comes last, because V8 copies bytecode that does not start on a word boundary.
  const cachedData = stored?.subarray(-stamp.length).equals(stamp) ? stored.subarray(0, -stamp.length) : undefined;
  const script = new Script(readFileSync(file, 'utf8'), { filename: file, cachedData });

  if (cacheFile !== undefined && (!cachedData || script.cachedDataRejected)) {
    process.once('exit', () => unlessUnavailable(() => {
      const draft = `${cacheFile}.${process.pid}`;
      mkdirSync(dirname(cacheFile), { recursive: true });
      writeFileSync(draft, Buffer.concat([script.createCachedData(), stamp]));
      renameSync(draft, cacheFile);
    }));
  }
  script.runInThisContext()(require, dirname(file));
}

/** Without a cache, as in a read-only installation, the command is only slower. */
function unlessUnavailable<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
