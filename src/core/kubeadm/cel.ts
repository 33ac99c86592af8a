import { isMapping, Mapping } from './fault';

/** CEL's own error value, as from reading a field that is not there. */
const ERROR = Symbol('error');
/** The value of anything beyond the part of CEL that is read here. */
const UNKNOWN = Symbol('unknown');

const MAX_TOKENS = 2000;
const MAX_STEPS = 100_000;
const TOKEN = /(?:\s|\/\/[^\n]*(?:\n|$))*(\w+|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|&&|\|\||[=!<>]=|\S|$)/gy;

const TEXT_TESTS = new Map<string, (text: string, part: string) => boolean>([
  ['startsWith', (text, part) => text.startsWith(part)],
  ['endsWith', (text, part) => text.endsWith(part)],
  ['contains', (text, part) => text.includes(part)],
]);

type Scope = ReadonlyMap<string, unknown>;
type Expression = ((scope: Scope) => unknown) & { readonly presence?: Expression };

class Unsupported extends Error {}

/**
 * What a match condition gives for one request. It reads the part of CEL that such conditions use: logic, equality, `in`,
 * `has`, `exists`, `all` and tests of text. Anything else is unknown, never a guess.
 */
export function evaluateCondition(expression: string, request: Mapping): boolean | 'error' | 'unknown' {
  try {
    const value = new Parser(expression).whole()(new Map([['request', request]]));
    return typeof value === 'boolean' ? value : value === ERROR ? 'error' : 'unknown';
  } catch (error) {
    if (error instanceof Unsupported) return 'unknown';
    throw error;
  }
}

/** `&&` and `||`: the deciding value wins on either side, even over an error. */
function junction(deciding: boolean, values: readonly unknown[]): unknown {
  if (values.includes(deciding)) return deciding;
  if (values.some((value) => typeof value !== 'boolean' && value !== ERROR)) return UNKNOWN;
  return values.includes(ERROR) ? ERROR : !deciding;
}

/** An operation that needs all of its operands. */
function strict(operands: readonly Expression[], operate: (...values: unknown[]) => unknown): Expression {
  return (scope) => {
    const values = operands.map((operand) => operand(scope));
    return values.includes(UNKNOWN) ? UNKNOWN : values.includes(ERROR) ? ERROR : operate(...values);
  };
}

function equals(a: unknown, b: unknown): unknown {
  return typeof a === typeof b && typeof a !== 'object' ? a === b : UNKNOWN;
}

function negation(value: unknown): unknown {
  return typeof value === 'boolean' ? !value : UNKNOWN;
}

function membership(item: unknown, collection: unknown): unknown {
  if (Array.isArray(collection)) {
    return junction(
      true,
      collection.map((member) => equals(item, member)),
    );
  }
  return isMapping(collection) && typeof item === 'string' ? Object.hasOwn(collection, item) : UNKNOWN;
}

function selection(parent: Expression, field: string): Expression {
  const value = strict([parent], (fields) =>
    !isMapping(fields) ? UNKNOWN : Object.hasOwn(fields, field) ? fields[field] : ERROR,
  );
  return Object.assign(value, {
    presence: strict([parent], (fields) => (isMapping(fields) ? Object.hasOwn(fields, field) : UNKNOWN)),
  });
}

function textOf(literal: string): unknown {
  const body = literal.slice(1, -1);
  return /^([^\\]|\\['"\\])*$/.test(body) ? body.replace(/\\(.)/g, '$1') : UNKNOWN;
}

class Parser {
  private readonly tokens: string[];
  private position = 0;
  private depth = 0;
  private steps = 0;

  constructor(text: string) {
    if (text.length > MAX_TOKENS * 10) throw new Unsupported();
    this.tokens = [...text.matchAll(TOKEN)].map(([, token]) => token).filter(Boolean);
    if (this.tokens.length > MAX_TOKENS) throw new Unsupported();
  }

  whole(): Expression {
    const expression = this.conditional();
    if (this.position < this.tokens.length) throw new Unsupported();
    return expression;
  }

  private conditional(): Expression {
    if (++this.depth > 50) throw new Unsupported();
    const test = this.chain('||', () => this.chain('&&', () => this.relation()));
    const branches = this.take('?') && [this.closedBy(':'), this.conditional()];
    this.depth--;
    return !branches
      ? test
      : (scope) =>
          strict([test], (value) => (typeof value === 'boolean' ? branches[value ? 0 : 1](scope) : UNKNOWN))(scope);
  }

  private chain(operator: '&&' | '||', operand: () => Expression): Expression {
    const operands = [operand()];
    while (this.take(operator)) operands.push(operand());
    return operands.length === 1
      ? operands[0]
      : (scope) =>
          junction(
            operator === '||',
            operands.map((each) => each(scope)),
          );
  }

  private relation(): Expression {
    const left = this.unary();
    if (this.take('==')) return strict([left, this.unary()], equals);
    if (this.take('!=')) return strict([strict([left, this.unary()], equals)], negation);
    return this.take('in') ? strict([left, this.unary()], membership) : left;
  }

  private unary(): Expression {
    let negations = 0;
    while (this.take('!')) negations++;
    let expression = this.primary();
    while (this.take('.')) {
      const name = this.name();
      expression = this.take('(') ? this.method(expression, name) : selection(expression, name);
    }
    return negations % 2 === 1 ? strict([expression], negation) : expression;
  }

  private method(target: Expression, name: string): Expression {
    if (name === 'exists' || name === 'all') {
      const variable = this.name();
      this.expect(',');
      const test = this.closedBy(')');
      const testOf = (scope: Scope, item: unknown): unknown => {
        if ((this.steps += this.tokens.length) > MAX_STEPS) throw new Unsupported();
        return test(new Map(scope).set(variable, item));
      };
      return (scope) =>
        strict([target], (items) =>
          Array.isArray(items)
            ? junction(
                name === 'exists',
                items.map((item) => testOf(scope, item)),
              )
            : UNKNOWN,
        )(scope);
    }
    const test = TEXT_TESTS.get(name);
    const args = this.listUntil(')');
    if (!test || args.length !== 1) return () => UNKNOWN;
    return strict([target, args[0]], (text, part) =>
      typeof text === 'string' && typeof part === 'string' ? test(text, part) : UNKNOWN,
    );
  }

  private primary(): Expression {
    if (this.take('(')) return this.closedBy(')');
    if (this.take('[')) return strict(this.listUntil(']'), (...items) => items);
    if (/^['"]./.test(this.tokens[this.position] ?? '')) {
      const text = textOf(this.tokens[this.position++]);
      return () => text;
    }
    const name = this.name();
    if (name === 'true' || name === 'false') return () => name === 'true';
    if (!this.take('(')) return (scope) => scope.get(name) ?? UNKNOWN;
    const [argument] = this.listUntil(')');
    return (name === 'has' && argument?.presence) || (() => UNKNOWN);
  }

  private listUntil(end: string): Expression[] {
    const items: Expression[] = [];
    while (!this.take(end)) {
      items.push(this.conditional());
      if (this.tokens[this.position] !== end) this.expect(',');
    }
    return items;
  }

  private closedBy(end: string): Expression {
    const expression = this.conditional();
    this.expect(end);
    return expression;
  }

  private name(): string {
    const token = this.tokens[this.position++] ?? '';
    if (!/^\w/.test(token)) throw new Unsupported();
    return token;
  }

  private take(token: string): boolean {
    const isNext = this.tokens[this.position] === token;
    if (isNext) this.position++;
    return isNext;
  }

  private expect(token: string): void {
    if (!this.take(token)) throw new Unsupported();
  }
}
