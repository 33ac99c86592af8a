import { stringify } from 'yaml';
import { Mapping } from '../../core/kubeadm/fault';

/** Every text is quoted, so that it stays text whatever later takes the place of a token. */
export function documentsText(documents: readonly Mapping[]): string {
  const options = { version: '1.1', defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true, lineWidth: 0, aliasDuplicateObjects: false } as const;
  return documents.map((document) => stringify(document, options)).join('---\n');
}
