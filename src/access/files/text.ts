import { Listed, listed, malformed } from './listed';
import { addressLikeWord, isAddress, isHeading, splitComment } from './words';
import { quote } from '../../core/text';

/** Words that turn an address into one to keep out, in the formats of firewalls and web servers. */
const NEGATION = /^(deny|denied|block(ed)?|drop|reject|except|exclude[ds]?|not|revoked|removed|disabled)$/i;

/** Reads lines that hold addresses, with a label before or after them or in a comment. */
export function readTextList(text: string, path: string): Listed[] {
  return text.split('\n').flatMap((line, index) => readLine(line, `${path}:${index + 1}`));
}

function readLine(line: string, origin: string): Listed[] {
  const [content, comment] = splitComment(line);
  const words = content.replace(/^\s*[-*\u2022]\s/, '').split(/[\s,;|=]+/).map(unwrap).filter((word) => word !== '');
  const addresses = words.filter(isAddress);
  const rest = words.filter((word) => !isAddress(word));

  if (addresses.length === 0) {
    // Parsing the suspect gives the refusal that says what is wrong with it.
    return isHeading(content) ? [] : [listed(addressLikeWord(content) ?? content.trim(), origin)];
  }
  const suspect = addressLikeWord(rest.join(' '));
  if (suspect) return [listed(suspect, origin)];
  requireUnambiguous(content, words, origin);
  return addresses.map((address) => listed(address, origin, [rest.join(' ').replace(/^[-:\u2013\u2014\s]+|[-:\s]+$/g, ''), comment]));
}

/** Takes off quotes, brackets and a trailing colon that is not part of an IPv6 address. */
function unwrap(word: string): string {
  const bare = word.replace(/^["'`([\u201c\u2018]+|["'`)\]\u201d\u2019]+$/g, '').replace(/(?<!:):$/, '');
  return isAddress(bare) ? bare : word;
}

function requireUnambiguous(content: string, words: string[], origin: string): void {
  const line = quote(content.trim());
  if (words.some((word) => NEGATION.test(word.replace(/^\W+|\W+$/g, '')) || word === '!')) {
    throw malformed(origin, `${line} seems to keep an address out, but every address in an allowlist is let in.`, 'Remove the line, or put its label after a #.');
  }
  words.forEach((word, index) => {
    if (!isAddress(word)) return;
    const [next = '', afterNext = ''] = words.slice(index + 1, index + 3);
    if (/^([-~\u2013\u2014]|to|\.\.+)$/i.test(next) && (isAddress(afterNext) || /^\d+$/.test(afterNext) && !word.includes('/'))) {
      throw malformed(origin, `${line} gives a first and a last address.`, 'Write the span as CIDR ranges.');
    }
    if (/^(\/\d*|\.?\d{1,3}(\/\d+)?)$/.test(next) && (next.includes('/') || !word.includes('/'))) {
      throw malformed(origin, `In ${line}, ${quote(next)} could be part of the address or a label.`, 'Join a prefix length to its address, or put the label after a #.');
    }
  });
}
