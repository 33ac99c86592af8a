import { BadInput, Document, isRaw, member, Path } from '../documents/document';
import { parseDocuments } from '../documents/parse';
import { isManifest } from '../manifest';

/** A template, or the output of `aws cloudformation get-template`, whole or with `--query TemplateBody`. */
export function isTemplateDocument({ value }: Document): boolean {
  return (
    isTemplate(value) ||
    member(value, 'TemplateBody') !== undefined ||
    (typeof value === 'string' && /^Resources:/m.test(value))
  );
}

function isTemplate(value: unknown): boolean {
  const resources = member(value, 'Resources');
  // CodeDeploy's AppSpec has a list of Resources too.
  const isAppSpec = Array.isArray(resources) && member(value, 'version') !== undefined;
  return resources !== undefined && !isAppSpec && !isManifest(value);
}

/** The template itself. `get-template` gives a JSON template as an object, and a YAML one as a string. */
export function templateIn(document: Document): Document {
  if (isTemplate(document.value)) return document;
  const body = member(document.value, 'TemplateBody') ?? document.value;
  const lineOf = (path: Path) => document.lineOf(['TemplateBody', ...path]);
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
