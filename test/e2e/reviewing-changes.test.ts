import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { scratchFolder } from '../support/scratch';
import { ROOT, tool } from '../support/tools';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const [workflow, hook] = [...read(ROOT, 'docs', 'reviewing-changes.md').matchAll(/^```yaml\n([^]*?)^```/gm)].map(
  ([, text]) => text,
);
const [NARROW, WIDE] = ['old', 'new'].map((name) => read(ROOT, 'examples', 'review', `${name}.yaml`));

/** Two checkouts that are synthesized already. In `new`, npx finds the built command, and a `cdk` that has nothing left to do. */
function workspace(old: string, now: string) {
  const folder = scratchFolder({
    'old/cdk.out/Stack.yaml': old,
    'new/cdk.out/Stack.yaml': now,
    'new/package.json': '{}',
  });
  const bin = join(folder, 'new', 'node_modules', '.bin');
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'kube-perimeter'), `#!/bin/sh\nexec node '${join(ROOT, 'lib', 'cli', 'main.js')}' "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(join(bin, 'cdk'), '#!/bin/sh\n', { mode: 0o755 });
  return folder;
}

function shell(script: string, cwd: string) {
  const env = { ...process.env, GITHUB_STEP_SUMMARY: join(cwd, 'summary.md'), npm_config_offline: 'true' };
  return spawnSync('bash', ['-e', '-c', script], { cwd, env, encoding: 'utf8' });
}

test('actionlint accepts the workflow, and refuses a broken copy', () => {
  const lint = (input: string) =>
    spawnSync(tool('linters', 'actionlint'), ['-shellcheck', tool('linters', 'shellcheck'), '-'], {
      input,
      encoding: 'utf8',
    });
  expect(lint(workflow)).toMatchObject({ status: 0, stdout: '' });
  expect(lint(workflow.replace('github.token', 'github.tokn')).status).toBe(1);
});

test.each([
  [NARROW, WIDE, 1, 'Review needed'],
  [WIDE, NARROW, 0, 'No review needed'],
])("the workflow's comparison, case %#", (old, now, status, verdict) => {
  const step = parse(workflow).jobs.diff.steps.find(({ name }: any) => name === 'Compare');
  const folder = workspace(old, now);
  const cwd = join(folder, step['working-directory']);
  expect(shell(step.run, cwd).status).toBe(status);
  expect(read(folder, 'report.md')).toContain(`## kube-perimeter: ${verdict}`);
  expect(read(cwd, 'summary.md')).toBe(read(folder, 'report.md'));
});

test.each([
  [NARROW, 0],
  [NARROW.replace('44.10.20.0/24', '0.0.0.0/0'), 1],
])('the hook, case %#', (template, status) => {
  const result = shell(parse(hook).repos[0].hooks[0].entry, join(workspace('', template), 'new'));
  expect(result).toMatchObject({ status, stdout: expect.stringContaining('1 endpoint') });
});
