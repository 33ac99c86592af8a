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
  const { status, stdout, stderr } = spawnSync('npx', ['jsii-diff', older, ROOT, '--error-on=all', '--keys'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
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

const typesIn = (file: string) => Object.values<any>(JSON.parse(read(file)).types);

// jsii-diff allows a new optional parameter, but Go callers must pass every one.
test('no released function has gained a parameter', () => {
  const arities = (file: string) =>
    Object.fromEntries(
      typesIn(file).flatMap(({ name, initializer, methods = [] }) =>
        [...(initializer ? [{ name: 'constructor', ...initializer }] : []), ...methods].map((each) => [
          `${name}.${each.name}`,
          each.parameters?.length ?? 0,
        ]),
      ),
    );
  expect(arities('.jsii')).toMatchObject(arities('test/api-baseline.json'));
});

test('every type and member is documented, and every optional prop has a default', () => {
  const lacking = typesIn('.jsii').flatMap((type) =>
    [type, ...(type.properties ?? []), ...(type.methods ?? []), ...(type.members ?? [])]
      .filter(({ docs, optional }) => !docs?.summary || (type.datatype && optional && !docs.default))
      .map(({ name }) => `${type.name}.${name}`),
  );
  expect(lacking).toEqual([]);
});
