import { resourceOf } from './resource';
import { Computed, oneOf } from './unknowns';
import { ADDRESS_BITS, Cidr, readCidr } from '../../../../core/addresses';
import {
  concatenate,
  Data,
  identityOf,
  isList,
  isScalar,
  isUnresolved,
  partsOf,
  Reference,
  Unknown,
  Unresolved,
  Written,
} from '../../../model/data';

const MOST_CIDRS = 256;

/** The intrinsic functions whose result depends on their arguments alone. Each gives undefined where it cannot tell. */
const FUNCTIONS: Record<string, (args: readonly Data[]) => Written> = {
  'Fn::Join': ([delimiter, list]) => {
    if (typeof delimiter !== 'string' || !isList(list) || !list.every((item) => isScalar(item) || isUnresolved(item))) {
      return undefined;
    }
    return concatenate(list.flatMap((item, index) => (index === 0 ? [item] : [delimiter, item])));
  },

  'Fn::Split': ([delimiter, text]) =>
    typeof delimiter === 'string' && delimiter !== '' ? split(delimiter, text) : undefined,

  'Fn::Select': ([index, list]) => (isScalar(index) && isList(list) ? list[Number(index)] : undefined),

  'Fn::Cidr': ([block, count, hostBits]) => {
    const text =
      block instanceof Reference && block.attribute === 'CidrBlock' ? resourceOf(block)?.properties.CidrBlock : block;
    const range = typeof text === 'string' ? readCidr(text) : undefined;
    if (!(range instanceof Cidr) || !isScalar(count) || !isScalar(hostBits)) return undefined;
    const length = Number(count);
    const bits = Number(hostBits);
    const prefixLength = ADDRESS_BITS[range.family] - bits;
    if (![length, bits].every((number) => Number.isInteger(number) && number >= 0)) return undefined;
    if (length > Math.min(MOST_CIDRS, 2 ** (prefixLength - range.prefixLength)) || prefixLength < 0) return undefined;
    return Array.from({ length }, (_, index) =>
      String(new Cidr(range.family, range.first + (BigInt(index) << BigInt(bits)), prefixLength)),
    );
  },

  'Fn::Equals': ([left, right]) => {
    if (identityOf(left) === identityOf(right)) return true;
    return [left, right].flat().some(isUnresolved) ? undefined : false;
  },

  'Fn::Not': ([operand]) => negate(truthOf(operand)),

  'Fn::And': (operands) => negate(any(operands.map((operand) => negate(truthOf(operand))))),

  'Fn::Or': (operands) => any(operands.map(truthOf)),

  // Not encoded, since a machine's user data is searched for the load balancer that it joins through.
  'Fn::Base64': ([text]) => (isScalar(text) || isUnresolved(text) ? text : undefined),

  'Fn::Length': (items) => items.length,
};

/** Applies a function. Where an argument is one of a few values, so is the result. */
export function apply(fn: string, args: readonly Data[]): Data {
  const known = Object.hasOwn(FUNCTIONS, fn) ? FUNCTIONS[fn] : undefined;
  if (!known) return new Computed(fn, args, { kind: 'unsupported-function', name: fn });
  const result = known(args);
  if (result !== undefined) return result;

  const unknown = new Computed(fn, args);
  const open = args.find((arg): arg is Unknown => arg instanceof Unknown && arg.candidates !== undefined);
  const results = open?.candidates!.map((candidate) => known(args.map((arg) => (arg === open ? candidate : arg))));
  return results && !results.includes(undefined) ? oneOf(unknown.cause, unknown.identity, results)! : unknown;
}

export function truthOf(value: Written): boolean | undefined {
  if (value === true || value === 'true') return true;
  return value === false || value === 'false' ? false : undefined;
}

function negate(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function any(truths: (boolean | undefined)[]): boolean | undefined {
  return truths.includes(true) || (truths.includes(undefined) ? undefined : false);
}

/** Lists cross stacks as joined text, so splitting must give the references back. */
function split(delimiter: string, text: Written): Written {
  if (isScalar(text)) return String(text).split(delimiter);
  if (text instanceof Computed && text.fn === 'Fn::Join' && text.args[0] === delimiter) return text.args[1];
  if (!isUnresolved(text) || !/^[,|]+$/.test(delimiter)) return undefined;

  const items: (string | Unresolved)[][] = [[]];
  for (const part of partsOf(text)) {
    if (typeof part === 'string') {
      const [first, ...rest] = part.split(delimiter);
      items.at(-1)!.push(first);
      for (const piece of rest) items.push([piece]);
    } else if (part instanceof Reference && !/^Custom::|^AWS::(CloudFormation|SSM)::/.test(part.subject.type)) {
      // The IDs and addresses that AWS gives hold no comma or bar.
      items.at(-1)!.push(part);
    } else {
      return undefined;
    }
  }
  return items.map(concatenate);
}
