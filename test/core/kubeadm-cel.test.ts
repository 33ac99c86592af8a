import fc from 'fast-check';
import { evaluateCondition } from '../../src/core/kubeadm/cel';
import { anonymousRequest } from '../../src/core/kubeadm/conditions';

const request = anonymousRequest('/livez');
const FAILS = 'request.resourceAttributes.verb == "get"';
/** Kubernetes has this function, and standard CEL does not. */
const UNREAD = 'request.user.lowerAscii() == "a"';

test.each<[string, boolean | string]>([
  ["request.user == 'system:anonymous'", true],
  ['request.user != "system:anonymous"', false],
  ['!request.user.startsWith("system:")', false],
  ['!!request.user.endsWith("mous") && request.user.contains(":")', true],
  ['"system:unauthenticated" in request.groups', true],
  ['!(request.user in ["a", "system:anonymous",])', false],
  ['request.groups.exists(g, g.startsWith("system:"))', true],
  ['request.groups.all(g, g != "system:unauthenticated")', false],
  ['has(request.resourceAttributes) // only resources', false],
  ['has(request.nonResourceAttributes) ? request.nonResourceAttributes.path != "/livez" : true', false],
  ['false && true || true', true],
  ["\"it's\" == 'it\\'s'", true],
  [FAILS, 'error'],
  [`true && ${FAILS}`, 'error'],
  [`${FAILS} && false`, false],
  [`${FAILS} || true`, true],
  ['has(request.resourceAttributes.verb)', 'error'],
  [UNREAD, 'unknown'],
  [`!(${UNREAD})`, 'unknown'],
  [`${UNREAD} && false`, false],
  [`${UNREAD} || ${FAILS}`, 'unknown'],
  [`${FAILS} || ${UNREAD}`, 'unknown'],
  [`(${FAILS} && ${UNREAD}) || ${FAILS}`, 'unknown'],
  [`${FAILS} || sets.contains(request.groups, ["a"])`, 'unknown'],
  [`request.groups.exists(g, ${FAILS})`, 'error'],
  ['request.user.matches("^a")', false],
  ['request.user.matches("(?i)^SYSTEM:")', true],
  ['size(request.groups) > 1', false],
  ['request.user == "system\\x3aanonymous"', true],
  ['request.user == r"system:anonymous"', true],
  ['request.user == """a"""', false],
  ['request.user', 'unknown'],
  ['user == "a"', 'unknown'],
  ['request.?resourceAttributes.hasValue()', 'unknown'],
  ['has(request.constructor)', false],
  ['request.user ==', 'unknown'],
  ['', 'unknown'],
])('%s is %s for a probe', (expression, result) => {
  expect(evaluateCondition(expression, request)).toBe(result);
});

test.each([
  ['nesting', `${'('.repeat(9000)}true${')'.repeat(9000)}`],
  ['length', Array(5000).fill('true').join('&&')],
  ['growth', `size(["a"]${'.map(x, x + x)'.repeat(28)}) == 1`],
  ['work', `${'["a","b","c","d"].all(x, '.repeat(40)}true${')'.repeat(40)}`],
])('an expression past the limit on %s is unknown', (_, expression) => {
  expect(evaluateCondition(expression, request)).toBe('unknown');
});

test('no text crashes it', () => {
  const piece = fc.constantFrom(
    'request',
    '.',
    'user',
    'groups',
    'has',
    'all',
    '(',
    ')',
    '[',
    ']',
    ',',
    '!',
    '&&',
    '==',
    ' in ',
    '?',
    ':',
    '"a"',
    "'",
    'true',
    '//',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      expect([true, false, 'error', 'unknown']).toContain(evaluateCondition(pieces.join(''), request));
    }),
    { numRuns: 2000 },
  );
});
