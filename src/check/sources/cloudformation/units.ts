// Which stacks are deployed together.
import { Contents } from './template/contents';
import { Deployment, nearestTo } from './template/deployment';
import { Resource, resourceOf } from './template/resource';
import { Stack } from './template/stack';
import { Computed } from './template/unknowns';
import { TYPE } from './types';
import { cached, groupBy, memoize, unique } from '../../collections';
import { choicesOf, Data, isUnresolved, textOf } from '../../model/data';
import { Unit } from '../../model/unit';
import { entriesOf, isRaw } from '../documents/document';
import { Units } from '../units';

export interface StackGroup {
  readonly unit: Unit;
  readonly stacks: readonly Stack[];
  /** Stacks of other units that refer to something here or to its namesake elsewhere, and so may add rules to it. */
  readonly neighbours: readonly Stack[];
  /** The first neighbour past the limit. It stands for all that are not read with this unit. */
  readonly omittedNeighbour?: Stack;
}

/** Each unit reads its neighbours' rules, so without a limit the work would grow with the square of the input. */
const MAX_NEIGHBOURS = 50;

const CLUSTER_MEMBERS: readonly string[] = [TYPE.accessEntry, TYPE.nodegroup];

/** A stack that may refer to something of some other stacks. */
interface Lead {
  readonly from: Stack;
  readonly to: readonly Stack[];
}

/** Joins a stack's unit to that of each stack which alone answers one of its references. */
export function groupStacks(
  deployment: Deployment,
  contents: ReadonlyMap<Stack, Contents>,
  units: Units,
): StackGroup[] {
  const stacks = [...contents.keys()];
  const unitOf = (stack: Stack) => units.resolve(stack.source.unit);
  const leads: Lead[] = [];

  if (stacks.some((stack) => unitOf(stack) !== unitOf(stacks[0]))) {
    const all = [...contents.values()].flatMap(({ resources }) => resources);
    const clustersByName = groupBy(
      all.filter(({ kind }) => kind === TYPE.cluster),
      ({ properties }) => textOf(properties.Name),
    );
    for (const [from, { resources }] of contents) {
      for (const answers of [...importedFrom(deployment, from), ...clustersNamedBy(resources, clustersByName)]) {
        if (answers.length === 1) units.join(unitOf(answers[0]), unitOf(from));
        else leads.push({ from, to: answers });
      }
    }
    for (const lead of [...leadsOfRules(deployment, all), ...leadsOfCalls(stacks)]) leads.push(lead);
  }

  const neighboursOf = neighboursByUnit(leads, memoize(unitOf));
  return Array.from(groupBy(stacks, unitOf), ([unit, own]) => {
    const neighbours = [...(neighboursOf.get(unit) ?? [])];
    return {
      unit,
      stacks: own,
      neighbours: neighbours.slice(0, MAX_NEIGHBOURS),
      omittedNeighbour: neighbours.at(MAX_NEIGHBOURS),
    };
  });
}

/** Collects at most one more than the limit. */
function neighboursByUnit(leads: readonly Lead[], unitOf: (stack: Stack) => Unit): Map<Unit, Set<Stack>> {
  const byUnit = new Map<Unit, Set<Stack>>();
  for (const { from, to } of leads) {
    for (const unit of to.map(unitOf)) {
      const neighbours = cached(byUnit, unit, () => new Set<Stack>());
      if (neighbours.size <= MAX_NEIGHBOURS && unit !== unitOf(from)) neighbours.add(from);
    }
  }
  return byUnit;
}

/** A rule whose group comes from an import without a sure answer, or from Parameter Store, may be for a group that another stack puts there. */
function* leadsOfRules(deployment: Deployment, resources: readonly Resource[]): Iterable<Lead> {
  const storesGroup = ({ kind, properties }: Resource) =>
    kind === TYPE.storedParameter && resourceOf(properties.Value, TYPE.securityGroup, TYPE.cluster);
  const storers = unique(resources.filter(storesGroup).map(({ owner }) => owner));
  const suppliersOf = (id: Data, asker: Stack): readonly Stack[] => {
    if (id instanceof Computed && id.fn === 'Fn::ImportValue') {
      return deployment.possibleExports(asker, id.args[0]).map(({ stack }) => stack);
    }
    const isStored = isUnresolved(id) && ['stored-parameter', 'dynamic-reference'].includes(id.cause.kind);
    return isStored ? nearestTo(asker, storers, (stack) => stack) : [];
  };
  for (const { owner, properties } of resources.filter(
    ({ kind }) => kind === TYPE.ingressRule || kind === TYPE.egressRule,
  )) {
    for (const { value } of choicesOf(properties.GroupId)) yield { from: owner, to: suppliersOf(value, owner) };
  }
}

/** A caller may take a group from the outputs of a template that it may nest, and use it or pass it to another. */
function* leadsOfCalls(stacks: readonly Stack[]): Iterable<Lead> {
  const callersOf = ({ root }: Stack) => unique(root.source.possibleCallers?.map(({ stack }) => stack.root.key) ?? []);
  const called = new Map<string, Stack[]>();
  for (const stack of stacks) {
    for (const caller of callersOf(stack)) cached(called, caller, () => []).push(stack);
  }
  for (const from of stacks) {
    for (const caller of [from.root.key, ...callersOf(from)]) yield { from, to: called.get(caller) ?? [] };
  }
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
