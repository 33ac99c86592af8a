import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';

const app = new App();

// Each file in stacks/ exports one example. OfficeClusterStack becomes the stack OfficeCluster.
for (const file of readdirSync(join(__dirname, 'stacks')).filter((name) => name.endsWith('.ts'))) {
  for (const [name, Example] of Object.entries<typeof Stack>(module.require(`./stacks/${file}`))) {
    new Example(app, name.replace(/Stack$/, ''));
  }
}
