import { doubted, Problem, violationsOf } from './violations';
import { PORTS } from '../../../core/limits';
import { quote } from '../../../core/text';
import { Catalog, groupBy } from '../../model/aws/catalog';
import {
  allRules,
  DIRECTIONS,
  GroupRule,
  groupsWithRules,
  rangeOf,
  ruleIdentity,
  rulesOf,
  SecurityGroup,
} from '../../model/aws/security-groups';
import { portsOf, protocolOf } from '../../model/aws/traffic';
import { at, isAbsent, isFields, isOpaque, mayBeEmpty, textOf } from '../../model/values';
import { Rule } from '../rule';

const MAX_DESCRIPTION_LENGTH = 255;
const REFUSED_IN_DESCRIPTION = /[^\w .\-:/()#,@[\]+=&;{}!$*]/u;

export const invalidSecurityGroupRule: Rule = {
  id: 'invalid-security-group-rule',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'EC2 refuses a security group rule.',
  explanation:
    `A description takes at most ${MAX_DESCRIPTION_LENGTH} letters, digits, spaces and \`._-:/()#,@[]+=&;{}!$*\`: no apostrophe, ` +
    'quote, `>` or accent. A TCP or UDP rule needs a port range in ascending order. A rule has one source. Two spellings of one network, ' +
    'such as `44.1.2.3/24` and `44.1.2.0/24`, are a duplicate.',
  remedy: 'Correct the rule as the finding says.',
  *check({ aws: { catalog } }) {
    for (const rule of allRules(catalog)) {
      yield* violationsOf(rule.holder, problems(rule)).map((violation) => doubted(violation, rule.doubt));
    }
    for (const { group, subject } of groupsWithRules(catalog)) yield* violationsOf(subject, duplicates(catalog, group));
  },
};

function* problems(rule: GroupRule): Iterable<Problem> {
  const { fields, from, to } = rule;
  if (!isFields(fields)) return;
  const description = textOf(fields.Description) ?? '';
  const refused = REFUSED_IN_DESCRIPTION.exec(description)?.[0];
  if (refused) {
    yield [
      `The rule description ${quote(description)} holds ${quote(refused)}, which EC2 refuses.`,
      'Leave that character out.',
    ];
  } else if (description.length > MAX_DESCRIPTION_LENGTH) {
    yield [`A rule description has ${description.length} characters.`, `Shorten it to ${MAX_DESCRIPTION_LENGTH}.`];
  }

  const protocol = protocolOf(rule);
  const ports = portsOf(rule);
  if (protocol === 'tcp' || protocol === 'udp') {
    if (isAbsent(from) || isAbsent(to)) {
      yield [`A ${protocol} rule lacks FromPort or ToPort.`, 'Give both.'];
    } else if (ports && (ports.min < 0 || ports.min > ports.max || ports.max > PORTS.max)) {
      yield [
        `A rule is for ports ${ports.min} to ${ports.max}.`,
        `Use ports from 0 to ${PORTS.max}, the lower one first.`,
      ];
    }
  }

  const sources = [at(fields, 'CidrIp'), at(fields, 'CidrIpv6'), rule.group, rule.prefixList].filter(
    (source) => !mayBeEmpty(source),
  );
  if (sources.length > 1 && !sources.some(isOpaque)) {
    yield ['A rule names more than one source or destination.', 'Write one rule for each.'];
  }
}

function* duplicates(catalog: Catalog, group: SecurityGroup): Iterable<Problem> {
  for (const direction of DIRECTIONS) {
    const literal = rulesOf(catalog, group, direction).filter(
      (rule) => !rule.doubt && typeof rangeOf(rule) === 'string',
    );
    for (const same of groupBy(literal, ruleIdentity).values()) {
      const spellings = [...new Set(same.map(rangeOf))];
      if (spellings.length < 2) continue;
      yield [
        `${spellings.map(quote).join(' and ')} are one network, so EC2 refuses the second rule as a duplicate.`,
        'Keep one of them.',
      ];
    }
  }
}
