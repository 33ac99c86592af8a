import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { ROOT } from '../support/tools';

const OPEN_CLUSTER = '{ "Resources": { "Cluster": { "Type": "AWS::EKS::Cluster" } } }';

describe('the bytecode cache', () => {
  function installation(files = {}) {
    const folder = scratchFolder(files);
    cpSync(join(ROOT, 'lib', 'cli'), join(folder, 'lib', 'cli'), { recursive: true });
    const cache = join(folder, 'node_modules', '.cache', 'kube-perimeter', 'check');
    const run = (...args: string[]) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [join(folder, 'lib', 'cli', 'main.js'), ...args], {
        encoding: 'utf8',
        input: OPEN_CLUSTER,
      });
      return { status, stdout, stderr };
    };
    return { run, cache, file: join(cache, 'start.part.js.bytecode') };
  }
  const REPORT = { status: 1, stdout: expect.stringContaining('error [open-to-internet] Cluster'), stderr: '' };

  test('a new kind of run adds its functions, and the same kind writes nothing', () => {
    const { run, cache, file } = installation();
    run('check', 'missing.json');
    const afterFailure = statSync(file);
    expect(run('check', '-')).toEqual(REPORT);
    const afterCheck = statSync(file);
    expect(afterCheck.size).toBeGreaterThan(afterFailure.size);
    expect(run('check', '-')).toEqual(REPORT);
    expect(statSync(file).ino).toBe(afterCheck.ino);
    expect(readdirSync(cache)).toEqual(['start.part.js.bytecode']);
  });

  test('it keeps no argument', () => {
    const { run, file } = installation();
    run('check', '-', '--parameter', 'Password=swordfish');
    expect(readFileSync(file, 'latin1')).not.toContain('swordfish');
  });

  test.each<[string, (content: Buffer) => Buffer]>([
    ['empty', () => Buffer.alloc(0)],
    ['cut short', (content) => content.subarray(0, 5000)],
    ['without its start', (content) => content.subarray(5000)],
    [
      'of another build',
      (content) => Buffer.from(content.toString('latin1').replace(/"build":"\w/, '"build":"x'), 'latin1'),
    ],
    ['that V8 rejects', (content) => Buffer.from(content).fill(0, 0, 16)],
  ])('one %s is replaced', (_, damage) => {
    const { run, file } = installation();
    run('check', '-');
    const damaged = damage(readFileSync(file));
    writeFileSync(file, damaged);
    expect(run('check', '-')).toEqual(REPORT);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  });

  test('the command works where none can be written', () => {
    expect(installation({ node_modules: 'a file' }).run('check', '-')).toEqual(REPORT);
  });
});

describe('the compiled library', () => {
  const evaluate = (code: string, ...flags: string[]) =>
    JSON.parse(spawnSync(process.execPath, [...flags, '-e', code], { cwd: ROOT, encoding: 'utf8' }).stdout);
  const types = Object.values<{ kind: string; name: string }>(
    JSON.parse(readFileSync(join(ROOT, '.jsii'), 'utf8')).types,
  );
  const names = types
    .filter(({ kind }) => kind !== 'interface')
    .map(({ name }) => name)
    .sort();
  const printDefined = (library: string) =>
    `console.log(JSON.stringify(Object.entries(${library}).filter(([, value]) => value).map(([name]) => name).sort()))`;

  test('every class and enum can be required, and imported by name', () => {
    expect(evaluate(printDefined('require("cdk-kube-perimeter")'))).toEqual(names);
    expect(evaluate(printDefined('await import("cdk-kube-perimeter")'), '--input-type=module')).toEqual(
      expect.arrayContaining(names),
    );
  });

  test('an app without Services or kubeadm loads none of their code', () => {
    const loaded = evaluate(`
      process.argv[2] = 'ours';
      Object.assign(process.env, { CDK_OUTDIR: ${JSON.stringify(scratchFolder())}, CDK_VALIDATION: 'false' });
      require('./bench/app');
      process.on('exit', () => console.log(JSON.stringify(Object.keys(require.cache))));
    `);
    expect(loaded.filter((file: string) => file.startsWith(join(ROOT, 'lib')))).toEqual(
      ['index.js', 'base.bundle.js'].map((file) => join(ROOT, 'lib', file)),
    );
  });
});
