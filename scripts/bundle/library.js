const { writeFileSync } = require('node:fs');
const path = require('node:path');
const { build } = require('esbuild');
const { ROOT, OPTIONS, inAscii, lazyModule, onDemand } = require('./common');

const INDEX = 'lib/index.js';

/** An app loads only the bundles that it uses. A file belongs to the first that matches. */
const BUNDLES = Object.entries({
  kubeadm: /^lib\/kubeadm\//,
  service: /^lib\/service\//,
  'allowlist-files': /^lib\/access\/files\//,
  'manifest-facts': /^lib\/core\/(kubeadm|controllers)\//,
  'manifest-check': /^lib\/check\/(model|rules)\/(kubernetes|kubeadm)(?!\/types)/,
  base: /./,
});

const bundleOf = (file) => BUNDLES.find(([, files]) => files.test(file))[0];

const LIBRARY_OPTIONS = { ...OPTIONS, write: false, allowOverwrite: true, packages: 'external' };

/** Takes the files of other bundles from there, so that each file exists once. */
const linking = (own, files) => ({
  name: 'linking',
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ path: name, namespace, resolveDir, kind }) => {
      if (namespace === 'linked') return { path: name, external: true };
      const stem = path.relative(ROOT, path.resolve(resolveDir, name)).replaceAll(path.sep, '/');
      const file = [`${stem}.js`, `${stem}/index.js`].find((each) => files.has(each));
      return kind === 'entry-point' || !file || bundleOf(file) === own
        ? undefined
        : { path: file, namespace: 'linked' };
    });
    builder.onLoad({ filter: /./, namespace: 'linked' }, ({ path: file }) => ({
      contents: lazyModule(`require('./${bundleOf(file)}.bundle.js')['${file}']()`),
    }));
  },
});

/** Bundles what jsii compiled, which carries the other languages' type information, and points lib/index.js at the bundles. */
async function bundleLibrary() {
  const { metafile } = await build({ ...LIBRARY_OPTIONS, entryPoints: [INDEX], metafile: true });
  const files = new Set(Object.keys(metafile.inputs).filter((file) => file !== INDEX));
  const plugins = (own) => [linking(own, files), onDemand(/^(aws-cdk-lib\/|yaml$|csv-parse|jsonc-parser$)/)];
  const tableOf = (name) =>
    [...files]
      .filter((file) => bundleOf(file) === name)
      .map((file) => `exports['${file}'] = () => require('./${file}');`);

  const results = await Promise.all([
    build({ ...LIBRARY_OPTIONS, entryPoints: [INDEX], outfile: INDEX, plugins: plugins() }),
    ...BUNDLES.map(([name]) =>
      build({
        ...LIBRARY_OPTIONS,
        stdin: { contents: tableOf(name).join('\n'), resolveDir: ROOT },
        outfile: `lib/${name}.bundle.js`,
        plugins: plugins(name),
      }),
    ),
  ]);
  for (const { path: file, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
    writeFileSync(file, inAscii(text));
  }
}

module.exports = { bundleLibrary };
