import { apply } from './functions';
import { quote } from '../../../../core/text';
import { Unknown, Value } from '../../../read/inputs';
import { isList, isScalar, oneOf } from '../../../read/values';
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
  given: Value | undefined,
  isPassedDown: boolean,
): Value {
  const type = textAt(declaration, 'Type') ?? 'String';
  const identity = `parameter ${stack}.${name}`;
  // Its default, or what a parent stack passes, is the name of the value and not the value.
  if (type.startsWith('AWS::SSM::Parameter::Value') && (given === undefined || isPassedDown)) {
    const key = given ?? member(declaration, 'Default');
    return new Unknown(
      `parameter ${quote(name)} is read from Parameter Store at deployment`,
      isScalar(key) ? `ssm ${key}` : identity,
    );
  }

  const value = given ?? scalarOrList(member(declaration, 'Default'));
  const isListType = /List/.test(type);
  if (value === undefined) {
    const reason = `parameter ${quote(name)} has no default`;
    const allowed = scalarOrList(member(declaration, 'AllowedValues'));
    return isList(allowed) && allowed.length > 0 && !isListType
      ? oneOf(reason, identity, allowed)!
      : new Unknown(reason, identity);
  }
  if (!isListType || isList(value)) return value;
  const items = apply('Fn::Split', [',', value]);
  return isList(items) ? items.map((item) => (typeof item === 'string' ? item.trim() : item)) : items;
}

function scalarOrList(raw: unknown): Value | undefined {
  return isScalar(raw) || (Array.isArray(raw) && raw.every(isScalar)) ? raw : undefined;
}

export function pseudoParameter(stack: string, name: string, { account, region, stackName }: Environment): Value {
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
    new Unknown(`${name} is known only at deployment`, name.startsWith('AWS::Stack') ? `${name} ${stack}` : name)
  );
}
