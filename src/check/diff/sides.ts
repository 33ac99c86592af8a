import { Change } from './change';
import { Both, mapBoth } from './pair';
import { alignStacks } from './stacks';
import { KUBEADM_METADATA_KEY } from '../../core/acknowledgement';
import { quote } from '../../core/text';
import { readInto } from '../read';
import { InputProblem, Inputs, Resource } from '../read/inputs';
import { Reader } from '../read/reader';
import { TemplateSource } from '../sources/cloudformation/template/stack';
import { entriesOf, member, textAt } from '../sources/documents/document';

export interface Side {
  /** A file, a folder, or standard input. */
  readonly path: string;
  readonly parameters?: ReadonlyMap<string, string>;
}

export interface SideInputs extends Inputs {
  /** The authorizers that each KubeadmCluster lists on its state bucket, since its kubeadm files are not in the template. */
  readonly listedAuthorizers: ReadonlyMap<Resource, readonly unknown[]>;
}

/** OLD and NEW, read so that a stack has the same name in both. */
export interface Sides extends Both<SideInputs> {
  /** With any of these, a comparison would mislead. */
  readonly problems: readonly InputProblem[];
  /** What could not be compared, and may bear on access. */
  readonly changes: readonly Change[];
  /** What could not be compared, and is unlikely to. */
  readonly notes: readonly string[];
}

const DECIDES_ACCESS = /SecurityGroup|PrefixList|NetworkAcl|LoadBalanc|EKS|CloudFormation::Stack/;

/** Holds templates back until those of the other side are known. */
class SideReader extends Reader {
  readonly found: TemplateSource[] = [];

  override addTemplate(source: TemplateSource): void {
    this.found.push(source);
  }

  finishWith(sources: readonly TemplateSource[]): SideInputs {
    for (const source of sources) super.addTemplate(source);
    const inputs = this.finish();
    const listedAuthorizers = new Map<Resource, unknown[]>();
    for (const bucket of inputs.resources.filter(({ type }) => type === 'AWS::S3::Bucket')) {
      const { file } = bucket.location;
      const template = sources.find((source) => source.file === file)?.document ?? this.parseFile(file)?.[0];
      const listed = member(
        template?.value,
        'Resources',
        bucket.logicalId,
        'Metadata',
        KUBEADM_METADATA_KEY,
        'authorizers',
      );
      if (Array.isArray(listed)) listedAuthorizers.set(bucket, listed);
    }
    return { ...inputs, listedAuthorizers };
  }
}

export function readSides(sides: Both<Side>): Sides {
  const readers = mapBoth(sides, ({ path, parameters }) => {
    const reader = new SideReader({ parameters });
    readInto(reader, [path]);
    return reader;
  });
  const stacks = alignStacks(
    mapBoth(readers, ({ found }, side) => found.map((source) => ({ source, root: sides[side].path }))),
  );
  const inputs = mapBoth(readers, (reader, side) => reader.finishWith(stacks[side]));
  return {
    ...inputs,
    problems: [...problemsOf(inputs, sides), ...stacks.problems],
    changes: stacks.lent.filter(decidesAccess).map((stack) => ({
      kind: 'unknown',
      subject: { id: stack.name!, location: { file: stack.file }, acknowledgements: [] },
      message: `${notCompared(stack)} It holds endpoints or rules.`,
      fix: 'Save the template of every stack into one folder, and compare that.',
    })),
    notes: stacks.lent.filter((stack) => !decidesAccess(stack)).map(notCompared),
  };
}

function decidesAccess({ document }: TemplateSource): boolean {
  return entriesOf(member(document.value, 'Resources')).some(([, resource]) =>
    DECIDES_ACCESS.test(textAt(resource, 'Type') ?? ''),
  );
}

function notCompared({ name }: TemplateSource): string {
  return `Only one side has the stack ${quote(name)}, though both import from it, so a change to it is not shown.`;
}

/** A parameter that the change adds or removes is rightly unused on one side. */
function problemsOf({ before, after }: Both<Inputs>, sides: Both<Side>): InputProblem[] {
  const textOf = ({ location, cause }: InputProblem) => `${location.file} ${location.line} ${cause}`;
  const inNew = new Set(after.problems.map(textOf));
  const inOld = new Set(before.problems.map(textOf));
  const isGivenForBoth = ({ location, cause }: InputProblem) =>
    location.file === '--parameter' &&
    [...(sides.after.parameters?.keys() ?? [])].some((key) => cause.includes(quote(key)));
  return [
    ...before.problems.filter((problem) => inNew.has(textOf(problem)) || !isGivenForBoth(problem)),
    ...after.problems.filter((problem) => !inOld.has(textOf(problem)) && !isGivenForBoth(problem)),
  ];
}
