import { Document, Scalar, visit } from 'yaml';

/**
 * Text that is safe without quotes: no parser takes it for a number, a date or syntax.
 * The pattern is narrow because Go's parser accepts more spellings of numbers than YAML 1.1 or 1.2.
 */
const PLAIN_WORD = /^[a-z/][\w./@=,-]*(:[\w./@=,-]+)*$/i;
const RESERVED_WORD = /^(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;
const SIMPLE_LINES = /^[!-~][ -~]*\n[ -~\n]*$/;

/** Characters that JSON does not escape, but that YAML 1.1 forbids or reads as a line break. */
const NEEDS_ESCAPE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** JSON values as a YAML stream, one document each, that reads back the same under YAML 1.1 (kubectl, kubeadm) and 1.2. */
export function toYaml(...documents: unknown[]): string {
  return documents.map(writeDocument).join('---\n');
}

function writeDocument(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(position, node) {
      if (typeof node.value === 'string') node.type = styleOf(node.value, position === 'value');
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(NEEDS_ESCAPE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function styleOf(text: string, mayBeBlock: boolean): Scalar.Type {
  if (PLAIN_WORD.test(text) && !RESERVED_WORD.test(text)) return Scalar.PLAIN;
  const hasTrailingWhitespace = / \n| $|\n\n$/.test(text);
  const suitsBlock = mayBeBlock && SIMPLE_LINES.test(text) && !hasTrailingWhitespace;
  return suitsBlock ? Scalar.BLOCK_LITERAL : Scalar.QUOTE_DOUBLE;
}
