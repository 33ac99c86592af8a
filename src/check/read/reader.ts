import { resolve } from 'node:path';
import { makeIdsUnique } from './ids';
import { Declaration, InputProblem, Inputs, Unread } from './inputs';
import { isManifest, manifestsIn } from './manifests';
import { PerimeterError } from '../../core/errors';
import { quote } from '../../core/text';
import { readTextFile } from '../../core/text-file';
import { Collected, collectStack } from '../sources/cloudformation/template/contents';
import { Deployment } from '../sources/cloudformation/template/deployment';
import { attachNestedStacks } from '../sources/cloudformation/template/nesting';
import { Stack, TemplateSource } from '../sources/cloudformation/template/stack';
import { BadInput, Document, isRaw, member, Path } from '../sources/documents/document';
import { LIMITS } from '../sources/documents/limits';
import { parseDocuments } from '../sources/documents/parse';

export interface ReadOptions {
  /** Values of template parameters, by `Key` or `Stack:Key`. */
  readonly parameters?: ReadonlyMap<string, string>;
  /** By construct path, with intrinsic functions as a template has them. */
  readonly declarations?: ReadonlyMap<string, Declaration<unknown>>;
}

/** Takes in files one by one, then resolves the references between them. A bad file becomes a problem and stops nothing. */
export class Reader {
  private readonly collected: Collected = { resources: [], manifests: [], problems: [], unread: [] };
  private readonly deployment: Deployment;
  private readonly roots: Stack[] = [];
  private readonly visited = new Set<string>();
  private readonly parsed = new Map<string, Document[] | undefined>();

  constructor(options: ReadOptions = {}) {
    this.deployment = new Deployment(options.parameters ?? new Map(), options.declarations ?? new Map());
  }

  report(problem: InputProblem): void {
    this.collected.problems.push(problem);
  }

  skip(unread: Unread): void {
    this.collected.unread.push(unread);
  }

  isFirstVisit(file: string): boolean {
    return this.visited.size < this.visited.add(resolve(file)).size;
  }

  readText(file: string, descriptor?: number): string | undefined {
    return this.attempt(file, () => readTextFile(descriptor ?? file, LIMITS.fileMebibytes));
  }

  /** For a file that another names. */
  parseFile(file: string): Document[] | undefined {
    if (!this.parsed.has(file)) {
      const text = this.readText(file);
      this.parsed.set(
        file,
        text === undefined ? undefined : this.attempt(file, () => requireContent(parseDocuments(text, file))),
      );
    }
    return this.parsed.get(file);
  }

  /** @param isNamed whether the user named this very file, so that content of another kind is a problem */
  addText(text: string, file: string, isNamed = true): void {
    this.attempt(file, () => {
      const documents = parseDocuments(text, file).filter(({ value }) => value !== null);
      if (
        !isNamed &&
        !documents.some(({ value }) => isTemplate(value) || isSavedTemplate(value) || [value].flat().some(isManifest))
      ) {
        return;
      }
      for (const document of requireContent(documents)) this.addDocument(document, file);
    });
  }

  addTemplate(source: TemplateSource): void {
    this.roots.push(new Stack(this.deployment, source));
  }

  finish(): Inputs {
    const families = this.roots.map(
      (root) =>
        this.attempt(root.source.file, () => {
          // Loops are expanded now, while a fault in one can still be laid to its file.
          const family = [root, ...attachNestedStacks(this, root)];
          for (const stack of family) for (const name of ['Conditions', 'Outputs'] as const) stack.section(name);
          return family;
        }) ?? [],
    );
    // A nested template that was also found by itself is read only with its parent's parameters.
    const nestedFiles = new Set(
      families.flatMap((family) => family.slice(1).map(({ source }) => resolve(source.file))),
    );
    const { stacks } = this.deployment;
    for (const stack of families.filter(([root]) => root && !nestedFiles.has(resolve(root.source.file))).flat()) {
      stacks.push(stack);
    }
    for (const stack of stacks) collectStack(stack, this.collected);

    for (const key of this.deployment.unusedParameters()) {
      this.report({
        location: { file: '--parameter' },
        cause: `No template has a parameter ${quote(key)}.`,
        fix: 'Check its spelling.',
      });
    }
    const { resources, manifests } = this.collected;
    makeIdsUnique(resources, ({ path, stack, id }) => (path === undefined ? `${stack}:${id}` : path));
    makeIdsUnique(manifests, ({ location, id }) => `${location.file}:${id}`);
    return this.collected;
  }

  private addDocument(document: Document, file: string): void {
    const { value, source } = document;
    if (isTemplate(value)) return this.addTemplate({ file, document });
    if (isSavedTemplate(value)) return this.addTemplate({ file, document: templateBodyOf(document) });

    const locate = (path: Path) => ({ file, line: document.lineOf(path) });
    const reject = (path: Path) =>
      this.report({
        location: locate(path),
        cause:
          'This is neither a CloudFormation template, which has Resources, nor a Kubernetes or kubeadm object, which has apiVersion and kind.',
        fix: 'Add what is missing, or leave the file out.',
      });
    for (const manifest of manifestsIn(value, { locate, source, reject })) this.collected.manifests.push(manifest);
  }

  private attempt<Result>(file: string, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof BadInput) {
        this.report(error.in(file));
      } else if (error instanceof PerimeterError) {
        this.report({ location: { file }, cause: error.refusal.problem, fix: error.refusal.fix });
      } else {
        throw error;
      }
      return undefined;
    }
  }
}

function requireContent(documents: Document[]): Document[] {
  if (documents.length > 0) return documents;
  throw new BadInput('The input is empty.', 'Check the command that wrote it.');
}

function isTemplate(value: unknown): boolean {
  return member(value, 'Resources') !== undefined && !isManifest(value);
}

/** The output of `aws cloudformation get-template`, whole or with `--query TemplateBody`. */
function isSavedTemplate(value: unknown): boolean {
  return member(value, 'TemplateBody') !== undefined || (typeof value === 'string' && /^Resources:/m.test(value));
}

/** A JSON template comes back as an object, and a YAML one as a string. */
function templateBodyOf(saved: Document): Document {
  const body = member(saved.value, 'TemplateBody') ?? saved.value;
  const lineOf = (path: Path) => saved.lineOf(['TemplateBody', ...path]);
  let value = body;
  try {
    if (typeof body === 'string') value = parseDocuments(body, '')[0]?.value;
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    throw new BadInput(`TemplateBody, line ${error.line ?? 1}: ${error.message}`, error.fix, lineOf([]));
  }
  if (isRaw(value) && isTemplate(value)) return { value, lineOf };
  throw new BadInput(
    'TemplateBody is not a template with Resources.',
    'Save the whole output of "aws cloudformation get-template".',
    lineOf([]),
  );
}
