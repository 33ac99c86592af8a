import { refuseExclusion } from './exclusions';
import { Listed, listed, malformed, refuseStray } from './listed';
import { addressLikeWord, isAddress, mistypedEntry, splitComment } from './words';
import { quote } from '../../core/text';

/** Reads lines that hold addresses, with a label before or after them or in a comment. */
export function readTextList(text: string, path: string): Listed[] {
  return text.split('\n').flatMap((line, index) => readLine(line, `${path}:${index + 1}`));
}

function readLine(line: string, origin: string): Listed[] {
  const [content, comment] = splitComment(line);
  const words = content
    .replace(/^\s*[-*\u2022]\s/, '')
    .split(/[\s,;|=]+/)
    .map(unwrap)
    .filter((word) => word !== '');
  const addresses = words.filter(isAddress);
  const rest = words.filter((word) => !isAddress(word));

  const suspect = addresses.length === 0 ? mistypedEntry(content) : addressLikeWord(rest.join(' '));
  if (suspect) refuseStray(suspect, origin);
  requireUnambiguous(content, words, origin);
  const label = rest.join(' ').replace(/^[-:\u2013\u2014\s]+|(?<![-:\s])[-:\s]+$/g, '');
  return addresses.map((address) => listed(address, origin, [label, comment]));
}

/** Takes off quotes, brackets and a trailing colon that is not part of an IPv6 address. */
function unwrap(word: string): string {
  const bare = word.replace(/^["'`([\u201c\u2018]+|["'`)\]\u201d\u2019]{1,3}$/g, '').replace(/(?<!:):$/, '');
  return isAddress(bare) ? bare : word;
}

function requireUnambiguous(content: string, words: string[], origin: string): void {
  const line = quote(content.trim());
  // Also in a heading, where it may stand over the addresses to keep out.
  for (const word of words.some(isAddress) || words.length === 1 ? words : []) refuseExclusion(word, origin);
  words.forEach((word, index) => {
    if (!isAddress(word)) return;
    const [next = '', afterNext = ''] = words.slice(index + 1, index + 3);
    if (
      /^([-~\u2013\u2014]|to|\.\.+)$/i.test(next) &&
      (isAddress(afterNext) || (/^\d+$/.test(afterNext) && !word.includes('/')))
    ) {
      throw malformed(origin, `${line} gives a first and a last address.`, 'Write the span as CIDR ranges.');
    }
    if (next.startsWith('255.')) {
      throw malformed(origin, `${line} gives a netmask.`, 'Write a prefix length, as in 44.10.20.0/24.');
    }
    if (/^(\/\d*|\.?\d{1,3}(\/\d+)?)$/.test(next) && (next.includes('/') || !word.includes('/'))) {
      throw malformed(
        origin,
        `In ${line}, ${quote(next)} could be part of the address or a label.`,
        'Join a prefix length to its address, or put the label after a #.',
      );
    }
  });
}
