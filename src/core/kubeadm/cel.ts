import { CelEnv, celEnv, CelInput, isCelError, parse, plan } from '@bufbuild/cel';
import { Mapping } from './fault';

/** 'error' is what the API server would get too. 'unknown' means that it cannot be told here. */
export type ConditionResult = boolean | 'error' | 'unknown';

type Expression = ReturnType<typeof parse>['expr'];

const MAX_LENGTH = 20_000;
const MAX_STEPS = 100_000;
/** No list in a request that we make up is longer. */
const MOST_GROUPS = 4;

/** The operators that the library evaluates without a function in its environment. */
const BUILT_IN_OPERATORS = ['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false'];

/** What an authorization webhook's match condition gives for one request. */
export function evaluateCondition(text: string, request: Mapping): ConditionResult {
  if (text.length > MAX_LENGTH) return 'unknown';
  try {
    // The parser takes a comment only if a line end follows it.
    return evaluate(parse(`${text}\n`).expr, request);
  } catch {
    // Nested too deeply, or a syntax error. Kubernetes also has syntax that the library lacks, such as `request.?user`.
    return 'unknown';
  }
}

function evaluate(expression: Expression, request: Mapping): ConditionResult {
  if (mayRunLong(expression)) return 'unknown';
  // Not a constant of the module, so that the library is loaded only for a match condition.
  const standardCel = celEnv();
  const result = plan(standardCel, expression)({ request: request as CelInput });
  if (typeof result === 'boolean') return result;

  // Kubernetes has more functions than standard CEL, and one of those may have outweighed the missing field.
  const readsMissingField = isCelError(result) && result.message.startsWith('field not found');
  const isStandard = partsOf(expression).every((part) => isKnownTo(standardCel, part));
  return readsMissingField && isStandard ? 'error' : 'unknown';
}

function isKnownTo(environment: CelEnv, { exprKind }: Expression): boolean {
  if (exprKind.case !== 'callExpr') return true;
  const { function: name, args } = exprKind.value;
  if (BUILT_IN_OPERATORS.includes(name)) return true;
  // The name alone would take Kubernetes' sets.contains(a, b) for the standard text.contains(a).
  const overloads = [...(environment.funcs.find(name) ?? [])];
  return overloads.some((overload) => overload.arguments.length === args.length);
}

/** The library has no cost limit, so loops are judged before they run. */
function mayRunLong(expression: Expression): boolean {
  const kinds = partsOf(expression).map(({ exprKind }) => exprKind);
  if (!kinds.some((kind) => kind.case === 'comprehensionExpr')) return false;
  // With +, each turn of a loop can double a list or a text. The macros map, filter and exists_one expand to it.
  if (kinds.some((kind) => kind.case === 'callExpr' && kind.value.function === '_+_')) return true;
  const longestList = Math.max(MOST_GROUPS, ...partsOf(expression).map((part) => childrenOf(part).length));
  return mostSteps(expression, longestList) > MAX_STEPS;
}

function mostSteps(expression: Expression, longestList: number): number {
  const stepsOf = (parts: Expression[]) => parts.reduce((sum, part) => sum + mostSteps(part, longestList), 1);
  const children = childrenOf(expression);
  if (expression.exprKind.case !== 'comprehensionExpr') return stepsOf(children);
  const [list, body] = children;
  return stepsOf([list]) + longestList * stepsOf([body]);
}

/** The expression and all that is nested in it. */
function partsOf(expression: Expression): Expression[] {
  const parts = [expression];
  // The loop goes on to the parts that it adds.
  for (const part of parts) parts.push(...childrenOf(part));
  return parts;
}

function childrenOf({ exprKind }: Expression): Expression[] {
  switch (exprKind.case) {
    case 'selectExpr':
      return [exprKind.value.operand!];
    case 'callExpr':
      return exprKind.value.target ? [exprKind.value.target, ...exprKind.value.args] : exprKind.value.args;
    case 'listExpr':
      return exprKind.value.elements;
    case 'structExpr':
      return exprKind.value.entries.flatMap(({ keyKind, value }) =>
        keyKind.case === 'mapKey' ? [keyKind.value, value!] : [value!],
      );
    case 'comprehensionExpr':
      return [exprKind.value.iterRange!, exprKind.value.loopStep!];
    default:
      return [];
  }
}
