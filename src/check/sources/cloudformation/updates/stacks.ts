import { basename, relative } from 'node:path';
import { listSome, quote } from '../../../../core/text';
import { InputProblem, subjectAt } from '../../../model/subject';
import { Both, pairBy, Pairing } from '../../../pair';
import { entriesOf, member, textAt } from '../../documents/document';
import { Alignment } from '../../source';
import { sharedNames, TemplateSource } from '../template/stack';

/** A template, and the path on the command line that it was found under. */
interface Found {
  readonly source: TemplateSource;
  readonly root: string;
}

/** The templates of both sides, such that one stack has one name and one environment. */
interface AlignedStacks extends Both<TemplateSource[]>, Alignment {}

const DECIDES_ACCESS = /SecurityGroup|PrefixList|NetworkAcl|LoadBalanc|EKS|CloudFormation::Stack/;

/**
 * A saved template says nothing of its stack, so it takes the name, environment and assets of its partner in a cloud assembly.
 * Otherwise every `AWS::Region`, parameter and reference would differ between the sides.
 */
export function alignStacks({ before, after }: Both<readonly Found[]>): AlignedStacks {
  const problems: InputProblem[] = [];
  const named = pairBy(before, after, deployedAs, stackNameOf, fileUnderRoot);
  const certain = named.pairs.filter(mayBeSame);
  const mistaken = named.pairs.filter((pair) => !mayBeSame(pair));
  const { pairs, removed, added } = pairByContent(
    [...named.removed, ...mistaken.map((pair) => pair.before)],
    [...named.added, ...mistaken.map((pair) => pair.after)],
    problems,
  );

  const shared = new Set([before, after].flatMap((side) => [...sharedNames(side.map(({ source }) => source))]));
  const aligned = [...certain, ...pairs].map((pair) => align(pair, shared));
  const olds = aligned.map((pair) => pair.before);
  const news = aligned.map((pair) => pair.after);
  const taken = new Set(after.map(({ source }) => source.name));
  const gone = removed.map(({ source }) =>
    source.name !== undefined && taken.has(source.name) ? { ...source, name: `${source.name} (old)` } : source,
  );
  const fresh = added.map(({ source }) => source);
  const toOld = importedBy(
    olds.filter(() => !before.some(isInAssembly)),
    fresh,
  );
  const toNew = importedBy(
    news.filter(() => !after.some(isInAssembly)),
    gone,
  );
  return {
    before: [...olds, ...gone, ...toOld],
    after: [...news, ...fresh, ...toNew],
    lent: [...toOld, ...toNew].map(lentStack),
    problems,
  };
}

function lentStack({ name, file, document }: TemplateSource): Alignment['lent'][number] {
  const types = entriesOf(member(document.value, 'Resources')).map(([, resource]) => textAt(resource, 'Type') ?? '');
  return { subject: subjectAt(name ?? file, { file }), decidesAccess: types.some((type) => DECIDES_ACCESS.test(type)) };
}

function isInAssembly({ source }: Found): boolean {
  return source.name !== undefined;
}

function deployedAs({ source: { environment } }: Found): string | undefined {
  return environment && JSON.stringify([environment.account, environment.region, environment.stackName]);
}

/** A file is taken to be named after its stack. */
function stackNameOf({ source }: Found): string {
  return source.environment?.stackName ?? basename(source.file).replace(/(\.template)?(\.json|\.ya?ml)?$/i, '');
}

function fileUnderRoot({ source, root }: Found): string {
  return relative(root, source.file).replace(/\.(json|ya?ml)$/i, '');
}

/** Another name, account or Region makes another stack, whatever is in it. */
function mayBeSame({ before, after }: Both<Found>): boolean {
  return (['stackName', 'account', 'region'] as const).every((field) => {
    const [old, now] = [before, after].map(({ source }) => source.environment?.[field]);
    return old === undefined || now === undefined || old === now;
  });
}

/** Pairs the templates that share the most resources. */
function pairByContent(before: Found[], after: Found[], problems: InputProblem[]): Pairing<Found> {
  const marks = new Map([...before, ...after].map((found) => [found, marksOf(found.source)]));
  const isOnly = before.length === 1 && after.length === 1;
  const candidates = before
    .flatMap((old) =>
      after
        .map((now) => ({
          before: old,
          after: now,
          shared: [...marks.get(old)!].filter((mark) => marks.get(now)!.has(mark)).length,
        }))
        .filter((pair) => mayBeSame(pair) && (isOnly || pair.shared > 0)),
    )
    .sort((a, b) => b.shared - a.shared);

  const removed = new Set(before);
  const added = new Set(after);
  const isFree = (pair: Both<Found>) => removed.has(pair.before) && added.has(pair.after);
  const pairs: Both<Found>[] = [];
  for (const pair of candidates) {
    if (!isFree(pair)) continue;
    const ties = candidates.filter(
      (other) =>
        other.shared === pair.shared && isFree(other) && (other.before === pair.before || other.after === pair.after),
    );
    if (ties.length > 1) problems.push(ambiguity(ties));
    pairs.push(pair);
    removed.delete(pair.before);
    added.delete(pair.after);
  }
  return { pairs, removed: [...removed], added: [...added] };
}

function ambiguity(ties: readonly Both<Found>[]): InputProblem {
  const [one, many] =
    ties[0].before === ties[1].before ? (['before', 'after'] as const) : (['after', 'before'] as const);
  const names = ties.filter((tie) => tie[one] === ties[0][one]).map((tie) => quote(stackNameOf(tie[many])));
  return {
    location: { file: ties[0][one].source.file },
    cause: `This template is equally like the stacks ${listSome(names)} of the other side.`,
    fix: 'Name each file after its stack, as in MyStack.json.',
  };
}

/** What two versions of one stack have in common: logical IDs and construct paths. */
function marksOf({ document }: TemplateSource): Set<string> {
  return new Set(
    entriesOf(member(document.value, 'Resources'))
      .filter(([, resource]) => member(resource, 'Type') !== 'AWS::CDK::Metadata')
      .flatMap(([logicalId, resource]) => [
        logicalId,
        `${logicalId} ${textAt(resource, 'Metadata', 'aws:cdk:path') ?? ''}`.trim(),
      ]),
  );
}

function align({ before, after }: Both<Found>, shared: ReadonlySet<string | undefined>): Both<TemplateSource> {
  const { name, paths, assets } = isInAssembly(after) ? after.source : before.source;
  const old = before.source.environment;
  const now = after.source.environment;
  const environment = {
    account: now?.account ?? old?.account,
    region: now?.region ?? old?.region,
    stackName: now?.stackName ?? old?.stackName,
  };
  const key = after.source.file;
  const adopt = (source: TemplateSource): TemplateSource => ({
    ...source,
    key,
    name,
    isNameShared: shared.has(name),
    environment,
    paths: source.name === name ? source.paths : paths,
    assets: source.assets ?? assets,
  });
  return { before: adopt(before.source), after: adopt(after.source) };
}

/** The stacks on offer that the importers need, directly or not. They must have existed beside the importers. */
function importedBy(importers: readonly TemplateSource[], offered: readonly TemplateSource[]): TemplateSource[] {
  const waiting = new Set(offered.filter(({ name }) => name !== undefined));
  const needed = [...importers];
  for (const importer of needed) {
    if (waiting.size === 0) break;
    const text = JSON.stringify(importer.document.value);
    for (const stack of waiting) {
      const exports = entriesOf(member(stack.document.value, 'Outputs')).flatMap(
        ([, output]) => textAt(output, 'Export', 'Name') ?? [],
      );
      const uses = [
        ...exports.map((name) => `"Fn::ImportValue":${JSON.stringify(name)}`),
        `"StackName":${JSON.stringify(stack.environment?.stackName)}`,
      ];
      if (uses.some((use) => text.includes(use)) && waiting.delete(stack)) needed.push(stack);
    }
  }
  return needed.slice(importers.length);
}
