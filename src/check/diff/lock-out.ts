import { sourcesOnlyIn } from './access';
import { AddressSet, Cidr } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Effect } from '../change';
import { Reach } from './reach-summary';
import { Both } from '../pair';

/** What becomes of the addresses that must keep their access. One that never had access has none to lose. */
export function* lockOutEffects({ before, after }: Both<Reach>, keep: readonly Cidr[]): Iterable<Effect> {
  if (keep.length === 0) return;
  const atRisk = AddressSet.of(keep).intersect(before.possible).subtract(after.sure);
  const lockedOut = atRisk.intersect(before.sure).subtract(after.possible);
  if (!lockedOut.isEmpty) {
    const addresses = lockedOut.toStrings();
    yield {
      kind: 'lock-out',
      key: ['keep', addresses],
      message: `${listSome(addresses)} must keep its access, and loses it.`,
      fix: 'Admit it again, or name the address that takes its place with --keep.',
    };
  }

  // An address that is unsure on both sides is at risk only if something changes that may have admitted it.
  const unsure = atRisk.subtract(lockedOut);
  const losesUnknownSource = sourcesOnlyIn(before, after).named.some(
    ({ kind }) => kind === 'prefix-list' || kind === 'unknown',
  );
  if (!unsure.isEmpty && (unsure.overlaps(before.sure) || !after.possible.contains(unsure) || losesUnknownSource)) {
    const addresses = unsure.toStrings();
    yield {
      kind: 'unknown',
      key: ['keep', addresses],
      message: `${listSome(addresses)} must keep its access, and may lose it.`,
    };
  }
}
