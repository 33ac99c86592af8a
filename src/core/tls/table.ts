// From the security policy pages of AWS's Network, Application and Classic Load Balancer guides.
import { TLS_VERSIONS, TlsVersion } from './ciphers';
import type { LoadBalancerType } from '../load-balancing';
import { once } from '../once';

/** A predefined security policy. Name and type together identify one. */
export interface TlsPolicyFacts {
  readonly name: string;
  /** Empty where no listener can select it. */
  readonly types: readonly LoadBalancerType[];
  /** Oldest first. */
  readonly protocols: readonly TlsVersion[];
  /** OpenSSL names, in no particular order. */
  readonly ciphers: readonly string[];
  readonly fips: boolean;
  readonly postQuantum: boolean;
  /**
   * Never chosen from requirements:
   * RFC 9151 and CNSA policies restrict curves and certificates in ways that this table does not show.
   */
  readonly byNameOnly: boolean;
  /**
   * The edition of this table that added the policy. Selection prefers the earliest edition that has a match,
   * so that upgrading this library never changes a listener's policy.
   */
  readonly edition: number;
}

export const POLICY_PREFIX = 'ELBSecurityPolicy-';

const ecdhe = (...suites: string[]) => suites.flatMap((suite) => [`ECDHE-ECDSA-${suite}`, `ECDHE-RSA-${suite}`]);

// OpenSSL names have no prefix for RSA key exchange, so these are whole names as well as arguments of `ecdhe`.
const GCM_256 = 'AES256-GCM-SHA384';
const GCM = ['AES128-GCM-SHA256', GCM_256];
const CBC = ['AES128-SHA256', 'AES256-SHA384'];
const RSA_CBC = ['AES128-SHA256', 'AES256-SHA256'];
const SHA1 = ['AES128-SHA', 'AES256-SHA'];
const TRIPLE_DES = 'DES-CBC3-SHA';
const DHE = ['DHE-RSA-AES128-SHA', 'DHE-DSS-AES128-SHA'];

const TLS13_256 = ['TLS_AES_256_GCM_SHA384'];
const TLS13_FIPS = ['TLS_AES_128_GCM_SHA256', ...TLS13_256];
const TLS13 = [...TLS13_FIPS, 'TLS_CHACHA20_POLY1305_SHA256'];

const RESTRICTED = ecdhe(...GCM);
const STANDARD = [...RESTRICTED, ...ecdhe(...CBC)];
const EXT0 = [...STANDARD, ...ecdhe(...SHA1)];
const EXT1 = [...STANDARD, ...GCM, ...RSA_CBC];
const EXT2 = [...EXT1, ...ecdhe(...SHA1), ...SHA1];
const RFC9151 = ecdhe(GCM_256);

const { TLS_1_0, TLS_1_1, TLS_1_2, TLS_1_3 } = TlsVersion;

/**
 * The name after its prefix, the oldest protocol, the ciphers below TLS 1.3,
 * and the name of its post-quantum variant.
 */
type Row = [name: string, oldest: TlsVersion, ciphers: string[], postQuantumName?: string];

interface PolicyFamily {
  readonly types: LoadBalancerType[];
  readonly tls13?: string[];
  readonly fips?: boolean;
  readonly postQuantum?: boolean;
  readonly byNameOnly?: boolean;
}

function family(
  edition: number,
  { types, tls13, fips = false, postQuantum = false, byNameOnly = false }: PolicyFamily,
  rows: Row[],
): TlsPolicyFacts[] {
  return rows.flatMap(([name, oldest, ciphers, postQuantumName]) => {
    const protocols = TLS_VERSIONS.slice(TLS_VERSIONS.indexOf(oldest), tls13 ? undefined : -1);
    const policy = {
      name: POLICY_PREFIX + name,
      types,
      protocols,
      ciphers: [...(tls13 ?? []), ...ciphers],
      fips,
      postQuantum,
      byNameOnly,
      edition,
    };
    return postQuantumName
      ? [policy, { ...policy, name: POLICY_PREFIX + postQuantumName, postQuantum: true }]
      : [policy];
  });
}

const V2: LoadBalancerType[] = ['network', 'application'];
const SUITE_B = { fips: true, byNameOnly: true };

/** Rows that are added after a release go into a family with the next edition. */
export const tlsPolicies = once((): readonly TlsPolicyFacts[] => [
  ...family(1, { types: V2, tls13: TLS13 }, [
    ['TLS13-1-3-2021-06', TLS_1_3, [], 'TLS13-1-3-PQ-2025-09'],
    ['TLS13-1-2-Res-2021-06', TLS_1_2, RESTRICTED, 'TLS13-1-2-Res-PQ-2025-09'],
    ['TLS13-1-2-2021-06', TLS_1_2, STANDARD, 'TLS13-1-2-PQ-2025-09'],
    ['TLS13-1-2-Ext1-2021-06', TLS_1_2, EXT1, 'TLS13-1-2-Ext1-PQ-2025-09'],
    ['TLS13-1-2-Ext2-2021-06', TLS_1_2, EXT2, 'TLS13-1-2-Ext2-PQ-2025-09'],
    ['TLS13-1-1-2021-06', TLS_1_1, EXT2],
    ['TLS13-1-0-2021-06', TLS_1_0, EXT2, 'TLS13-1-0-PQ-2025-09'],
  ]),
  ...family(1, { types: V2, tls13: TLS13_FIPS, fips: true }, [
    ['TLS13-1-3-FIPS-2023-04', TLS_1_3, [], 'TLS13-1-3-FIPS-PQ-2025-09'],
    ['TLS13-1-2-Res-FIPS-2023-04', TLS_1_2, RESTRICTED, 'TLS13-1-2-Res-FIPS-PQ-2025-09'],
    ['TLS13-1-2-FIPS-2023-04', TLS_1_2, STANDARD, 'TLS13-1-2-FIPS-PQ-2025-09'],
    ['TLS13-1-2-Ext0-FIPS-2023-04', TLS_1_2, EXT0, 'TLS13-1-2-Ext0-FIPS-PQ-2025-09'],
    ['TLS13-1-2-Ext1-FIPS-2023-04', TLS_1_2, EXT1, 'TLS13-1-2-Ext1-FIPS-PQ-2025-09'],
    ['TLS13-1-2-Ext2-FIPS-2023-04', TLS_1_2, EXT2, 'TLS13-1-2-Ext2-FIPS-PQ-2025-09'],
    ['TLS13-1-1-FIPS-2023-04', TLS_1_1, EXT2],
    ['TLS13-1-0-FIPS-2023-04', TLS_1_0, EXT2, 'TLS13-1-0-FIPS-PQ-2025-09'],
  ]),
  ...family(1, { types: V2, tls13: TLS13_256, ...SUITE_B }, [
    ['TLS13-1-3-RFC9151-FIPS-2023-07', TLS_1_3, []],
    ['TLS13-1-2-RFC9151-FIPS-2023-07', TLS_1_2, RFC9151],
    ['TLS13-1-2-Ext0-RFC9151-FIPS-2023-07', TLS_1_2, [...RFC9151, GCM_256]],
  ]),
  ...family(1, { types: V2, tls13: TLS13_FIPS, ...SUITE_B }, [
    ['TLS13-1-2-RFC9151-INTEROP1-FIPS-2023-07', TLS_1_2, RESTRICTED],
    ['TLS13-1-2-RFC9151-INTEROP2-FIPS-2023-07', TLS_1_2, STANDARD],
    ['TLS13-1-2-RFC9151-INTEROP3-FIPS-2023-07', TLS_1_2, EXT0],
    ['TLS13-1-2-RFC9151-INTEROP4-FIPS-2023-07', TLS_1_2, EXT2],
  ]),
  ...family(1, { types: ['application'], tls13: TLS13_256, postQuantum: true, ...SUITE_B }, [
    ['TLS13-1-3-CNSA2-INTEROP1-FIPS-PQ-2026-07', TLS_1_3, []],
    ['TLS13-1-2-CNSA2-INTEROP2-FIPS-PQ-2026-07', TLS_1_2, RFC9151],
  ]),
  ...family(1, { types: [], tls13: TLS13_FIPS, postQuantum: true, ...SUITE_B }, [
    ['TLS13-1-2-CNSA2-INTEROP3-FIPS-PQ-2026-07', TLS_1_2, EXT2],
  ]),
  ...family(1, { types: [...V2, 'classic'] }, [
    ['TLS-1-2-2017-01', TLS_1_2, EXT1],
    ['TLS-1-1-2017-01', TLS_1_1, EXT2],
    ['2016-08', TLS_1_0, EXT2],
  ]),
  ...family(1, { types: V2 }, [
    ['FS-1-2-Res-2020-10', TLS_1_2, RESTRICTED],
    ['FS-1-2-Res-2019-08', TLS_1_2, STANDARD],
    ['FS-1-2-2019-08', TLS_1_2, EXT0],
    ['FS-1-1-2019-08', TLS_1_1, EXT0],
    ['FS-2018-06', TLS_1_0, EXT0],
    ['TLS-1-2-Ext-2018-06', TLS_1_2, EXT2],
    ['2015-05', TLS_1_0, EXT2],
    ['TLS-1-0-2015-04', TLS_1_0, [...EXT2, TRIPLE_DES]],
  ]),
  ...family(1, { types: ['classic'] }, [
    ['2015-05', TLS_1_0, [...EXT2, TRIPLE_DES]],
    ['2015-03', TLS_1_0, [...EXT2, ...DHE, TRIPLE_DES]],
    ['2015-02', TLS_1_0, [...EXT2, ...DHE]],
  ]),
]);

/** What AWS gives a listener of any type that names no policy. It accepts TLS 1.0. */
export const AWS_DEFAULT_POLICY = `${POLICY_PREFIX}2016-08`;

/** Classic policies from before 2015. They exist, but AWS no longer publishes their ciphers. */
export const UNDOCUMENTED_CLASSIC_POLICIES: readonly string[] = [
  ...['2014-10', '2014-01', '2011-08'].map((name) => POLICY_PREFIX + name),
  ...['ELBDefault', 'OpenSSLDefault'].flatMap((name) => [
    `ELBSample-${name}NegotiationPolicy`,
    `ELBSample-${name}CipherPolicy`,
  ]),
];
