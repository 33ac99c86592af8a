import { apply } from './functions';
import { oneOf } from './unknowns';
import { Data, isList, isScalar, Unknown, Written } from '../../../model/data';
import { Uncertainty } from '../../../model/uncertainty';
import { member, textAt } from '../../documents/document';

/** Where a stack is deployed, as far as the input says. */
export interface Environment {
  readonly account?: string;
  readonly region?: string;
  readonly stackName?: string;
}

/** The value of a declared parameter: the given one, else its default. */
export function parameterValue(
  stack: string,
  name: string,
  declaration: unknown,
  given: Written,
  isPassedDown: boolean,
): Data {
  const type = textAt(declaration, 'Type') ?? 'String';
  // Its default, or what a parent stack passes, is the name of the value and not the value.
  if (type.startsWith('AWS::SSM::Parameter::Value') && (given === undefined || isPassedDown)) {
    const key = given ?? member(declaration, 'Default');
    return isScalar(key)
      ? new Unknown({ kind: 'stored-parameter', name }, `ssm ${key}`)
      : unknownParameter(stack, name, { kind: 'stored-parameter', name });
  }

  const value = given ?? scalarOrList(member(declaration, 'Default'));
  const isListType = /List/.test(type);
  if (value === undefined) {
    const unknown = unknownParameter(stack, name, { kind: 'parameter', name });
    const allowed = scalarOrList(member(declaration, 'AllowedValues'));
    return isList(allowed) && allowed.length > 0 && !isListType
      ? oneOf(unknown.cause, unknown.identity, allowed)!
      : unknown;
  }
  if (!isListType || isList(value)) return value;
  const items = apply('Fn::Split', [',', value]);
  return isList(items) ? items.map((item) => (typeof item === 'string' ? item.trim() : item)) : items;
}

export function unknownParameter(stack: string, name: string, cause: Uncertainty): Unknown {
  return new Unknown(cause, `parameter ${stack}.${name}`, { name: `parameter ${name}` });
}

function scalarOrList(raw: unknown): Written {
  return isScalar(raw) || (Array.isArray(raw) && raw.every(isScalar)) ? raw : undefined;
}

export function pseudoParameter(stack: string, name: string, { account, region, stackName }: Environment): Data {
  const isCommercial = region !== undefined && /^(us|eu|ap|sa|ca|me|af|il|mx)-[a-z]+-\d+$/.test(region);
  const known: Record<string, string | undefined> = {
    'AWS::AccountId': account,
    'AWS::Region': region,
    'AWS::StackName': stackName,
    'AWS::Partition': isCommercial ? 'aws' : undefined,
    'AWS::URLSuffix': isCommercial ? 'amazonaws.com' : undefined,
  };
  return (
    known[name] ??
    new Unknown({ kind: 'at-deployment', name }, name.startsWith('AWS::Stack') ? `${name} ${stack}` : name)
  );
}
