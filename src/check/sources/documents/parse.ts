import { BadInput, Document } from './document';
import { jsonFault, parseJson, parseJsonStream } from './json';
import { parseYaml } from './yaml';

/** A bracket, or a comment as people put in JSON. */
const STARTS_LIKE_JSON = /^\s*([{[]|\/[/*])/;

/** The documents in a text of JSON or YAML. The content decides which it is, since templates go by many extensions. */
export function parseDocuments(text: string, file: string): Document[] {
  if (!STARTS_LIKE_JSON.test(text)) return parseYaml(text);

  const documents = unlessNotJson(() => [parseJson(text)]) ?? unlessNotJson(() => parseJsonStream(text));
  if (documents) return documents;

  // YAML's flow style starts like JSON.
  if (/\.ya?ml$/i.test(file) || /^---/m.test(text)) return parseYaml(text);
  throw jsonFault(text);
}

function unlessNotJson(parse: () => Document[]): Document[] | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof BadInput) throw error;
    return undefined;
  }
}
