// Finds the file that a nested stack's S3 URL stands for, among the templates that were read.
import { basename, dirname, join, resolve } from 'node:path';
import { Deployment } from './deployment';
import { Stack, TemplateSource } from './stack';
import { groupBy } from '../../../collections';
import { choicesOf, partsOf, textOf } from '../../../model/data';
import { entriesOf, member } from '../../documents/document';

export class TemplateUrls {
  private readonly templates: readonly TemplateSource[];
  private readonly byName: Map<string, TemplateSource[]>;

  constructor(all: readonly TemplateSource[]) {
    // A cloud assembly's stacks are deployed by CDK, and never nested by URL.
    this.templates = all.filter(({ name }) => name === undefined);
    this.byName = groupBy(this.templates, ({ file }) => basename(file));
  }

  /** The template that the end of the URL leads to, from the stack's own folder or one above it. The longest match wins, and then the nearest. */
  templateFor(stack: Stack, raw: unknown): TemplateSource | undefined {
    const [steps, ...others] = endingsOf(stack, raw);
    if (!steps || others.length > 0) return undefined;
    const byPath = new Map(this.namedLike(stack, raw, steps).map((template) => [resolve(template.file), template]));
    if (byPath.size === 0) return undefined;

    const folders = foldersAbove(resolve(stack.source.file));
    const paths = steps.flatMap((_, start) => folders.map((folder) => join(folder, ...steps.slice(start))));
    return paths.map((path) => byPath.get(path)).find((template) => template !== undefined);
  }

  /** The templates that the URL may stand for, where it leads to none of them surely. */
  candidatesFor(stack: Stack, raw: unknown): readonly TemplateSource[] {
    if (stack.source.name !== undefined || passedParameters(raw).length === 0) return [];
    return endingsOf(stack, raw).flatMap((steps) => {
      const hasFileName = /^[^.]+\./.test(steps.at(-1)!);
      return hasFileName
        ? this.namedLike(stack, raw, steps)
        : this.templates.filter((template) => fits(template, stack, raw));
    });
  }

  private namedLike(stack: Stack, raw: unknown, steps: readonly string[]): TemplateSource[] {
    return (this.byName.get(steps.at(-1)!) ?? []).filter((template) => fits(template, stack, raw));
  }
}

export function passedParameters(raw: unknown): string[] {
  const names = entriesOf(member(raw, 'Properties', 'Parameters')).map(([name]) => name);
  return names.filter((name) => !name.startsWith('Fn::'));
}

/** CloudFormation refuses a nested stack that is passed a parameter which its template does not declare. */
function fits({ file, document }: TemplateSource, parent: Stack, raw: unknown): boolean {
  const declares = (name: string) => member(document.value, 'Parameters', name) !== undefined;
  return resolve(file) !== resolve(parent.source.file) && passedParameters(raw).every(declares);
}

/** The known end of the URL's path, as its steps. A condition can give several. */
function endingsOf(stack: Stack, raw: unknown): string[][] {
  const url = rehearsalOf(stack).evaluate(member(raw, 'Properties', 'TemplateURL'));
  return choicesOf(url).map(({ value }) => {
    const [path] = (textOf(partsOf(value).at(-1)) ?? '').split('?');
    return path.split('/');
  });
}

/** A stack remembers what it evaluates, and cannot see other stacks yet. So a URL is evaluated in a copy. */
function rehearsalOf({ deployment, source, parent }: Stack): Stack {
  return new Stack(
    new Deployment(deployment.options),
    source,
    parent && { ...parent, stack: rehearsalOf(parent.stack) },
  );
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
