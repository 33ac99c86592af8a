// A generated repository of many applications, in which few files define an endpoint.
const { times } = require('./common');
const {
  clusterIpService,
  configMap,
  customResourceDefinition,
  deployment,
  loadBalancerService,
} = require('./manifests');
const { loadBalancerTemplate, storageTemplate, workerTemplate } = require('./templates');

const json = (value) => JSON.stringify(value, undefined, 2);

const pipeline = (name) => `stages: [test, release]
test:
  image: node:22
  script:
    - npm ci
    - npm test
release:
  only: [main]
  script:
    - docker build --tag registry.example.com/${name} .
`;

function packageJson(name) {
  const dependencies = Object.fromEntries(times(25, (index) => [`library-${index}`, '^1.0.0']));
  return json({ name, version: '1.4.2', scripts: { test: 'jest' }, dependencies });
}

/** Twenty files, of which one has an endpoint. */
function application(index) {
  const name = `app-${index}`;
  const environment = (stage) => ({
    [`deploy/${stage}/deployment.yaml`]: deployment(`${name}-${stage}`),
    [`deploy/${stage}/config.yaml`]: configMap(`${name}-${stage}`),
  });
  const endpoint =
    index % 4 === 0
      ? { 'infra/load-balancer.json': loadBalancerTemplate(1, 3) }
      : { 'deploy/prod/load-balancer.yaml': loadBalancerService(index) };
  const files = {
    ...environment('dev'),
    ...environment('staging'),
    ...environment('prod'),
    ...endpoint,
    'deploy/prod/service.yaml': clusterIpService(name),
    'deploy/prod/worker.yaml': deployment(`${name}-worker`),
    'deploy/crds/widgets.yaml': customResourceDefinition(name),
    'infra/storage.json': storageTemplate(name),
    'infra/worker.yaml': workerTemplate(name),
    'ci/build.yml': pipeline(name),
    'ci/nightly.yml': pipeline(`${name}-nightly`),
    'package.json': packageJson(name),
    'tsconfig.json': json({ compilerOptions: { strict: true, target: 'ES2022' }, include: ['src'] }),
    'src/index.ts': `export const name = '${name}';\n`,
    'src/server.ts': "export { name } from './index';\n",
    'test/index.test.ts': "import '../src';\n",
    'README.md': `# ${name}\n`,
  };
  return Object.entries(files).map(([file, text]) => [`teams/team-${index % 10}/${name}/${file}`, text]);
}

/** The text of each file, by its path. */
function repository(applications) {
  return Object.fromEntries(times(applications, application).flat());
}

module.exports = { repository };
