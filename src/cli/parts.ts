import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedScript } from './bytecode-cache';

export interface Parts {
  /** Each `*.part.js` in it is a function of `require`, `module` and `__dirname`, in ASCII, which is the quickest to read. */
  readonly folder: string;
  /** Of their content. */
  readonly hash: string;
  readonly cacheFolder: string;
  /** For any other module. */
  readonly require: (name: string) => unknown;
}

/** A `require` that knows the parts of the bundled command. */
export function partLoader({ folder, hash, cacheFolder, require }: Parts): (name: string) => unknown {
  const modules = new Map<string, { exports: unknown }>();
  return function load(name) {
    let module = modules.get(name);
    if (module) return module.exports;
    if (name.endsWith('.part.js')) {
      const filename = join(folder, name);
      const script = cachedScript(readFileSync(filename, 'latin1'), {
        filename,
        hash,
        cacheFile: join(cacheFolder, `${name}.bytecode`),
      });
      modules.set(name, (module = { exports: {} }));
      script.runInThisContext()(load, module, folder);
    } else {
      modules.set(name, (module = { exports: require(name) }));
    }
    return module.exports;
  };
}
