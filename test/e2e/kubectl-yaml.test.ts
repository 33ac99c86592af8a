import { execFileSync } from 'node:child_process';
import { LOOSE_MANIFESTS } from '../support/kubectl-yaml';
import { tool } from '../support/tools';

test.each(LOOSE_MANIFESTS)('kubectl reads %j as the checker does', (input, spec) => {
  const args = ['annotate', '--local', '--filename', '-', '--output', 'json', 'a=b'];
  const output = execFileSync(tool('kubernetes-1.34', 'kubectl'), args, { input, env: { KUBECONFIG: '/dev/null' } });
  expect(JSON.parse(String(output)).spec).toEqual(spec);
});
