// `check` against `trivy config`, on the same files.
const { existsSync, statSync } = require('node:fs');
const path = require('node:path');
const { manifestFile } = require('./inputs/manifests');
const { repository } = require('./inputs/repository');
const { ROOT, checkCommand, compareMemory, compareTime, inRounds, measured, run, scratchFolder } = require('./measure');

const TRIVY = path.join(ROOT, '.tools', 'trivy', 'bin', 'trivy');
const WITHOUT_NETWORK = ['--skip-check-update', '--skip-version-check', '--disable-telemetry'];

/** Each call names an empty cache folder. */
function trivyCommand(input) {
  return [TRIVY, 'config', '--quiet', ...WITHOUT_NETWORK, '--cache-dir', scratchFolder(), input];
}

function synthesizedTemplate() {
  const folder = scratchFolder();
  const env = {
    ...process.env,
    CDK_OUTDIR: folder,
    CDK_VALIDATION: 'false',
    CDK_CONTEXT_JSON: JSON.stringify({ 'aws:cdk:enable-path-metadata': true }),
  };
  run([process.execPath, path.join(__dirname, 'app.js'), 'ours'], { env });
  return path.join(folder, 'Bench.template.json');
}

const sizeOf = (file) => `${Math.round(statSync(file).size / 1000)} KB`;

function inputs() {
  const template = synthesizedTemplate();
  const manifests = path.join(scratchFolder({ 'manifests.yaml': manifestFile(12) }), 'manifests.yaml');
  const files = repository(100);
  return [
    { name: `a JSON template of ${sizeOf(template)}`, input: template, endpoints: 5, rounds: 11 },
    { name: `a YAML file of manifests of ${sizeOf(manifests)}`, input: manifests, endpoints: 4, rounds: 11 },
    {
      name: `a repository of ${Object.keys(files).length} files`,
      input: scratchFolder(files),
      endpoints: 100,
      rounds: 3,
    },
  ];
}

/** A check that skipped the endpoints would be quick, and prove nothing. */
function requireEndpoints(input, expected) {
  const { endpoints } = JSON.parse(run([...checkCommand(input), '--format', 'json'], { statuses: [0, 1] }).stdout);
  if (endpoints.length !== expected) throw new Error(`${input} has ${expected} endpoints, not ${endpoints.length}.`);
}

function* peer() {
  if (!existsSync(TRIVY)) throw new Error('Trivy is missing. Run: .ci/install-tools optional/trivy');
  for (const { name, input, endpoints, rounds } of inputs()) {
    requireEndpoints(input, endpoints);
    const results = inRounds(
      rounds,
      () => measured(trivyCommand(input)),
      () => measured(checkCommand(input), { statuses: [0, 1] }),
    );
    yield { what: `Time of Trivy, against \`check\`, on ${name}`, ...compareTime(results), least: 10 };
    yield { what: `Memory of Trivy, against \`check\`, on ${name}`, ...compareMemory(results), least: 1 };
  }
}

module.exports = { peer };
