import { isAscii } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFile, scratchFolder } from '../support/scratch';
import { ROOT } from '../support/tools';

const COMMAND = join(ROOT, 'lib', 'cli', 'main.js');
const OPEN_CLUSTER = '{ "Resources": { "Cluster": { "Type": "AWS::EKS::Cluster" } } }';

const WEBHOOK_FOR_PROBES = `apiVersion: apiserver.config.k8s.io/v1
kind: AuthorizationConfiguration
authorizers:
  - type: Webhook
    name: policy
    webhook:
      failurePolicy: Deny
      matchConditions: [{ expression: 'request.user.matches("anonymous$")' }]
`;

/** Code that prints, as its process ends, the packages that were loaded. */
const PRINT_PACKAGES = `process.on('exit', () => {
  const packages = Object.keys(require.cache).flatMap((file) => /.*node_modules.([^/]+)/.exec(file)?.[1] ?? []);
  console.error(JSON.stringify([...new Set(packages)]));
});`;

describe('the bundled command', () => {
  /** Checks standard input, after running some code in the same process. */
  function check(input: string | Buffer, firstRun = '', env = {}) {
    const args = ['--require', scratchFile('first.js', firstRun), COMMAND, 'check', '-'];
    return spawnSync(process.execPath, args, { encoding: 'utf8', input, env: { ...process.env, ...env } });
  }

  test.each([
    ['a template', OPEN_CLUSTER, 'error [open-to-internet]', []],
    ['a match condition', WEBHOOK_FOR_PROBES, 'error [webhook-blocks-probes]', ['js-yaml', '@bufbuild']],
    ['a mistake in YAML', 'a:\n\tb: 1', 'Tabs are not allowed', ['js-yaml', 'yaml']],
  ])('%s loads only the packages that it needs', (_, input, report, packages) => {
    const { stdout, stderr } = check(input, PRINT_PACKAGES);
    expect(stdout + stderr).toContain(report);
    expect(JSON.parse(stderr.trim().split('\n').at(-1)!)).toEqual(packages);
  });

  test.each([
    ['Windows-1252', Buffer.from(OPEN_CLUSTER.replace('Cluster', 'Caf\xe9\x96'), 'latin1')],
    ['UTF-16', Buffer.from(`\ufeff${OPEN_CLUSTER.replace('Cluster', 'Café–')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(OPEN_CLUSTER.replace('Cluster', 'Café–'), 'utf16le').swap16()],
  ])('it keeps the decoder of %s', (_, bytes) => {
    expect(check(bytes).stdout).toContain('Café–');
  });

  test('it is ASCII, which Node reads more quickly', () => {
    expect(isAscii(readFileSync(COMMAND))).toBe(true);
  });

  describe('after a crash', () => {
    const CRASH = 'require("node:buffer").isUtf8 = () => { throw new Error("broken"); };';

    test('it says how to learn more', () => {
      const { status, stderr } = check(OPEN_CLUSTER, CRASH, { KUBE_PERIMETER_DEBUG: '' });
      expect([status, stderr]).toEqual([
        2,
        expect.stringMatching(/^kube-perimeter failed: broken\nNothing was checked/),
      ]);
    });

    test('KUBE_PERIMETER_DEBUG shows the files and lines of the source', () => {
      const { status, stderr } = check(OPEN_CLUSTER, CRASH, { KUBE_PERIMETER_DEBUG: '1' });
      const source = join(ROOT, 'src', 'core', 'text-file.ts');
      const line =
        readFileSync(source, 'utf8')
          .split('\n')
          .findIndex((text) => text.includes('isUtf8(')) + 1;
      expect(status).toBe(2);
      expect(stderr).toContain(`${source}:${line}:`);
      expect(stderr).not.toContain(COMMAND);
    });
  });

  test('a long report reaches a pipe whole, and a reader that stops early changes no status', () => {
    const clusters = Array.from({ length: 2000 }, (_, index) => [`Cluster${index}`, { Type: 'AWS::EKS::Cluster' }]);
    const file = scratchFile('stack.json', JSON.stringify({ Resources: Object.fromEntries(clusters) }));
    const pipedTo = (reader: string) => {
      const script = `"$@" | ${reader}; exit "\${PIPESTATUS[0]}"`;
      return spawnSync('bash', ['-c', script, '-', process.execPath, COMMAND, 'check', file], { encoding: 'utf8' });
    };
    expect(pipedTo('tail -n 5')).toMatchObject({ status: 1, stdout: expect.stringContaining('2000 endpoints') });
    expect(pipedTo('head -n 1')).toMatchObject({ status: 1, stderr: '' });
  });

  test('a report that cannot be written gives status 2', () => {
    const readOnly = openSync(scratchFile('report.txt', ''), 'r');
    const { status, stderr } = spawnSync(process.execPath, [COMMAND, 'check', '-'], {
      encoding: 'utf8',
      input: OPEN_CLUSTER,
      stdio: ['pipe', readOnly, 'pipe'],
    });
    closeSync(readOnly);
    expect([status, stderr]).toEqual([2, expect.stringContaining('cannot write its report')]);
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
    // jsii cannot describe a subclass of Error.
    .concat('PerimeterError')
    .sort();
  const printDefined = (library: string) =>
    `console.log(JSON.stringify(Object.entries(${library}).filter(([, value]) => value).map(([name]) => name).sort()))`;

  test('every class and enum can be required, and imported by name', () => {
    expect(evaluate(printDefined('require("cdk-kube-perimeter")'))).toEqual(names);
    expect(evaluate(printDefined('await import("cdk-kube-perimeter")'), '--input-type=module')).toEqual(
      expect.arrayContaining(names),
    );
  });

  describe('in an app that is bundled', () => {
    const CLUSTER_APP = `
      const { App, Stack, aws_ec2: ec2 } = require('aws-cdk-lib');
      const { Access, KubeadmCluster, KubeadmConfig } = require('cdk-kube-perimeter');
      const stack = new Stack(new App(), 'Stack');
      const config = new KubeadmConfig({ kubernetesVersion: '1.34.3' });
      new KubeadmCluster(stack, 'Cluster', { vpc: new ec2.Vpc(stack, 'Vpc'), access: Access.vpcOnly(), config });`;

    function runBundled(app: string, ...external: string[]) {
      const folder = scratchFolder({ 'node_modules/.keep': '' });
      symlinkSync(ROOT, join(folder, 'node_modules', 'cdk-kube-perimeter'));
      symlinkSync(join(ROOT, 'node_modules', 'aws-cdk-lib'), join(folder, 'node_modules', 'aws-cdk-lib'));
      symlinkSync(join(ROOT, 'node_modules', 'constructs'), join(folder, 'node_modules', 'constructs'));
      const outfile = join(folder, 'dist', 'app.js');
      buildSync({
        stdin: { contents: app, resolveDir: folder },
        outfile,
        bundle: true,
        platform: 'node',
        external: ['aws-cdk-lib', 'constructs', ...external],
      });
      return spawnSync(process.execPath, [outfile], { encoding: 'utf8' });
    }

    test('a KubeadmCluster says what to mark as external', () => {
      expect(runBundled(CLUSTER_APP)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/boot-scripts-missing.*--external:cdk-kube-perimeter/),
      });
    });

    test('that advice works', () => {
      expect(runBundled(CLUSTER_APP, 'cdk-kube-perimeter').status).toBe(0);
    });

    test.each([
      ['office.json', '["44.10.20.0/24"]'],
      ['office.yaml', '- 44.10.20.0/24'],
      ['office.csv', 'cidr,name\n44.10.20.0/24,office'],
    ])('the reader of %s works', (name, content) => {
      const app = `require('cdk-kube-perimeter').Allowlist.fromFile(${JSON.stringify(scratchFile(name, content))})`;
      expect(runBundled(app)).toMatchObject({ status: 0, stderr: '' });
    });
  });

  test('an app without Services or kubeadm loads none of the large packages', () => {
    const { stderr } = spawnSync(
      process.execPath,
      ['--require', scratchFile('first.js', PRINT_PACKAGES), 'bench/app.js', 'ours'],
      {
        cwd: ROOT,
        encoding: 'utf8',
        env: { ...process.env, CDK_OUTDIR: scratchFolder(), CDK_VALIDATION: 'false' },
      },
    );
    const packages = JSON.parse(stderr);
    expect(packages).toContain('aws-cdk-lib');
    for (const name of ['@bufbuild', 'csv-parse', 'js-yaml']) expect(packages).not.toContain(name);
  });
});
