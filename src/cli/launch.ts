import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

export interface Bundle {
  /** In ASCII, which is the quickest to read. */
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
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined;
  const script = new Script(`(function (require, __dirname) {${readFileSync(file, 'latin1')}\n})`, { filename: file, cachedData });

  if (cacheFile !== undefined && (!cachedData || script.cachedDataRejected)) {
    process.once('exit', () => unlessUnavailable(() => {
      const draft = `${cacheFile}.${process.pid}`;
      mkdirSync(dirname(cacheFile), { recursive: true });
      writeFileSync(draft, Buffer.concat([stamp, script.createCachedData()]));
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
