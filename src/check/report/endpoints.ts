import { isWholeInternet } from '../../core/addresses';
import { bySubjectAndPort } from '../model/subject';
import { Endpoint } from '../reach/endpoints';
import { peerNames } from '../wording/phrases';

export function sortedEndpoints(endpoints: readonly Endpoint[]): Endpoint[] {
  return [...endpoints].sort(bySubjectAndPort);
}

/** Who can reach an endpoint, for people: one source an item. */
export function sourceTexts({ exposure, sources, unknowns }: Endpoint): string[] {
  if (exposure === 'internet' && isWholeInternet(sources.sure)) return ['anyone'];
  const texts = peerNames(sources);
  return texts.length > 0 ? texts : [unknowns.length > 0 || exposure === 'unknown' ? 'unknown' : 'nobody'];
}

export function tlsText({ tls }: Endpoint): string {
  if (!tls) return '-';
  return tls.policy === undefined ? 'unknown' : `${tls.policy}${tls.isStated ? '' : ' (default)'}`;
}
