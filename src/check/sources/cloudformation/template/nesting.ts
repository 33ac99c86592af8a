import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Call, callsIn } from './calls';
import { Deployment } from './deployment';
import { Stack, TemplateSource } from './stack';
import { TemplateUrls } from './template-urls';
import { cached } from '../../../collections';
import { BadInput, Document, textAt } from '../../documents/document';
import { LIMITS } from '../../documents/limits';
import { Input } from '../../input';

/** The stacks that the templates make: each one that no other nests, with its nested stacks. */
export function deployedStacks(input: Input, deployment: Deployment, templates: readonly TemplateSource[]): Stack[] {
  const urls = new TemplateUrls(templates, input);
  const familyOf = (source: TemplateSource) =>
    input.attempt(source.file, () => withNestedStacks(input, urls, new Stack(deployment, source))) ?? [];
  const families = templates.map(familyOf).filter((family) => family.length > 0);

  // A nested template that was also found by itself is read only with its parent's parameters.
  const nestedFiles = new Set(families.flatMap(([, ...nested]) => nested.map(({ source }) => resolve(source.file))));
  const isTopLevel = ([root]: Stack[]) => !nestedFiles.has(resolve(root.source.file));

  const callers = possibleCallers(urls, families.filter(isTopLevel).flat());
  return families.flatMap((family) => {
    const { source } = family[0];
    if (callers.has(source)) return familyOf({ ...source, possibleCallers: callers.get(source) });
    return isTopLevel(family) ? family : [];
  });
}

/** For each template, the calls that may deploy it and were not followed. */
function possibleCallers(urls: TemplateUrls, stacks: readonly Stack[]): Map<TemplateSource, Call[]> {
  const callers = new Map<TemplateSource, Call[]>();
  for (const call of stacks.flatMap(callsIn).filter(({ stack, logicalId }) => !stack.nested.has(logicalId))) {
    for (const template of urls.candidatesFor(call)) cached(callers, template, () => []).push(call);
  }
  return callers;
}

/** A stack, the nested stacks whose templates are at hand, and theirs. */
function withNestedStacks(input: Input, urls: TemplateUrls, root: Stack): Stack[] {
  const stacks = [root];
  for (const stack of stacks) {
    // Loops are expanded now, while a fault in one can still be laid to its file.
    stack.section('Conditions');
    stack.section('Outputs');

    for (const call of callsIn(stack).filter(({ isNested }) => isNested)) {
      const { logicalId } = call;
      const local = localFileOf(call);
      const template: { file: string; document?: Document } | undefined = local
        ? { file: local }
        : urls.templateFor(call);
      if (!template) continue;

      const { file } = template;
      const refusal = (cause: string, fix: string) =>
        new BadInput(cause, fix, stack === root ? stack.locate('Resources', logicalId).line : undefined);
      if (isWithin(stack, resolve(file))) {
        throw refusal(`${file} is nested in itself.`, 'Correct the TemplateURL that closes the circle.');
      }
      if (stacks.length > LIMITS.nestedStacks) {
        throw refusal(`The template nests more than the limit of ${LIMITS.nestedStacks} stacks.`, 'Split it.');
      }

      const document = template.document ?? input.parseFile(file);
      if (!document) continue;
      const environment = { ...stack.environment, stackName: undefined };
      const nested = new Stack(
        stack.deployment,
        { ...stack.source, file, document, environment, isNamedByUrl: !local },
        { stack, logicalId },
      );
      stack.nested.set(logicalId, nested);
      stacks.push(nested);
    }
  }
  return stacks;
}

function isWithin(stack: Stack | undefined, file: string): boolean {
  return stack !== undefined && (resolve(stack.source.file) === file || isWithin(stack.parent?.stack, file));
}

/** The file of the cloud assembly whose hash stands in a URL. */
export function assetNamedBy(source: TemplateSource, url: string): string | undefined {
  const hash = /([\da-f]{64})\.json/.exec(url)?.[1];
  return hash && source.assets?.().get(hash);
}

/** CDK names an asset, and a template that is meant for `aws cloudformation package` names a path. */
function localFileOf({ stack: { source }, raw, url }: Call): string | undefined {
  const asset = assetNamedBy(source, JSON.stringify(url ?? ''));
  if (asset) return asset;

  const path = textAt(raw, 'Metadata', 'aws:asset:path') ?? url;
  if (typeof path !== 'string' || path === '' || path.includes('://') || isAbsolute(path)) return undefined;
  const file = join(dirname(source.file), path);
  return existsSync(file) ? file : undefined;
}
