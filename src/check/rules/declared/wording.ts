import { peerName } from './named-sources';
import { listSome } from '../../../core/text';
import { unique } from '../../collections';
import { Peer } from '../../model/peer';
import { Subject } from '../../model/subject';
import { Violation } from '../../rule';

export const UNDO_CHANGE =
  'Remove the override, aspect or property injector that does this, or change the access prop to say what you mean.';

export function listPeers(peers: readonly Peer[]): string {
  return listSome(unique(peers.map(peerName)));
}

/** For a resource of a construct that has gained sources or groups. */
export function* notGiven(subject: Subject, what: 'sources' | 'groups', names: readonly string[]): Iterable<Violation> {
  if (names.length === 0) return;
  const verb = what === 'sources' ? 'It admits' : 'It has the security group';
  yield {
    subject,
    key: [what],
    message: `${verb} ${listSome(unique(names))}, which its construct was not given.`,
    fix: UNDO_CHANGE,
  };
}
