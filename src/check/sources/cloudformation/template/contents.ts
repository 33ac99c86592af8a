import { MANIFEST_TYPE, parseEmbedded } from './embedded';
import { isMacro } from './evaluate';
import { NESTED_STACK_TYPE } from './nesting';
import { Stack } from './stack';
import { quote } from '../../../../core/text';
import { InputProblem, Manifest, Reference, Resource, Unread } from '../../../read/inputs';
import { manifestsIn } from '../../../read/manifests';
import { isFields, isScalar, partsOf } from '../../../read/values';
import { isRaw, member, textAt } from '../../documents/document';

/** Inputs as they are collected. */
export interface Collected {
  readonly resources: Resource[];
  readonly manifests: Manifest[];
  readonly problems: InputProblem[];
  readonly unread: Unread[];
}

/** Transforms that neither make nor change a load balancer, a cluster or a network. */
const HARMLESS_TRANSFORM = /^AWS::(LanguageExtensions$|Serverless-|SecretsManager-)/;

const PROCESSED_TEMPLATE = 'Check the output of "aws cloudformation get-template --template-stage Processed".';

/** Collects a stack's resources and embedded manifests, and says what it holds that cannot be read. */
export function collectStack(stack: Stack, into: Collected): void {
  const unread = (path: string[], cause: string, raw?: unknown) => {
    const content = JSON.stringify(raw ?? null);
    const subject = { id: `${stack.name}/${path.at(-1)}`, location: stack.locate(...path), acknowledgements: [] };
    into.unread.push({ subject, cause, content, uses: resourcesNamedIn(stack, content), fix: PROCESSED_TEMPLATE });
  };
  const template = stack.source.document.value;
  if (!isRaw(template) || !isRaw(member(template, 'Resources') ?? {})) {
    into.problems.push({
      location: stack.locate('Resources'),
      cause: 'Resources is not a mapping.',
      fix: 'Map each logical ID to its resource.',
    });
    return;
  }
  for (const transform of [member(template, 'Transform') ?? []].flat()) {
    if (isScalar(transform) && HARMLESS_TRANSFORM.test(String(transform))) continue;
    unread(['Transform'], `The macro ${quote(transform)} may change any resource at deployment.`);
  }

  for (const [logicalId, raw] of stack.section('Resources')) {
    if (isMacro(logicalId)) {
      unread(['Resources', logicalId], `${quote(logicalId)} makes resources that are known only at deployment.`, raw);
    } else if (textAt(raw, 'Type') === undefined || !isRaw(member(raw, 'Properties') ?? {})) {
      into.problems.push({
        location: stack.locate('Resources', logicalId),
        cause: `The resource ${quote(logicalId)} has no Type, or its Properties are not a mapping.`,
        fix: 'Check its spelling and indentation.',
      });
    } else {
      const resource = stack.resource(logicalId);
      if (resource) collectResource(stack, resource, into);
    }
  }
}

/** Every resource whose logical ID is a word in the text, however it is referred to. */
function resourcesNamedIn(stack: Stack, text: string): Resource[] {
  return [...new Set(text.match(/[A-Za-z0-9]+/g))].flatMap((word) => stack.resource(word) ?? []);
}

function collectResource(stack: Stack, resource: Resource, into: Collected): void {
  into.resources.push(resource);
  const unread = (cause: string, fix: string, uses?: Resource[]) =>
    into.unread.push({ subject: resource, cause, fix, uses });
  if (resource.type === NESTED_STACK_TYPE && !stack.nested.has(resource.logicalId)) {
    const { Parameters } = resource.properties;
    const uses = (isFields(Parameters) ? Object.values(Parameters) : [])
      .flatMap(partsOf)
      .flatMap((part) => (part instanceof Reference ? part.resource : []));
    unread(
      'The template of this nested stack is not at hand.',
      'Check the whole cdk.out folder, or name the nested template too.',
      uses,
    );
  } else if (resource.type === MANIFEST_TYPE) {
    const reject = () =>
      unread('A manifest that it applies is known only at deployment.', 'Check that manifest as a file of its own.');
    const origin = { locate: () => resource.location, appliedBy: resource, reject };
    for (const manifest of manifestsIn(parseEmbedded(resource.properties.Manifest, stack), origin)) {
      into.manifests.push(manifest);
    }
  }
}
