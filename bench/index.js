// Prints the table of docs/performance.md, or the parts that are named. The status is 1 if a target is missed.
const os = require('node:os');
const { growth } = require('./growth');
const { peer } = require('./peer');
const { synth } = require('./synth');

const PARTS = { peer, growth, synth };

// Node would read these certificates at every start, which distorts each ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

function targetText({ most, least }) {
  if (most) return `at most ${most}`;
  return least ? `at least ${least}` : 'none';
}

function printRow(row) {
  const { what, figures, ratio, most = Infinity, least = 0 } = row;
  const isMissed = ratio > most || ratio < least;
  if (isMissed) process.exitCode = 1;
  console.log(`| ${what} | ${figures} | ${ratio.toFixed(2)} | ${targetText(row)}${isMissed ? ' (missed)' : ''} |`);
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!asked.every((part) => Object.hasOwn(PARTS, part))) {
  throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
}

console.log('| Measure | Figures | Ratio | Target |\n| --- | --- | --- | --- |');
for (const part of asked) {
  for (const row of PARTS[part]()) printRow(row);
}
const machine = `${os.type()}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`;
console.log(`\nMeasured with Node ${process.versions.node} on ${machine}.`);
