import { isWholeInternet } from '../../core/addresses';
import { compareText } from '../findings';
import { Endpoint } from '../model/endpoint';

/** In the order of every report. */
export function sortedEndpoints(endpoints: readonly Endpoint[]): Endpoint[] {
  return [...endpoints].sort((a, b) => compareText(a.subject.id, b.subject.id) || (a.port ?? 0) - (b.port ?? 0));
}

/** Who can reach an endpoint, for people: one source an item. */
export function sourceTexts({ exposure, sources: { addresses, named }, unknowns }: Endpoint): string[] {
  if (exposure === 'internet' && isWholeInternet(addresses)) return ['anyone'];
  const texts = [...addresses.toStrings(), ...named.map(({ name }) => name)];
  return texts.length > 0 ? texts : [unknowns.length > 0 || exposure === 'unknown' ? 'unknown' : 'nobody'];
}

export function tlsText({ tls }: Endpoint): string {
  if (!tls) return '-';
  return tls.policy === undefined ? 'unknown' : `${tls.policy}${tls.stated ? '' : ' (default)'}`;
}
