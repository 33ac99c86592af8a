import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { logPrefixProblem, nameProblem } from '../../src/core/load-balancing';
import {
  AWS_DEFAULT_POLICY,
  cipherWeaknesses,
  compareForSelection,
  findPolicy,
  matchingPolicies,
  nearestPolicyName,
  policiesFor,
  policyWeaknesses,
  requirePolicy,
  selectPolicy,
  tlsPolicies,
  TLS_VERSIONS,
  TlsVersion,
  weakCiphers,
} from '../../src/core/tls';
import { expectRefusal } from '../support/refusal';

const { TLS_1_0, TLS_1_1, TLS_1_2, TLS_1_3 } = TlsVersion;
const FIRST_EDITION = tlsPolicies().filter(({ edition }) => edition === 1);
const CIPHERS = [...new Set(FIRST_EDITION.flatMap(({ ciphers }) => ciphers))].sort();
const digest = (lines) => createHash('sha256').update(lines.join('\n')).digest('hex');
const short = (policy) => policy?.name.replace('ELBSecurityPolicy-', '');

describe('the table', () => {
  test('has the rows of the first release unchanged', () => {
    const rows = FIRST_EDITION.map((p) =>
      JSON.stringify([p.name, p.types, p.protocols, [...p.ciphers].sort(), p.fips, p.postQuantum]),
    );
    expect(rows).toHaveLength(52);
    expect(digest(rows.sort())).toBe('7c9e087f4093d3af28eb0b6a58fbe35d3bc6df57df05e9cd1dadd58de7d7c431');
  });

  test('tells policies of one name apart by type', () => {
    expect(findPolicy('ELBSecurityPolicy-2015-05', 'classic')!.ciphers).toContain('DES-CBC3-SHA');
    expect(findPolicy('ELBSecurityPolicy-2015-05', 'network')!.ciphers).not.toContain('DES-CBC3-SHA');
  });

  test.each([
    ['TLS_AES_128_GCM_SHA256', []],
    ['ECDHE-RSA-AES128-GCM-SHA256', []],
    ['ECDHE-RSA-AES128-SHA256', ['CBC']],
    ['ECDHE-ECDSA-AES256-SHA', ['CBC', 'SHA-1']],
    ['DHE-RSA-AES128-SHA', ['CBC', 'SHA-1']],
    ['AES256-GCM-SHA384', ['no forward secrecy']],
    ['DES-CBC3-SHA', ['broken', 'no forward secrecy', 'CBC', 'SHA-1']],
    ['ECDHE-RSA-RC4-SHA', ['broken', 'SHA-1']],
  ])('judges %s', (cipher, weaknesses) => expect(cipherWeaknesses(cipher)).toEqual(weaknesses));

  test.each([
    [AWS_DEFAULT_POLICY, ['TLS 1.0', 'TLS 1.1', '14 weak ciphers (CBC, SHA-1, no forward secrecy)']],
    ['ELBSecurityPolicy-FS-1-2-Res-2019-08', ['4 weak ciphers (CBC)']],
    ['ELBSecurityPolicy-TLS13-1-2-Ext0-RFC9151-FIPS-2023-07', ['1 weak cipher (no forward secrecy)']],
    ['ELBSecurityPolicy-TLS13-1-2-Res-2021-06', []],
  ])('says what is weak about %s', (name, weaknesses) =>
    expect(policyWeaknesses(findPolicy(name)!)).toEqual(weaknesses),
  );

  test.each([
    ['ELBSecurityPolicy-TLS13-1-2-2021-6', 'TLS13-1-2-2021-06'],
    ['elbsecuritypolicy-tls-1-2-2017-01', 'TLS-1-2-2017-01'],
    ['TLS13-1-3-2021-06', 'TLS13-1-3-2021-06'],
    ['ELBSecurityPolicy-2016-08 ', '2016-08'],
  ])('suggests a name for "%s"', (name, meant) => expect(nearestPolicyName(name)).toBe(`ELBSecurityPolicy-${meant}`));

  test.each([
    ['TLS13-1-3-2021-06', 'classic', 'Network Load Balancer or Application Load Balancer'],
    ['2015-03', 'network', 'needs the type Classic Load Balancer'],
    ['TLS13-1-3-CNSA2-INTEROP1-FIPS-PQ-2026-07', 'network', 'needs the type Application Load Balancer'],
    ['TLS13-1-2-CNSA2-INTEROP3-FIPS-PQ-2026-07', 'application', 'towards targets only'],
  ] as const)('refuses %s for the type %s', (name, type, fragment) => {
    expectRefusal(() => requirePolicy('here', `ELBSecurityPolicy-${name}`, type), 'tls-policy-wrong-type', fragment);
  });
});

describe('selection', () => {
  test.each([
    ['network', {}, 'TLS13-1-2-Res-PQ-2025-09'],
    ['application', {}, 'TLS13-1-2-Res-PQ-2025-09'],
    ['classic', {}, 'TLS-1-2-2017-01'],
    ['network', { postQuantum: false }, 'TLS13-1-2-Res-2021-06'],
    ['network', { fips: true }, 'TLS13-1-2-Res-FIPS-PQ-2025-09'],
    ['network', { fips: true, postQuantum: false }, 'TLS13-1-2-Res-FIPS-2023-04'],
    ['network', { minimumVersion: TLS_1_3 }, 'TLS13-1-3-PQ-2025-09'],
    ['application', { minimumVersion: TLS_1_3, fips: true }, 'TLS13-1-3-FIPS-PQ-2025-09'],
    ['network', { minimumVersion: TLS_1_1 }, 'FS-1-1-2019-08'],
    ['network', { minimumVersion: TLS_1_0 }, 'FS-2018-06'],
    ['network', { minimumVersion: TLS_1_0, postQuantum: true }, 'TLS13-1-0-PQ-2025-09'],
    ['network', { requiredCiphers: ['ECDHE-RSA-AES128-SHA256'] }, 'TLS13-1-2-PQ-2025-09'],
    ['network', { requiredCiphers: ['ECDHE-RSA-AES128-SHA'] }, 'FS-1-2-2019-08'],
    ['network', { requiredCiphers: ['AES256-GCM-SHA384'], fips: true }, 'TLS13-1-2-Ext1-FIPS-PQ-2025-09'],
    ['classic', { minimumVersion: TLS_1_1 }, 'TLS-1-1-2017-01'],
    ['classic', { minimumVersion: TLS_1_0 }, '2016-08'],
  ] as [any, any, string][])('%s with %j is %s', (type, requirements, name) =>
    expect(short(selectPolicy('here', requirements, type))).toBe(name),
  );

  // Ciphers that are in exactly the same policies select the same way, so trying one of each such set covers them all.
  const holders = (cipher) =>
    FIRST_EDITION.filter((p) => !p.byNameOnly)
      .map((p) => p.ciphers.includes(cipher))
      .join();
  const kinds = [...new Map(CIPHERS.map((cipher) => [holders(cipher), cipher])).values()];
  const subsets = kinds.reduce((all, cipher) => all.flatMap((set) => [set, [...set, cipher]]), [[]] as string[][]);
  const questions = TLS_VERSIONS.flatMap((minimumVersion) =>
    [false, true].flatMap((fips) =>
      [undefined, false, true].flatMap((postQuantum) =>
        subsets.map((requiredCiphers) => ({ minimumVersion, fips, postQuantum, requiredCiphers })),
      ),
    ),
  );

  test.each([
    ['network', '7c394018b463b5d8930b6b858ad54616e1e19a318a119baf3b30032e19f679ab'],
    ['classic', '88e16b3dcf52041d2039d33c8a429ffe2668f8ef6621a87294aa02a9db288aac'],
  ] as const)('every answer of the first release for %s stands, and none is a tie', (type, pinned) => {
    const candidates = policiesFor(type);
    const matches = questions.map((question) => matchingPolicies(question, candidates));
    expect(matches.filter(([best, next]) => next && compareForSelection(best, next) === 0)).toEqual([]);
    expect(digest(matches.map(([best]) => (best?.edition === 1 ? best.name : 'none')))).toBe(pinned);
  });

  test('a better row of a later edition answers only what had no answer', () => {
    const later = {
      ...findPolicy('ELBSecurityPolicy-TLS13-1-2-Res-PQ-2025-09')!,
      name: 'Later',
      protocols: TLS_VERSIONS.slice(1),
      edition: 2,
    };
    const table = [later, ...policiesFor('network')];
    expect(short(matchingPolicies({ minimumVersion: TLS_1_1 }, table)[0])).toBe('FS-1-1-2019-08');
    expect(short(matchingPolicies({ minimumVersion: TLS_1_1, postQuantum: true }, table)[0])).toBe('Later');
  });

  test('what a policy offers, asked for, gives a policy that offers it with no more weak ciphers', () => {
    const asked = fc
      .constantFrom(...FIRST_EDITION.filter((policy) => !policy.byNameOnly))
      .chain((policy) =>
        fc.tuple(fc.constant(policy), fc.constantFrom(...policy.types), fc.subarray([...policy.ciphers])),
      );
    fc.assert(
      fc.property(asked, ([{ protocols, fips, postQuantum, ciphers }, type, requiredCiphers]) => {
        const chosen = selectPolicy('here', { minimumVersion: protocols[0], fips, postQuantum, requiredCiphers }, type);
        expect(chosen).toMatchObject({
          fips,
          postQuantum,
          types: expect.arrayContaining([type]),
          ciphers: expect.arrayContaining(requiredCiphers),
        });
        expect(chosen.protocols[0]).toBe(protocols[0]);
        expect(weakCiphers(chosen.ciphers).length).toBeLessThanOrEqual(weakCiphers(ciphers).length);
      }),
    );
  });

  test.each([
    ['classic', { minimumVersion: TLS_1_3 }, 'has minimumVersion TLS 1.3. '],
    ['classic', { fips: true, requiredCiphers: ['AES128-SHA256'] }, 'has fips: true. '],
    [
      'network',
      { minimumVersion: TLS_1_1, postQuantum: true },
      'has minimumVersion TLS 1.1 together with postQuantum: true. ',
    ],
    [
      'network',
      { fips: true, requiredCiphers: ['TLS_CHACHA20_POLY1305_SHA256'] },
      'has fips: true together with the cipher TLS_CHACHA20',
    ],
    [
      'network',
      { minimumVersion: TLS_1_2, requiredCiphers: ['DHE-RSA-AES128-SHA'] },
      'has the cipher DHE-RSA-AES128-SHA. ',
    ],
  ] as [any, any, string][])('%s with %j names what is in the way', (type, requirements, fragment) => {
    expectRefusal(() => selectPolicy('here', requirements, type), 'tls-policy-no-match', fragment);
  });

  test.each([
    [{ minimumVersion: '1.2' }, '"1.2"'],
    [{ requiredCiphers: ['ECDHE-RSA-AES128-GCM-SHA265'] }, '"ECDHE-RSA-AES128-GCM-SHA256"?'],
    [{ requiredCiphers: ['TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA'] }, '"ECDHE-RSA-AES128-SHA"?'],
  ] as [any, string][])('refuses %j', (requirements, fragment) => {
    expectRefusal(() => selectPolicy('here', requirements, 'network'), 'tls-requirement-unknown', fragment);
  });
});

test.each([
  ['a'.repeat(32), 'network', true],
  ['a'.repeat(33), 'network', false],
  ['', 'classic', false],
  ['a_b', 'target-group', false],
  ['-a', 'classic', false],
  ['a-', 'classic', false],
  ['internal-a', 'network', false],
  ['internal-a', 'classic', true],
] as const)('the name "%s" for %s', (name, of, valid) => expect(nameProblem(name, of) === undefined).toBe(valid));

test.each([
  ['', true],
  ['a/b', true],
  ['/a', false],
  ['a/', false],
  ['a/AWSLogs', false],
])('the log prefix "%s"', (prefix, valid) => {
  expect(logPrefixProblem(prefix) === undefined).toBe(valid);
});
