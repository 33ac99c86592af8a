import { BadInput, Document } from './document';
import { jsonFault, parseJson, parseJsonStream } from './json';

/** The documents in a text of JSON or YAML. The content decides which it is, since templates go by many extensions. */
export function parseDocuments(text: string, file: string): Document[] {
  if (!/^\s*([{[]|\/[/*])/.test(text)) return parseYaml(text);
  for (const parse of [() => [parseJson(text)], () => parseJsonStream(text)]) {
    try {
      return parse();
    } catch (error) {
      if (error instanceof BadInput) throw error;
    }
  }
  // YAML's flow style starts like JSON.
  if (/\.ya?ml$/i.test(file) || /^---/m.test(text)) return parseYaml(text);
  throw jsonFault(text);
}

/** The YAML library takes longer to load than a template takes to check. */
function parseYaml(text: string): Document[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('./yaml') as typeof import('./yaml')).parseYaml(text);
}
