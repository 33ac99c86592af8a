import { refuseExclusion } from './exclusions';
import { ListedRange, listedRange, malformed, refuseMisplacedAddress } from './listed';
import { addressLikeWord, isAddress, mistypedEntry, splitComment } from './words';
import { quote } from '../../core/text';

const BULLET = /^\s*[-*\u2022]\s/;
const WORD_SEPARATOR = /[\s,;|=]+/;
const QUOTES_AND_BRACKETS = /^["'`([\u201c\u2018]+|["'`)\]\u201d\u2019]{1,3}$/g;

/** The dashes and colons that set a label apart. The lookbehind keeps the search linear. */
const AROUND_LABEL = /^[-:\u2013\u2014\s]+|(?<![-:\s])[-:\s]+$/g;

/** What stands between the two ends of a span: a dash, "~", "to" or "..". */
const SPAN_SIGN = /^([-~\u2013\u2014]|to|\.\.+)$/i;

/** "/24", "24", ".7" or "0/24". */
const TAIL_OF_ADDRESS = /^(\/\d*|\.?\d{1,3}(\/\d+)?)$/;

/** Reads lines that hold addresses, with a label before or after them or in a comment. */
export function readTextList(text: string, path: string): ListedRange[] {
  return text.split('\n').flatMap((line, index) => readLine(line, `${path}:${index + 1}`));
}

function readLine(line: string, origin: string): ListedRange[] {
  const [content, comment] = splitComment(line);
  const words = content
    .replace(BULLET, '')
    .split(WORD_SEPARATOR)
    .map(unwrapAddress)
    .filter((word) => word !== '');
  const addresses = words.filter(isAddress);
  const otherText = words.filter((word) => !isAddress(word)).join(' ');

  const suspect = addresses.length === 0 ? mistypedEntry(content) : addressLikeWord(otherText);
  if (suspect) refuseMisplacedAddress(suspect, origin);

  // A word alone on its line may be the heading of addresses to keep out.
  if (addresses.length > 0 || words.length === 1) {
    for (const word of words) refuseExclusion(word, origin);
  }
  words.forEach((word, index) => {
    if (isAddress(word)) refuseSplitRange(words.slice(index, index + 3), content, origin);
  });

  const label = otherText.replace(AROUND_LABEL, '');
  return addresses.map((address) => listedRange(address, origin, [label, comment]));
}

/** Takes off quotes, brackets and a trailing colon that is not part of an IPv6 address. */
function unwrapAddress(word: string): string {
  const bare = word.replace(QUOTES_AND_BRACKETS, '').replace(/(?<!:):$/, '');
  return bare !== word && isAddress(bare) ? bare : word;
}

/** Refuses an address if the words after it may belong to it, since it would then stand for other addresses. */
function refuseSplitRange([address, next = '', afterNext = '']: string[], line: string, origin: string): void {
  const shownLine = () => quote(line.trim());
  const hasPrefixLength = address.includes('/');

  const isLastOctet = /^\d+$/.test(afterNext) && !hasPrefixLength;
  if (SPAN_SIGN.test(next) && (isAddress(afterNext) || isLastOctet)) {
    throw malformed(origin, `${shownLine()} gives a first and a last address.`, 'Write the span as CIDR ranges.');
  }
  if (next.startsWith('255.')) {
    throw malformed(origin, `${shownLine()} gives a netmask.`, 'Write a prefix length, as in 44.10.20.0/24.');
  }
  if (TAIL_OF_ADDRESS.test(next) && (next.includes('/') || !hasPrefixLength)) {
    throw malformed(
      origin,
      `In ${shownLine()}, ${quote(next)} could be part of the address or a label.`,
      'Join a prefix length to its address, or put the label after a #.',
    );
  }
}
