const NULL = /^(~|[Nn]ull|NULL|)$/;
const TRUE = /^([Yy]|[Yy]es|YES|[Tt]rue|TRUE|[Oo]n|ON)$/;
const FALSE = /^([Nn]|[Nn]o|NO|[Ff]alse|FALSE|[Oo]ff|OFF)$/;

const NUMBER_START = /^[-+]?[\d.]/;
const OCTAL = /^0[0-7]+$/;
const OTHER_NUMBER = /^(0b[01]+|0o[0-7]+|0x[\da-fA-F]+|(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?)$/;

/**
 * The value of an unquoted scalar. kubectl and CloudFormation read YAML 1.1, where `yes` is a boolean and 010 is 8.
 * Unlike the parser's schema for 1.1, they take 1e3 for a number, and leave dates and 12:30 as text.
 */
export function plainValue(text: string): string | number | boolean | null {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!NUMBER_START.test(text)) return text;

  const magnitude = unsignedNumber(text.replace(/^[-+]|_/g, ''));
  if (!Number.isFinite(magnitude)) return text;
  return text.startsWith('-') ? -magnitude : magnitude;
}

function unsignedNumber(digits: string): number {
  if (OCTAL.test(digits)) return parseInt(digits, 8);
  return OTHER_NUMBER.test(digits) ? Number(digits) : NaN;
}
