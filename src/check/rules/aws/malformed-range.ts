import { doubted, Problem, violationsOf } from './violations';
import { rangeProperties, WrittenRange, writtenRanges } from './written-ranges';
import { Cidr, readCidr } from '../../../core/addresses';
import { quote } from '../../../core/text';
import { TYPE } from '../../model/aws/types';
import { Maybe, nameOf } from '../../model/values';
import { Reference } from '../../read/inputs';
import { Rule } from '../rule';

export const malformedRange: Rule = {
  id: 'malformed-range',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'An address range is not a CIDR block of the family that its property takes.',
  explanation:
    'CDK checks only the shape of a range, and takes `999.1.1.1/99`. AWS also refuses an address without a prefix length, several ' +
    'ranges in one string, and IPv6 where IPv4 belongs. A spelling that programs read differently, such as a leading zero, is a warning.',
  remedy: 'Write one block in each item, such as `44.10.20.7/32`.',
  *check({ aws }) {
    for (const range of writtenRanges(aws)) {
      yield* violationsOf(range.subject, problems(range)).map((violation) => doubted(violation, range.doubt));
    }
    for (const { subject, property, value, doubt } of rangeProperties(aws).filter((each) =>
      isBareAddress(each.value),
    )) {
      const message = `In ${property}, the address of ${nameOf(value)} has no prefix length.`;
      yield doubted({ subject, message, fix: 'Join it with "/32".' }, doubt ?? subject.condition?.reason);
    }
  },
};

function isBareAddress(value: Maybe): boolean {
  if (!(value instanceof Reference)) return false;
  if (value.attribute === undefined) return value.resource.type === TYPE.elasticIp;
  return (
    value.resource.type.startsWith('AWS::EC2::') &&
    ['PublicIp', 'PrivateIp', 'PrimaryPrivateIpAddress'].includes(value.attribute)
  );
}

function* problems({ property, text, family }: WrittenRange): Iterable<Problem> {
  const read = readCidr(text);
  const cidr = read instanceof Cidr ? read : read.network;
  if (!(read instanceof Cidr) && !cidr) {
    yield [
      `In ${property}, ${read.problem}`,
      read.fix,
      /(^|\.)0\d|^::ffff:/i.test(text) && read.code === 'ambiguous-address' ? 'warning' : undefined,
    ];
  } else if (!text.includes('/')) {
    yield [`In ${property}, ${quote(text)} has no prefix length.`, `Write ${cidr}.`];
  } else if (family && cidr!.family !== family) {
    yield [
      `${property} takes IPv${family}, and ${quote(text)} is IPv${cidr!.family}.`,
      `Move it to the property for IPv${cidr!.family}.`,
    ];
  }
}
