const { readdirSync, rmSync } = require('node:fs');
const path = require('node:path');
const { cdkSynth } = require('./cdk-cli');

const examples = path.join(__dirname, '..', 'examples');
const output = path.join(examples, 'cdk.out');

rmSync(output, { recursive: true, force: true });
const { status } = cdkSynth(examples, [], { stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);

console.log('\nTemplates:');
for (const file of readdirSync(output).filter((name) => name.endsWith('.template.json'))) {
  console.log(`  ${path.relative(process.cwd(), path.join(output, file))}`);
}
