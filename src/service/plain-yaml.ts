import { Token } from 'aws-cdk-lib';
import { PerimeterError } from '../core/errors';
import { toYaml } from '../core/yaml';

/** Objects as YAML for use outside CDK, where nothing would resolve a token. */
export function plainYaml(where: string, objects: readonly object[]): string {
  const path = objects.map((object) => pathOfToken(object)).find((found) => found);
  if (!path) return toYaml(...objects);
  throw new PerimeterError('token-not-allowed', {
    where,
    problem: `${path.join('.')} is a token, which has no value until deployment.`,
    fix: 'Write the value out, or hand toJson() to a construct that applies manifests.',
  });
}

function pathOfToken(value: unknown): string[] | undefined {
  if (Token.isUnresolved(value)) return [];
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, child] of Object.entries(value)) {
    const path = pathOfToken(child);
    if (path) return [key, ...path];
  }
  return undefined;
}
