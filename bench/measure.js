const { spawnSync } = require('node:child_process');
const path = require('node:path');

/** Runs a program, and throws unless its exit status is one of those expected. */
function run([program, ...args], { statuses = [0], ...options } = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (!statuses.includes(result.status)) throw new Error(`${[program, ...args].slice(0, 4).join(' ')} failed: ${result.error ?? result.stderr}`);
  return result;
}

/** The median milliseconds of each action. They take turns, so that a change in the machine's load falls on all alike. */
function medianTimes(actions, rounds) {
  const times = actions.map(() => []);
  for (let round = 0; round < rounds; round++) {
    actions.forEach((action, index) => {
      const start = performance.now();
      action();
      times[index].push(performance.now() - start);
    });
  }
  return times.map((samples) => samples.sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

/** The peak resident memory of a Node program, in MiB. */
function peakMemory([node, ...args], options) {
  const { output } = run([node, '--require', path.join(__dirname, 'report-memory.js'), ...args], { ...options, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  return Number(output[3]) / 1024;
}

module.exports = { run, medianTimes, peakMemory };
