import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Stack } from './stack';
import type { Reader } from '../../../read/reader';
import { BadInput, member, textAt } from '../../documents/document';
import { LIMITS } from '../../documents/limits';

export const NESTED_STACK_TYPE = 'AWS::CloudFormation::Stack';

/** Attaches the nested stacks whose templates are at hand, and theirs. Returns them all. */
export function attachNestedStacks(reader: Reader, root: Stack): Stack[] {
  const stacks = [root];
  for (const stack of stacks) {
    for (const [logicalId, raw] of stack.section('Resources')) {
      const file = member(raw, 'Type') === NESTED_STACK_TYPE ? templateFileOf(stack, raw) : undefined;
      if (file === undefined) continue;
      const refuse = (cause: string, fix: string) =>
        new BadInput(cause, fix, stack === root ? stack.locate('Resources', logicalId).line : undefined);
      if (isWithin(stack, resolve(file))) {
        throw refuse(`${file} is nested in itself.`, 'Correct the TemplateURL that closes the circle.');
      }
      if (stacks.length > LIMITS.nestedStacks) {
        throw refuse(`The template nests more than the limit of ${LIMITS.nestedStacks} stacks.`, 'Split it.');
      }

      const document = reader.parseFile(file)?.[0];
      if (!document) continue;
      const environment = { ...stack.environment, stackName: undefined };
      const nested = new Stack(
        stack.deployment,
        { ...stack.source, file, document, environment },
        { stack, logicalId },
      );
      stack.nested.set(logicalId, nested);
      stacks.push(nested);
    }
  }
  return stacks.slice(1);
}

function isWithin(stack: Stack | undefined, file: string): boolean {
  return stack !== undefined && (resolve(stack.source.file) === file || isWithin(stack.parent?.stack, file));
}

/** CDK names an asset; a template meant for `aws cloudformation package` names a path. */
function templateFileOf({ source }: Stack, raw: unknown): string | undefined {
  const url = member(raw, 'Properties', 'TemplateURL');
  const hash = /([\da-f]{64})\.json/.exec(JSON.stringify(url ?? ''))?.[1];
  const asset = hash && source.assets?.().get(hash);
  if (asset) return asset;

  const path = textAt(raw, 'Metadata', 'aws:asset:path') ?? url;
  if (typeof path !== 'string' || path === '' || path.includes('://') || isAbsolute(path)) return undefined;
  const file = join(dirname(source.file), path);
  return existsSync(file) ? file : undefined;
}
