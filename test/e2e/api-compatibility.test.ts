import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { ROOT } from '../support/tools';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

/** Compares the compiled API with an older one. */
function jsiiDiff(baseline: object) {
  const older = scratchFolder({ '.jsii': JSON.stringify(baseline), 'package.json': read('package.json') });
  symlinkSync(join(ROOT, 'node_modules'), join(older, 'node_modules'));
  const { status, stdout, stderr } = spawnSync('npx', ['jsii-diff', older, ROOT, '--error-on=all', '--keys'], { cwd: ROOT, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

test('the API is compatible with the released one', () => {
  expect(jsiiDiff(JSON.parse(read('test/api-baseline.json')))).toMatchObject({ status: 0 });
});

test('a removed method would be a break', () => {
  const baseline = JSON.parse(read('test/api-baseline.json'));
  baseline.types['cdk-kube-perimeter.Allowlist'].methods.push({ name: 'gone', docs: { stability: 'stable' } });
  expect(jsiiDiff(baseline)).toEqual({ status: 1, output: expect.stringContaining('Allowlist.gone') });
});
