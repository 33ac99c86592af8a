import { Stack } from './stack';
import { quote } from '../../../../core/text';
import { Fields, Value } from '../../../read/inputs';
import { computed, identityOf, isFields, isScalar } from '../../../read/values';
import { member } from '../../documents/document';

interface Offer {
  readonly stack: Stack;
  readonly region?: string;
  readonly value: () => Value | undefined;
}

/** All the stacks that were read, and the references between them. */
export class Deployment {
  readonly stacks: Stack[] = [];
  private readonly indexes = new Map<string, Map<string, Offer[]>>();

  /** As in `ReadOptions`. */
  constructor(
    private readonly parameters: ReadonlyMap<string, string>,
    readonly declarations: ReadonlyMap<string, unknown>,
  ) {}

  given(stack: Stack, name: string): string | undefined {
    for (const key of keysFor(stack, name)) if (this.parameters.has(key)) return this.parameters.get(key);
    return undefined;
  }

  /** The given parameters that no template takes. */
  unusedParameters(): string[] {
    return [...this.parameters.keys()].filter((key) => {
      const name = key.slice(key.lastIndexOf(':') + 1);
      return (
        !/^AWS::(Region|AccountId|Partition|StackName|URLSuffix)$/.test(key) &&
        !this.stacks.some((stack) => !stack.parent && stack.declares(name) && keysFor(stack, name).includes(key))
      );
    });
  }

  importValue(importer: Stack, name: Value): Value {
    const exports = this.index('exports', (stack, offer) => {
      for (const [output, raw] of stack.section('Outputs')) {
        const exported = stack.evaluate(member(raw, 'Export', 'Name'));
        if (exported !== undefined && stack.conditionOf(raw) !== false) {
          offer(identityOf(exported), () => stack.output(output));
        }
      }
    });
    const { account, region } = importer.environment;
    return (
      only(exports.get(identityOf(name)), region, account) ??
      computed(
        'Fn::ImportValue',
        [name],
        `no single stack that was read exports ${isScalar(name) ? quote(name) : 'the value that it imports'}`,
      )
    );
  }

  stackOutput(reader: Stack, request: Fields): Value {
    const outputs = this.index('outputs', (stack, offer) => {
      const { stackName } = stack.environment;
      if (stackName) {
        for (const output of stack.section('Outputs').keys()) {
          offer(identityOf([stackName, output]), () => stack.output(output));
        }
      }
    });
    const { StackName = null, OutputName = null, Region, RoleArn } = request;
    const region = typeof Region === 'string' ? Region : reader.environment.region;
    return (
      only(
        outputs.get(identityOf([StackName, OutputName])),
        region,
        RoleArn ? undefined : reader.environment.account,
      ) ??
      computed(
        'Fn::GetStackOutput',
        [request],
        `it is an output of ${isScalar(StackName) ? `stack ${quote(StackName)}` : 'a stack'}, which was not read`,
      )
    );
  }

  /** What CDK passes between regions through Parameter Store. */
  crossRegionExport(reader: Stack, name: string): Value | undefined {
    const written = this.index('cross-region', (stack, offer) => {
      for (const [logicalId, raw] of stack.section('Resources')) {
        if (member(raw, 'Type') !== 'Custom::CrossRegionExportWriter') continue;
        const props = stack.resource(logicalId)?.properties.WriterProps;
        if (!isFields(props) || !isFields(props.exports)) continue;
        for (const [key, value] of Object.entries(props.exports)) offer(key, () => value, String(props.region));
      }
    });
    return only(written.get(name), reader.environment.region, reader.environment.account);
  }

  private index(
    name: string,
    fill: (stack: Stack, offer: (key: string, value: Offer['value'], region?: string) => void) => void,
  ): Map<string, Offer[]> {
    const existing = this.indexes.get(name);
    if (existing) return existing;
    const index = new Map<string, Offer[]>();
    this.indexes.set(name, index);
    for (const stack of this.stacks) {
      fill(stack, (key, value, region = stack.environment.region) => {
        if (!index.has(key)) index.set(key, []);
        index.get(key)!.push({ stack, region, value });
      });
    }
    return index;
  }
}

function keysFor(stack: Stack, name: string): string[] {
  return [`${stack.name}:${name}`, `${stack.environment.stackName ?? stack.name}:${name}`, name];
}

/** The value on offer in that environment, unless several are. */
function only(offers: readonly Offer[] = [], region?: string, account?: string): Value | undefined {
  const agree = (a?: string, b?: string) => a === undefined || b === undefined || a === b;
  const matches = offers.filter(
    (offer) => agree(offer.region, region) && agree(offer.stack.environment.account, account),
  );
  return matches.length === 1 ? matches[0].value() : undefined;
}
