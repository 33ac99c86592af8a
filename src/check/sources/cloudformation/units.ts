// Which stacks are deployed together.
import { Contents } from './template/contents';
import { Deployment, nearestTo } from './template/deployment';
import { Resource } from './template/resource';
import { Stack } from './template/stack';
import { TYPE } from './types';
import { groupBy, unique } from '../../collections';
import { textOf } from '../../model/data';
import { Unit } from '../../model/unit';
import { entriesOf, isRaw } from '../documents/document';
import { Units } from '../units';

export interface StackGroup {
  readonly unit: Unit;
  readonly stacks: readonly Stack[];
  /** Stacks of other units that refer to something here or to its namesake elsewhere, and so may add rules to it. */
  readonly neighbours: readonly Stack[];
}

const CLUSTER_MEMBERS: readonly string[] = [TYPE.accessEntry, TYPE.nodegroup];

/** Joins a stack's unit to that of each stack which alone answers one of its references. */
export function groupStacks(
  deployment: Deployment,
  contents: ReadonlyMap<Stack, Contents>,
  units: Units,
): StackGroup[] {
  const stacks = [...contents.keys()];
  const unitOf = (stack: Stack) => units.resolve(stack.source.unit);
  const ambiguous: { stack: Stack; candidate: Stack }[] = [];

  if (stacks.some((stack) => unitOf(stack) !== unitOf(stacks[0]))) {
    const clusters = [...contents.values()].flatMap(({ resources }) =>
      resources.filter(({ kind }) => kind === TYPE.cluster),
    );
    const clustersByName = groupBy(clusters, ({ properties }) => textOf(properties.Name));
    for (const [stack, { resources }] of contents) {
      for (const candidates of [...importedFrom(deployment, stack), ...clustersNamedBy(resources, clustersByName)]) {
        if (candidates.length === 1) units.join(unitOf(candidates[0]), unitOf(stack));
        else for (const candidate of candidates) ambiguous.push({ stack, candidate });
      }
    }
  }

  const neighbours = groupBy(ambiguous, ({ candidate }) => unitOf(candidate));
  return Array.from(groupBy(stacks, unitOf), ([unit, own]) => ({
    unit,
    stacks: own,
    neighbours: unique(neighbours.get(unit)?.map(({ stack }) => stack) ?? []).filter((stack) => unitOf(stack) !== unit),
  }));
}

/** For each value that a stack takes from another, the stacks that may give it. */
function* importedFrom(deployment: Deployment, stack: Stack): Iterable<Stack[]> {
  const sections = (['Resources', 'Outputs'] as const).map((name) => [...stack.section(name).values()]);
  for (const [fn, argument] of importsIn(sections)) {
    const offers = deployment.offersFor(stack, fn, stack.evaluate(argument) ?? null);
    yield offers.map((offer) => offer.stack);
  }
}

function importsIn(raw: unknown): ['Fn::ImportValue' | 'Fn::GetStackOutput', unknown][] {
  if (Array.isArray(raw)) return raw.flatMap(importsIn);
  if (!isRaw(raw)) return [];
  return entriesOf(raw).flatMap(([key, value]) =>
    key === 'Fn::ImportValue' || key === 'Fn::GetStackOutput' ? [[key, value]] : importsIn(value),
  );
}

/** For each node group or access entry that spells out its cluster's name, the stacks that create a cluster of that name. */
function* clustersNamedBy(
  resources: readonly Resource[],
  clustersByName: ReadonlyMap<string | undefined, Resource[]>,
): Iterable<Stack[]> {
  for (const { owner, properties } of resources.filter(({ kind }) => CLUSTER_MEMBERS.includes(kind))) {
    const name = textOf(properties.ClusterName);
    const clusters = name === undefined ? [] : (clustersByName.get(name) ?? []);
    yield nearestTo(owner, clusters, (cluster) => cluster.owner).map((cluster) => cluster.owner);
  }
}
