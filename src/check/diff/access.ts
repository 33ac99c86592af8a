import { Effect } from './change';
import { Both } from './pair';
import { Doubt, Reach, Source } from './reach';
import { AddressSet, Cidr, isWholeInternet } from '../../core/addresses';
import { listSome } from '../../core/text';
import { groupBy } from '../model/aws/catalog';
import { Endpoint, NamedSource } from '../model/endpoint';

/** The sources that one side admits and the other does not. */
export interface SourceDifference {
  readonly addresses: AddressSet;
  readonly named: readonly Source[];
}

const SOURCE_NOUNS: Record<NamedSource['kind'], string> = {
  'security-group': 'security group ',
  'prefix-list': 'prefix list ',
  'elastic-ip': 'Elastic IP ',
  vpc: '',
  unknown: '',
};

export function sourcesOnlyIn(side: Reach, other: Reach): SourceDifference {
  const known = new Map(other.named.map((source) => [source.key, source]));
  const isOwn = ({ key, doubtful }: Source) => !known.has(key) || (known.get(key)!.doubtful && !doubtful);
  return { addresses: side.sure.subtract(other.sure), named: side.named.filter(isOwn) };
}

export function sourceList({ addresses, named }: { addresses: AddressSet; named: readonly NamedSource[] }): string[] {
  return [...addresses.toStrings(), ...named.map(({ kind, name }) => SOURCE_NOUNS[kind] + name)];
}

/** "44.10.21.0/24 (256 addresses)" */
function sourcesText(sources: SourceDifference): string {
  const count = sources.addresses.size(4);
  const isAll = sources.named.length === 0 && sources.addresses.only(6).isEmpty;
  const grouped = String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${listSome(sourceList(sources), 8)}${count > 1n ? ` (${grouped} ${isAll ? '' : 'IPv4 '}addresses)` : ''}`;
}

function isEmpty({ addresses, named }: SourceDifference): boolean {
  return addresses.isEmpty && named.length === 0;
}

function admitsNobody({ possible, named }: Reach): boolean {
  return possible.isEmpty && named.length === 0;
}

/** "the whole internet over IPv6", if only one side is open to it in that family. */
function internetOnlyIn(side: Reach, other: Reach): string | undefined {
  const families = ([4, 6] as const).filter(
    (family) => isWholeInternet(side.sure.only(family)) && !isWholeInternet(other.sure.only(family)),
  );
  return families.length === 0 ? undefined : `the whole internet${families[0] === 6 ? ' over IPv6' : ''}`;
}

/** What a change does to who can reach one endpoint. */
export function* accessEffects(endpoints: Partial<Both<Endpoint>>, { before, after }: Both<Reach>): Iterable<Effect> {
  const [gained, lost] = [sourcesOnlyIn(after, before), sourcesOnlyIn(before, after)];
  const [opened, closed] = [internetOnlyIn(after, before), internetOnlyIn(before, after)];
  if (!endpoints.after) {
    yield {
      kind: 'narrower',
      message: `The port is closed${isEmpty(lost) ? '' : ` to ${closed ?? sourcesText(lost)}`}.`,
    };
    return;
  }
  const reasons = newDoubts(before, after);
  if (!endpoints.before) {
    const whom = opened ?? (isEmpty(gained) ? undefined : sourcesText(gained));
    if (admitsNobody(after)) yield { kind: 'other', message: 'A new endpoint admits nobody yet.' };
    else yield { kind: 'wider', message: `A new endpoint admits ${whom ?? 'sources that are not known'}.` };
    if (reasons.length > 0) yield unknownEffect('It may admit others', reasons);
    return;
  }

  // A group that takes the place of the range around it lets nobody new in.
  const covered = gained.named.filter(({ within }) => before.sure.contains(within));
  const fresh = {
    addresses: gained.addresses,
    named: gained.named.filter(({ within }) => !before.sure.contains(within)),
  };
  if (!isEmpty(fresh)) {
    const wasOpen = fresh.named.length === 0 && before.possible.contains(fresh.addresses);
    yield {
      kind: 'wider',
      message: `Gains ${opened ?? sourcesText(fresh)}${wasOpen ? ', which it may or may not have admitted before' : ''}.`,
    };
  } else if (endpoints.after.internetFacing && endpoints.before.internetFacing === false) {
    yield { kind: 'wider', message: 'Gets a public address.' };
  }
  if (covered.length > 0) {
    yield {
      kind: 'other',
      message: `Gains ${sourcesText({ addresses: AddressSet.EMPTY, named: covered })}, whose addresses it admitted before.`,
    };
  }
  if (reasons.length > 0) {
    yield unknownEffect(
      before.doubts.length > 0 ? 'A value that is not known has changed' : 'Who is admitted is no longer known exactly',
      reasons,
    );
  }

  const surelyLost = { addresses: lost.addresses.subtract(after.possible), named: lost.named };
  const perhapsLost = { addresses: lost.addresses.intersect(after.possible), named: [] };
  if (!isEmpty(surelyLost)) {
    yield {
      kind: 'narrower',
      message: closed ? `Is no longer open to ${closed}.` : `Loses ${sourcesText(surelyLost)}.`,
    };
  }
  if (!isEmpty(perhapsLost)) {
    const message = `May lose ${closed ?? sourcesText(perhapsLost)}, unless what is not known admits it.`;
    yield { kind: reasons.length > 0 ? 'unknown' : 'narrower', message };
  }
  const settled = isEmpty(lost) && isEmpty(gained) && reasons.length === 0 ? newDoubts(after, before) : [];
  if (settled.length > 0) {
    yield { kind: 'narrower', message: `Loses sources that it may have admitted (${listSome(settled, 3)}).` };
  }
  if (admitsNobody(after) && !admitsNobody(before)) yield { kind: 'outage', message: 'Nobody can connect any more.' };
}

function unknownEffect(opening: string, reasons: readonly string[]): Effect {
  return {
    kind: 'unknown',
    message: `${opening}: ${listSome(reasons, 3)}.`,
    fix: 'Give parameters with --parameter, or include the files that define it.',
  };
}

/** Why `after` may admit someone whom `before` would not, however the open questions turn out. */
function newDoubts(before: Reach, after: Reach): string[] {
  const admittedBy = (doubts: readonly Doubt[]) => AddressSet.union(doubts.flatMap(({ admits }) => admits ?? []));
  const known = groupBy(before.doubts, ({ key }) => key);
  const fresh = [...groupBy(after.doubts, ({ key }) => key)]
    .filter(
      ([key, doubts]) =>
        !known.has(key) || !before.sure.union(admittedBy(known.get(key)!)).contains(admittedBy(doubts)),
    )
    .map(([, [{ reason }]]) => reason);
  const mayGain = !before.possible.union(after.sure).contains(after.possible);
  return [...new Set(fresh.length === 0 && mayGain ? after.doubts.map(({ reason }) => reason) : fresh)];
}

/** What becomes of the addresses that must keep their access. One that never had access has none to lose. */
export function* lockOutEffects({ before, after }: Both<Reach>, keep: readonly Cidr[]): Iterable<Effect> {
  if (keep.length === 0) return;
  const atRisk = AddressSet.of(keep).intersect(before.possible).subtract(after.sure);
  const sure = atRisk.intersect(before.sure).subtract(after.possible);
  const isDisturbed =
    atRisk.overlaps(before.sure.subtract(sure)) ||
    !after.possible.contains(atRisk.subtract(sure)) ||
    sourcesOnlyIn(before, after).named.some(({ kind }) => kind === 'prefix-list' || kind === 'unknown');
  const perhaps = isDisturbed ? atRisk.subtract(sure) : AddressSet.EMPTY;
  if (!sure.isEmpty) {
    yield {
      kind: 'lock-out',
      message: `${listSome(sure.toStrings())} must keep its access, and loses it.`,
      fix: 'Admit it again, or name the address that takes its place with --keep.',
    };
  }
  if (!perhaps.isEmpty) {
    yield { kind: 'unknown', message: `${listSome(perhaps.toStrings())} must keep its access, and may lose it.` };
  }
}
