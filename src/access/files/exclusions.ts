import { malformed } from './listed';
import { quote } from '../../core/text';

const EXCLUSION =
  /^(!|deny(list)?|denied|blocked|b(lo|la)cklist|drop|reject|except|exclude[ds]?|not|revoked|removed|disabled|inactive)$/i;

/** Refuses a word that marks an address as one to keep out, as firewall and web server files do. */
export function refuseExclusion(word: string, origin: string): void {
  if (!EXCLUSION.test(word.replace(/^[([]|[)\]:]$/g, ''))) return;
  throw exclusion(word, origin);
}

/** Refuses a named field that switches its row off. */
export function refuseSwitchedOff(name: string, value: string, origin: string): void {
  refuseExclusion(value, origin);
  const isOff = /^(enabled?|active|allow(ed)?|approved)\??$/i.test(name)
    ? /^(false|no?|0)$/i
    : EXCLUSION.test(name)
      ? /^(true|y(es)?|x|1)$/i
      : undefined;
  if (isOff?.test(value)) throw exclusion(`${name}: ${value}`, origin);
}

function exclusion(text: string, origin: string): Error {
  return malformed(
    origin,
    `${quote(text)} seems to keep an address out, but every address in an allowlist is let in.`,
    'Remove the entry, or reword its label.',
  );
}
