// The resources that deploy another template.
import { entriesOf, member, textAt } from '../../documents/document';
import { TYPE } from '../types';
import { Stack } from './stack';

/** One resource's deployment of another template. */
export interface Call {
  readonly stack: Stack;
  readonly logicalId: string;
  readonly raw: unknown;
  /** As written, so not yet evaluated. */
  readonly url: unknown;
  /** The names of the parameters that it passes. */
  readonly parameters: readonly string[];
  /** Whether it is a nested stack. What the others deploy is not followed. */
  readonly isNested: boolean;
}

export function callsIn(stack: Stack): Call[] {
  return [...stack.section('Resources')].flatMap(([logicalId, raw]) => {
    const type = member(raw, 'Type');
    if (type !== TYPE.nestedStack && type !== TYPE.stackSet && type !== TYPE.serverlessApplication) return [];
    const url = member(raw, 'Properties', type === TYPE.serverlessApplication ? 'Location' : 'TemplateURL');
    const parameters = parameterNamesIn(member(raw, 'Properties', 'Parameters'));
    return { stack, logicalId, raw, url, parameters, isNested: type === TYPE.nestedStack };
  });
}

/** A stack set lists them, and the others map them. */
function parameterNamesIn(passed: unknown): string[] {
  if (Array.isArray(passed)) return passed.flatMap((item) => textAt(item, 'ParameterKey') ?? []);
  return entriesOf(passed)
    .map(([name]) => name)
    .filter((name) => !name.startsWith('Fn::'));
}
