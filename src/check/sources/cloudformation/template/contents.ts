import { parseEmbedded } from './embedded';
import { isMacro } from './evaluate';
import { resourcesIn } from './references';
import { Resource, resourceOf } from './resource';
import { Stack } from './stack';
import { accessCallOf } from './written-calls';
import { quote } from '../../../../core/text';
import { unique } from '../../../collections';
import { identityOf, isMapping, partsOf } from '../../../model/data';
import { Unfamiliar, Verdict } from '../../../model/inventory';
import { InputProblem, subjectAt, Unread } from '../../../model/subject';
import { isRaw, member, textAt } from '../../documents/document';
import { Manifest, manifestsIn } from '../../manifest';
import { ACCESS_TYPES } from '../bearing';
import { TYPE } from '../types';

/** What one stack holds. */
export interface Contents {
  readonly resources: Resource[];
  readonly manifests: Manifest[];
  readonly problems: InputProblem[];
  /** Each with the resources that it is given, and may attach anything to. */
  readonly unread: (Unread & { readonly uses: readonly Resource[] })[];
  readonly unfamiliar: Unfamiliar[];
}

/** Transforms that neither make nor change a load balancer, a cluster or a network. */
const HARMLESS_TRANSFORM = /^AWS::(LanguageExtensions$|Serverless-|SecretsManager-)/;

/** @param verdictOn what there is to say of a resource that is not read */
export function contentsOf(stack: Stack, verdictOn: (resource: Resource) => Verdict | undefined): Contents {
  const contents: Contents = { resources: [], manifests: [], problems: [], unread: [], unfamiliar: [] };
  const template = stack.source.document.value;
  if (!isRaw(template) || !isRaw(member(template, 'Resources') ?? {})) {
    contents.problems.push({
      location: stack.locate('Resources'),
      cause: 'Resources is not a mapping.',
      fix: 'Map each logical ID to its resource.',
    });
    return contents;
  }

  for (const transform of [member(template, 'Transform') ?? []].flat()) {
    if (typeof transform === 'string' && HARMLESS_TRANSFORM.test(transform)) continue;
    const cause = `The macro ${quote(transform)} may change any resource at deployment.`;
    contents.unread.push({ ...unexpanded(stack, ['Transform'], transform), cause, uses: [] });
  }

  for (const [logicalId, raw] of stack.section('Resources')) {
    if (isMacro(logicalId)) {
      const cause = `${quote(logicalId)} makes resources that are known only at deployment.`;
      contents.unread.push({
        ...unexpanded(stack, ['Resources', logicalId], raw),
        cause,
        uses: resourcesNamedIn(stack, raw),
      });
    } else if (isRainModule(member(raw, 'Type'))) {
      contents.unread.push({
        ...unexpanded(stack, ['Resources', logicalId], raw),
        cause: `${quote(logicalId)} is a module that Rain expands before deployment.`,
        fix: 'Check the output of "rain pkg".',
        uses: resourcesNamedIn(stack, raw),
      });
    } else if (textAt(raw, 'Type') === undefined || !isRaw(member(raw, 'Properties') ?? {})) {
      contents.problems.push({
        location: stack.locate('Resources', logicalId),
        about: logicalId,
        cause: `The resource ${quote(logicalId)} has no Type, or its Properties are not a mapping.`,
        fix: 'Check its spelling and indentation.',
      });
    } else {
      const resource = stack.resource(logicalId);
      if (resource) addResource(resource, raw, verdictOn(resource), contents);
    }
  }
  return contents;
}

function isRainModule(type: unknown): boolean {
  return isRaw(type) && Object.keys(type).some((key) => key.endsWith('Rain::Module'));
}

function unexpanded(stack: Stack, path: string[], raw: unknown): Omit<Unread, 'cause'> {
  return {
    subject: subjectAt(`${stack.key}/${path.at(-1)}`, stack.locate(...path)),
    fingerprint: JSON.stringify([path, raw]),
    fix: 'Check the output of "aws cloudformation get-template --template-stage Processed".',
  };
}

/** Every resource whose logical ID is a word in the value, however it is referred to. */
function resourcesNamedIn(stack: Stack, raw: unknown): Resource[] {
  const words = JSON.stringify(raw ?? null).match(/[A-Za-z0-9]+/g) ?? [];
  return unique(words).flatMap((word) => stack.resource(word) ?? []);
}

export function fingerprintOf({ address, properties }: Resource): string {
  return `${address} ${identityOf(properties)}`;
}

function addResource(resource: Resource, raw: unknown, verdict: Verdict | undefined, contents: Contents): void {
  const { owner, kind, logicalId } = resource;
  const unread = (cause: string, fix: string, uses: Resource[] = [], calls?: readonly string[]) =>
    contents.unread.push({ subject: resource, fingerprint: fingerprintOf(resource), cause, fix, uses, calls });
  contents.resources.push(resource);

  if (verdict && 'cause' in verdict) {
    unread(verdict.cause, verdict.fix, resourcesIn(resource.properties, ...ACCESS_TYPES), verdict.calls);
    return;
  }
  // The parameters of a nested stack are not run.
  const call = kind === TYPE.nestedStack ? undefined : accessCallOf(resource, raw);
  if (call) unread(call.cause, call.fix, call.uses, call.calls);

  if (verdict) {
    if (!call) contents.unfamiliar.push({ ...verdict, subject: resource, fingerprint: fingerprintOf(resource) });
  } else if (kind === TYPE.nestedStack && !owner.nested.has(logicalId)) {
    const { Parameters } = resource.properties;
    const passed = (isMapping(Parameters) ? Object.values(Parameters) : []).flatMap(partsOf);
    const uses = passed.flatMap((part) => resourceOf(part) ?? []);
    unread(
      'The template of this nested stack is not at hand.',
      'Check the whole cdk.out folder, or name the nested template too.',
      uses,
    );
  } else if (kind === TYPE.kubernetesManifest) {
    const manifests = manifestsIn(
      parseEmbedded(resource.properties.Manifest, (text) => owner.text(text)),
      {
        file: resource.file,
        unit: owner.source.unit,
        appliedBy: resource,
        locate: () => resource.location,
        reject: () =>
          unread(
            'A manifest that it applies is known only at deployment.',
            'Check that manifest as a file of its own.',
          ),
      },
    );
    for (const manifest of manifests) contents.manifests.push(manifest);
  }
}
