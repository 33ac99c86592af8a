/** A version of the TLS protocol. */
export enum TlsVersion {
  /** TLS 1.0, which is deprecated. */
  TLS_1_0 = 'TLSv1',
  /** TLS 1.1, which is deprecated. */
  TLS_1_1 = 'TLSv1.1',
  /** TLS 1.2. */
  TLS_1_2 = 'TLSv1.2',
  /** TLS 1.3. */
  TLS_1_3 = 'TLSv1.3',
}

/** Oldest first. */
export const TLS_VERSIONS: readonly TlsVersion[] = Object.values(TlsVersion);

/** `TLS 1.0` for `TLSv1`. */
export function versionLabel(version: TlsVersion): string {
  return `TLS 1.${TLS_VERSIONS.indexOf(version)}`;
}

/** Takes a plain string, since a Classic custom policy names its protocols in attributes such as `Protocol-SSLv3`. */
export function isDeprecatedProtocol(protocol: string): boolean {
  return protocol !== TlsVersion.TLS_1_2 && protocol !== TlsVersion.TLS_1_3;
}

export type CipherWeakness = 'broken' | 'no forward secrecy' | 'CBC' | 'SHA-1';

/** What is wrong with a cipher, from its OpenSSL name. That covers the ciphers of Classic custom policies as well. */
export function cipherWeaknesses(cipher: string): CipherWeakness[] {
  // Only TLS 1.3 suites have this prefix, and none of them is weak.
  if (cipher.startsWith('TLS_')) return [];
  const weaknesses: CipherWeakness[] = [];
  if (/DES|RC2|RC4|MD5|IDEA|NULL|EXP|ADH/.test(cipher)) weaknesses.push('broken');
  if (!/^(ECDHE|DHE|EDH)-/.test(cipher)) weaknesses.push('no forward secrecy');
  if (!/GCM|CCM|CHACHA20|RC4|NULL/.test(cipher)) weaknesses.push('CBC');
  if (cipher.endsWith('-SHA')) weaknesses.push('SHA-1');
  return weaknesses;
}

/** A cache, since sorting the policies asks about each one's ciphers many times. */
const weakByList = new WeakMap<readonly string[], readonly string[]>();

export function weakCiphers(ciphers: readonly string[]): readonly string[] {
  if (!weakByList.has(ciphers)) {
    const weak = ciphers.filter((cipher) => cipherWeaknesses(cipher).length > 0);
    weakByList.set(ciphers, weak);
  }
  return weakByList.get(ciphers)!;
}
