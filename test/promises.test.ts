import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ALL_RULES } from '../src/check';
import { CODES } from '../src/core/codes';

// Users store these names and match on them. Add to released-names.json, and never take from it or raise a rule's severity.
const released = JSON.parse(readFileSync(join(__dirname, 'released-names.json'), 'utf8'));

test('the rule IDs and their severities are pinned', () => {
  const rules = ALL_RULES.map(({ id, severity }) => [id, severity]);
  expect(rules.sort()).toEqual(Object.entries(released.rules).sort());
});

test.each(['ERRORS', 'WARNINGS'] as const)('the codes of %s are pinned, and each has one meaning', (kind) => {
  expect(
    Object.values(CODES)
      .flatMap((area) => Object.keys(area[kind]))
      .sort(),
  ).toEqual(released[kind.toLowerCase()]);
});
