import * as fc from 'fast-check';
import {
  AddressSet,
  Cidr,
  DOCUMENTATION_SPACE,
  isWholeInternet,
  parseCidr,
  PRIVATE_SPACE,
  PUBLIC_SPACE,
  tooWideFamily,
} from '../../src/core/addresses';
import { expectRefusal } from '../support/refusal';

describe('parseCidr', () => {
  test.each([
    ['44.1.2.3', '44.1.2.3/32'],
    ['44.1.2.0/24', '44.1.2.0/24'],
    ['0.0.0.0/0', '0.0.0.0/0'],
    ['255.255.255.255', '255.255.255.255/32'],
    ['2600:1F18:0000::/48', '2600:1f18::/48'],
    ['2600:1f18:0:0:1:0:0:1', '2600:1f18::1:0:0:1/128'],
    ['::/0', '::/0'],
  ])('%s is %s', (text, canonical) => {
    expect(String(parseCidr(text, 'here'))).toBe(canonical);
  });

  test.each([
    '044.1.2.3',
    '44.1.02.3/32',
    '44.1.5',
    '44.1',
    '738263555',
    '0x2c.1.2.3',
    '::ffff:44.1.2.3',
    '::ffff:2c01:203',
  ])('%s is ambiguous', (text) => {
    expectRefusal(() => parseCidr(text, 'here'), 'ambiguous-address', 'here', text);
  });

  test.each([
    '',
    'office',
    '999.1.1.1',
    '44.1.2.3.4',
    '44.1.2.3/33',
    '44.1.2.0/024',
    '44.1.2.0/',
    '44.1.2.0/24/8',
    '44.1.2.0/-1',
    '44.1.2.3:443',
    '2600::/129',
    '2600:::1',
    '2600::1::2',
    'fe80::1%eth0',
    '2600:1f18',
    '26000::1',
    '44.1.2.0/255.255.255.0',
    '44.1.2.',
    '44.1..3',
    '44.1.2.-0',
    '44.1.2.+3',
    '44.1.2.1e1',
    '44.1.2.3 ',
    '44.1.2.0/ 24',
    '44.1.2.0/2.5',
    '44.1.2.0/1e1',
    '44.1.2.NaN',
  ])('%p is invalid', (text) => {
    expectRefusal(() => parseCidr(text, 'here'), 'invalid-address', text);
  });

  test('host bits are refused with both meanings', () => {
    expectRefusal(
      () => parseCidr('44.1.2.3/24', 'here'),
      'host-bits-set',
      '44.1.2.3/32',
      '44.1.2.0/24',
      '256 addresses',
    );
    expectRefusal(() => parseCidr('2600::1/64', 'here'), 'host-bits-set', '2600::1/128', '2600::/64');
  });
});

describe('AddressSet', () => {
  // The top of IPv4 and the bottom of IPv6, where the two families come closest.
  const block = fc
    .tuple(fc.constantFrom(4 as const, 6 as const), fc.bigInt(0n, 63n), fc.integer({ min: 0, max: 5 }))
    .map(([family, offset, hostBits]) =>
      family === 4 ? new Cidr(4, 0xffffffc0n + offset, 32 - hostBits) : new Cidr(6, offset, 128 - hostBits),
    );
  const blocks = fc.array(block, { maxLength: 12 });
  const members = (cidrs: Cidr[]) =>
    [
      ...new Set(
        cidrs.flatMap(({ family, first, last }) =>
          Array.from({ length: Number(last - first) + 1 }, (_, index) => `${family}:${first + BigInt(index)}`),
        ),
      ),
    ].sort();

  test('agrees with sets of single addresses', () => {
    fc.assert(
      fc.property(blocks, blocks, (a, b) => {
        const [setA, setB, inA, inB] = [AddressSet.of(a), AddressSet.of(b), members(a), members(b)];
        expect(members(setA.union(setB).toCidrs())).toEqual(members([...a, ...b]));
        expect(members(setA.subtract(setB).toCidrs())).toEqual(inA.filter((address) => !inB.includes(address)));
        expect(members(setA.intersect(setB).toCidrs())).toEqual(inA.filter((address) => inB.includes(address)));
        expect(setA.overlaps(setB)).toBe(inB.some((address) => inA.includes(address)));
        expect(setA.contains(setB)).toBe(inB.every((address) => inA.includes(address)));
        expect(setA.size(4) + setA.size(6)).toBe(BigInt(inA.length));
      }),
      { numRuns: 300 },
    );
  });

  test('gives the fewest blocks', () => {
    expect(AddressSet.parse('44.0.0.1', '44.0.0.2/31', '44.0.0.4/30', '44.0.0.8').toStrings()).toEqual([
      '44.0.0.1/32',
      '44.0.0.2/31',
      '44.0.0.4/30',
      '44.0.0.8/32',
    ]);
    expect(AddressSet.parse('8000::/1', '128.0.0.0/1', '::/1', '0.0.0.0/1').toStrings()).toEqual(['0.0.0.0/0', '::/0']);
  });
});

test('the IPv6 spaces are those of the registries', () => {
  expect(
    [PRIVATE_SPACE, DOCUMENTATION_SPACE, PUBLIC_SPACE.union(DOCUMENTATION_SPACE)].map((space) =>
      space.only(6).toStrings(),
    ),
  ).toEqual([['fc00::/7'], ['2001:db8::/32', '3fff::/20'], ['2000::/3']]);
});

describe('width', () => {
  test.each([
    [['44.0.0.0/8'], undefined],
    [['44.0.0.0/8', '45.0.0.1'], 4],
    [['44.0.0.0/9', '45.0.0.0/9'], undefined],
    [['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '44.0.0.0/8'], undefined],
    [['2600::/24'], undefined],
    [['2600::/24', '2a00::1'], 6],
  ])('%j is too wide in family %s', (ranges, family) => {
    expect(tooWideFamily(AddressSet.parse(...ranges))).toBe(family);
  });

  test('the whole internet is judged by its public addresses', () => {
    expect(isWholeInternet(AddressSet.parse('0.0.0.0/1', '128.0.0.0/2', '192.0.0.0/3'))).toBe(true);
    expect(isWholeInternet(AddressSet.parse('2000::/3'))).toBe(true);
    expect(isWholeInternet(AddressSet.all(4).subtract(AddressSet.parse('44.1.2.3')))).toBe(false);
  });
});
