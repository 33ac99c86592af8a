const { spawnSync } = require('node:child_process');
const path = require('node:path');

/** Runs a program, and throws unless its exit status is one of those expected. */
function run([program, ...args], { statuses = [0], ...options } = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (!statuses.includes(result.status)) {
    throw new Error(`${[program, ...args].slice(0, 4).join(' ')} failed: ${result.error ?? result.stderr}`);
  }
  return result;
}

const median = (numbers) => numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)];

function timeOf(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/**
 * The median milliseconds of two actions, and the median of their ratios.
 * Each round runs both, and they take turns to go first, so that a change in the machine's speed falls on both alike.
 */
function compareTimes(first, second, rounds) {
  const pairs = Array.from({ length: rounds }, (_, round) =>
    round % 2 === 0 ? [first, second].map(timeOf) : [second, first].map(timeOf).reverse(),
  );
  return {
    figures: [0, 1].map((side) => `${Math.round(median(pairs.map((pair) => pair[side])))} ms`).join(', '),
    ratio: median(pairs.map(([a, b]) => a / b)),
  };
}

/** The peak resident memory of a Node program, in MiB. */
function peakMemory([node, ...args], options) {
  const { output } = run([node, '--require', path.join(__dirname, 'report-memory.js'), ...args], {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  return Number(output[3]) / 1024;
}

module.exports = { run, compareTimes, peakMemory };
