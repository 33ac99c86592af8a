import { awscdk, javascript, JsonFile } from 'projen';

export const JEST_OPTIONS: javascript.JestOptions = {
  jestVersion: '^30',
  updateSnapshot: javascript.UpdateSnapshot.NEVER,
  passWithNoTests: false,
  junitReporting: false,
  jestConfig: {
    collectCoverage: false,
    moduleNameMapper: { '^cdk-kube-perimeter$': '<rootDir>/src' },
    modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.tools/', '/cdk.out/'],
    setupFilesAfterEnv: ['<rootDir>/test/support/setup.ts'],
    testTimeout: 120_000,
  },
};

/** The commands that contributors and CI run. */
export function configureTasks(project: awscdk.AwsCdkConstructLibrary): void {
  // Plain scripts, because projen itself is not installed yet in a bare clone.
  for (const script of ['pretest', 'prestart']) project.setScript(script, 'node scripts/install-if-needed.js');

  project.testTask.reset('jest --ci --maxWorkers=100% --testPathIgnorePatterns=/test/e2e/ --testPathIgnorePatterns=/node_modules/', {
    receiveArgs: true,
  });
  project.removeTask('test:update');
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '1');
  project.compileTask.reset('jsii');
  project.compileTask.exec('node scripts/bundle-cli.js');

  project.addTask('test:e2e', {
    description: 'Test against real programs; .ci/install-tools installs them',
    steps: [{ spawn: 'compile' }, { exec: 'jest --ci --runInBand --roots=test/e2e', receiveArgs: true }],
  });
  project.addTask('start', {
    description: 'Synthesize the examples with the CDK CLI',
    steps: [{ spawn: 'compile' }, { exec: 'node scripts/synth-examples.js' }],
  });
  project.addTask('generate', {
    description: 'Bring every generated file up to date',
    steps: [{ spawn: 'default' }, { spawn: 'compile' }, { spawn: 'docgen' }, { exec: 'node scripts/generate-docs.js' }],
  });
  project.addTask('typecheck', {
    description: 'Type-check the source and the examples',
    steps: ['tsconfig.json', 'examples/tsconfig.json'].map((config) => ({ exec: `tsc --noEmit --project ${config}` })),
  });
}

/** Lets the type check and the linter read the examples, which import the package by name. */
export function configureExamples(project: awscdk.AwsCdkConstructLibrary): void {
  new JsonFile(project, 'examples/tsconfig.json', {
    obj: {
      extends: '../tsconfig.json',
      compilerOptions: { noEmit: true, rootDir: '..', paths: { 'cdk-kube-perimeter': ['../src/index.ts'] } },
      include: ['**/*.ts'],
      exclude: ['cdk.out'],
    },
  });
}
