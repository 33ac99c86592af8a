const { createHash } = require('node:crypto');
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const { build, transform } = require('esbuild');
const { ROOT, OPTIONS, inAscii, onDemand } = require('./common');

const START = 'src/cli/start.ts';
const FOLDER = path.join(ROOT, 'lib', 'cli');

const COMMAND_OPTIONS = {
  ...OPTIONS,
  write: false,
  metafile: true,
  outdir: FOLDER,
  // Its UMD build cannot be bundled, and it is loaded only for JSON with a fault.
  external: ['jsonc-parser'],
};

/** The source files that another loads with `require`, which is how the source marks what a plain check does without. */
async function deferredFiles() {
  const { metafile } = await build({ ...COMMAND_OPTIONS, entryPoints: [START] });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  return [
    ...new Set(
      imports.filter((each) => each.kind === 'require-call' && each.path.startsWith('src/')).map((each) => each.path),
    ),
  ];
}

/** Makes the entry point "rest" of the deferred files, and takes each of them from there. */
const deferring = (files) => ({
  name: 'deferring',
  setup(builder) {
    builder.onResolve({ filter: /^rest$/ }, () => ({ path: 'rest', namespace: 'rest' }));
    builder.onLoad({ filter: /./, namespace: 'rest' }, () => ({
      contents: [
        `import './${START}';`,
        ...files.map((file, index) => `export * as file${index} from './${file}';`),
      ].join('\n'),
      resolveDir: ROOT,
    }));
    builder.onResolve({ filter: /^\./ }, ({ path: name, kind, namespace, resolveDir }) => {
      if (namespace === 'deferred') return { path: name, external: true };
      const stem = path.resolve(resolveDir, name);
      const index = files.findIndex((file) =>
        [`${stem}.ts`, path.join(stem, 'index.ts')].includes(path.join(ROOT, file)),
      );
      return kind === 'require-call' && index >= 0 ? { path: `file${index}`, namespace: 'deferred' } : undefined;
    });
    builder.onLoad({ filter: /./, namespace: 'deferred' }, ({ path: name }) => ({
      contents: `module.exports = require('./rest.part.js').${name};`,
    }));
  },
});

/** A part in the form that src/cli/parts.ts runs. */
async function asPart(text) {
  // Left to esbuild, each export would become a getter, which is slow both to define and to call.
  const script = text.replace(
    /^export \{([^}]*)\};$/m,
    (_, names) => `module.exports = {${names.replace(/(\S+) as (\w+)/g, '$2: $1')}};`,
  );
  const { code } = await transform(script, { format: 'cjs', target: OPTIONS.target, minify: true, lineLimit: 200 });
  return `(function (require, module, __dirname) {'use strict';${inAscii(code)}})`;
}

/** Writes the command as two parts, and lib/cli/main.js as their launcher. */
async function bundleCommand() {
  const { outputFiles } = await build({
    ...COMMAND_OPTIONS,
    entryPoints: { unused: START, 'rest.part': 'rest' },
    // What both entry points reach is all that the first one holds.
    chunkNames: 'start.part',
    splitting: true,
    format: 'esm',
    // The argument parser asks for this without using it here, and it would load Node's network modules.
    plugins: [deferring(await deferredFiles()), onDemand(/^node:child_process$/)],
  });
  const hash = createHash('sha256');
  for (const { path: file, text } of outputFiles.filter((each) => each.path.endsWith('.part.js'))) {
    const part = await asPart(text);
    writeFileSync(file, part);
    hash.update(part);
  }
  await build({
    ...OPTIONS,
    entryPoints: ['src/cli/main.ts'],
    outdir: FOLDER,
    define: { PARTS_HASH: JSON.stringify(hash.digest('hex')) },
  });
}

module.exports = { bundleCommand };
