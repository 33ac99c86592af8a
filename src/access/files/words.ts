import { Cidr, readCidr } from '../../core/addresses';

const DATE_OR_TIME = /^(\d{4}([-./])\d\d?\2\d\d?|\d\d?([-./])\d\d?\3\d{4})?T?(\d\d?:\d\d(:\d\d)?Z?)?$/;

/** Whether the word is an address, if perhaps with host bits set. */
export function isAddress(word: string): boolean {
  if (!/^[\da-f]*[.:][\da-f.:/]+$/i.test(word)) return false;
  const result = readCidr(word);
  return result instanceof Cidr || result.code === 'host-bits-set';
}

/**
 * The first word of a text that may have been meant as an address. It errs towards yes: a label that is refused costs a
 * minute, and an address that is skipped locks someone out.
 */
export function addressLikeWord(text: string): string | undefined {
  return text
    .split(/[\s;|"()[\]<>=]+/)
    .map((word) => word.replace(/^[,']+|(?<![,.'])[,.']+$/g, ''))
    .find(looksLikeAddress);
}

function looksLikeAddress(word: string): boolean {
  if (DATE_OR_TIME.test(word)) return false;
  const digitGroups = word.match(/\p{Nd}+/gu)?.length ?? 0;
  const dots = word.match(/[.,\u3002\uff0e]/g)?.length ?? 0;
  return (
    (dots >= 3 && digitGroups >= 2) ||
    (dots === 2 && digitGroups >= 3 && !/^v\d/i.test(word)) ||
    /^\d+[.,]\d+\/\d+$/.test(word) ||
    /[\da-f]::|::[\da-f/]/i.test(word) ||
    /([\da-z]{1,5}:){3}/i.test(word) ||
    /^[\da-f]{4}:[\da-f]{1,4}[:/]/i.test(word)
  );
}

/** The part of a line with no address that was meant as an entry: a near address, a number or a host name. None if it is prose, such as a title. */
export function mistypedEntry(text: string): string | undefined {
  const [firstWord] = text.trim().split(/[\s,;]+/);
  const isNumber =
    /^\p{Nd}/u.test(firstWord) && !DATE_OR_TIME.test(firstWord) && !/^\d+(st|nd|rd|th|[.)])$/i.test(firstWord);
  const isName = /^([\w-]+\.)+[a-z]{2,}$|^(pl|sg)-[\da-f]+$/i.test(firstWord);
  // A space typed into an address leaves pieces that do not look like one.
  return (
    addressLikeWord(text) ??
    addressLikeWord(text.replace(/(?<=\.\d{0,3}) (?=\d{0,3}\.)/g, '_')) ??
    (isNumber || isName ? text.trim() : undefined)
  );
}

/** The text before a comment, and the comment. `//` starts one only after a space, since `44.1.2.0//24` is a typo. */
export function splitComment(line: string): [content: string, comment: string] {
  const match = /#|(?<=^|\s)\/\/|(?<=^\s{0,40});/.exec(line);
  return match ? [line.slice(0, match.index), line.slice(match.index + match[0].length)] : [line, ''];
}
