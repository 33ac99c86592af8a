const { spawnSync } = require('node:child_process');
const { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const ROOT = path.join(__dirname, '..');
const GNU_TIME = '/usr/bin/time';

const scratch = mkdtempSync(path.join(os.tmpdir(), 'kube-perimeter-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files, by their paths. */
function scratchFolder(files = {}) {
  const folder = mkdtempSync(path.join(scratch, 'input-'));
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return folder;
}

const checkCommand = (input) => [process.execPath, path.join(ROOT, 'lib', 'cli', 'main.js'), 'check', input];

/** Runs a program, and throws unless its exit status is one of those expected. */
function run([program, ...args], { statuses = [0], ...options } = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (!statuses.includes(result.status)) {
    throw new Error(`${[program, ...args].join(' ')} failed: ${result.error ?? result.stderr}`);
  }
  return result;
}

/** The wall-clock time of an action. */
function timed(action) {
  const start = performance.now();
  action();
  return { milliseconds: performance.now() - start };
}

/** The wall-clock time and peak resident memory of a program. */
function measured(command, options) {
  const report = path.join(scratch, 'peak-memory');
  const { milliseconds } = timed(() =>
    run([GNU_TIME, '--quiet', '--format=%M', `--output=${report}`, ...command], options),
  );
  return { milliseconds, mebibytes: Number(readFileSync(report, 'utf8')) / 1024 };
}

/** Takes two measurements in each round. They take turns to go first, so that a drift in speed falls on both alike. */
function inRounds(count, measureFirst, measureSecond) {
  return Array.from({ length: count }, (_, round) => {
    if (round % 2 === 0) return { first: measureFirst(), second: measureSecond() };
    return { second: measureSecond(), first: measureFirst() };
  });
}

const median = (numbers) => numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The median of each side, and the median of the rounds' ratios. */
function compare(rounds, quantity, unit) {
  const figureOf = (side) => `${Math.round(median(rounds.map((round) => round[side][quantity])))} ${unit}`;
  return {
    figures: `${figureOf('first')}, ${figureOf('second')}`,
    ratio: median(rounds.map(({ first, second }) => first[quantity] / second[quantity])),
  };
}

const compareTime = (rounds) => compare(rounds, 'milliseconds', 'ms');
const compareMemory = (rounds) => compare(rounds, 'mebibytes', 'MiB');

module.exports = { ROOT, checkCommand, compareMemory, compareTime, inRounds, measured, run, scratchFolder, timed };
