import { malformed } from './listed';
import { quote } from '../../core/text';

const EXCLUSION =
  /^(!|deny(list)?|denied|blocked|b(lo|la)cklist|drop|reject|except|exclude[ds]?|not|revoked|removed|disabled|inactive)$/i;
const INCLUSION = /^(enabled?|active|allow(ed)?|approved)\??$/i;
const YES = /^(true|y(es)?|x|1)$/i;
const NO = /^(false|no?|0)$/i;

/** Refuses a word that marks an address as one to keep out, as firewall and web server files do. */
export function refuseExclusion(word: string, origin: string): void {
  const withoutPunctuation = word.replace(/^[([]|[)\]:]$/g, '');
  if (EXCLUSION.test(withoutPunctuation)) throw exclusionError(word, origin);
}

/** Refuses a named field that switches its row off, such as "Action: deny", "Enabled: no" or "Blocked: yes". */
export function refuseSwitchedOff(name: string, value: string, origin: string): void {
  refuseExclusion(value, origin);
  const isOff = (INCLUSION.test(name) && NO.test(value)) || (EXCLUSION.test(name) && YES.test(value));
  if (isOff) throw exclusionError(`${name}: ${value}`, origin);
}

function exclusionError(text: string, origin: string): Error {
  return malformed(
    origin,
    `${quote(text)} seems to keep an address out, but every address in an allowlist is let in.`,
    'Remove the entry, or reword its label.',
  );
}
