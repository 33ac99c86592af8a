// Prints the table of docs/performance.md. Give "start", "growth" or "synth" to measure only that. The status is 1 if a target is missed.
const { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { SERIES } = require('./inputs');
const { medianTimes, peakMemory, run } = require('./measure');
const { cdkSynth } = require('../scripts/cdk-cli');

const ROOT = path.join(__dirname, '..');
const NODE = process.execPath;
const CFN_LINT = path.join(ROOT, '.tools', 'cfn-lint', 'bin', 'cfn-lint');
const APP = path.join(__dirname, 'app.js');
const WITHOUT_VALIDATOR = { CDK_VALIDATION: 'false' };
const CHECKED = { statuses: [0, 1] };

// Node reads these certificates at every start, which would flatter each ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const scratch = mkdtempSync(path.join(os.tmpdir(), 'kube-perimeter-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const checkCommand = (input) => [NODE, path.join(ROOT, 'lib', 'cli', 'main.js'), 'check', input];
const ms = (time) => `${Math.round(time)} ms`;

function row(what, figures, ratio, { most, least }) {
  const isMet = most ? ratio <= most : ratio >= least;
  if (!isMet) process.exitCode = 1;
  console.log(`| ${what} | ${figures} | ${ratio.toFixed(2)} | ${most ? `at most ${most}` : `at least ${least}`}${isMet ? '' : ' (missed)'} |`);
}

function start() {
  const folder = path.join(scratch, 'start');
  run([NODE, APP, 'ours'], { env: { ...process.env, ...WITHOUT_VALIDATOR, CDK_OUTDIR: folder, CDK_CONTEXT_JSON: '{"aws:cdk:enable-path-metadata":true}' } });
  const template = path.join(folder, 'Bench.template.json');
  const what = `\`check\` on a ${Math.round(statSync(template).size / 1000)} KB template`;
  const check = () => run(checkCommand(template), CHECKED);

  const [checking, bare] = medianTimes([check, () => run([NODE, '-e', '0'])], 61);
  row(`${what}, against \`node -e 0\``, `${ms(checking)}, ${ms(bare)}`, checking / bare, { most: 2 });
  // cfn-lint's status is a sum of 2, 4 and 8 for its errors, warnings and notes.
  const [linting, again] = medianTimes([() => run([CFN_LINT, template], { statuses: [0, 4, 8, 12] }), check], 5);
  row(`cfn-lint, against ${what}`, `${ms(linting)}, ${ms(again)}`, linting / again, { least: 5 });
}

function growth() {
  for (const { name, from, files } of SERIES) {
    const commands = [from * 10, from].map((count) => {
      const folder = path.join(scratch, `${name}-${count}`);
      mkdirSync(folder);
      for (const [file, text] of Object.entries(files(count))) writeFileSync(path.join(folder, file), text);
      return checkCommand(folder);
    });
    const [large, small] = medianTimes(commands.map((command) => () => run(command, CHECKED)), 5);
    row(`Time for ${from * 10} ${name}, against ${from}`, `${ms(large)}, ${ms(small)}`, large / small, { most: 12 });
    const [more, less] = commands.map((command) => peakMemory(command, CHECKED));
    row(`Memory for ${from * 10} ${name}, against ${from}`, `${Math.round(more)} MiB, ${Math.round(less)} MiB`, more / less, { most: 12 });
  }
}

function synth() {
  const outputOf = (kind) => path.join(scratch, kind);
  const synthesize = (kind) => () => {
    rmSync(outputOf(kind), { recursive: true, force: true });
    const { status, stderr } = cdkSynth(scratch, ['--app', `"${NODE}" "${APP}" ${kind}`, '--output', outputOf(kind)], { env: WITHOUT_VALIDATOR });
    if (status !== 0) throw new Error(stderr);
  };
  const [ours, plain] = medianTimes([synthesize('ours'), synthesize('plain')], 9);
  const count = (kind) => Object.keys(JSON.parse(readFileSync(path.join(outputOf(kind), 'Bench.template.json'))).Resources).length;
  row(`\`cdk synth\` with these constructs (${count('ours')} resources), against plain CDK (${count('plain')})`, `${ms(ours)}, ${ms(plain)}`, ours / plain, { most: 1.1 });
}

const PARTS = { start, growth, synth };
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!asked.every((part) => Object.hasOwn(PARTS, part))) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);

console.log('| Measure | Figures | Ratio | Target |\n| --- | --- | --- | --- |');
for (const part of asked) PARTS[part]();
console.log(`\nMeasured with Node ${process.versions.node} on ${os.type()}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}.`);
