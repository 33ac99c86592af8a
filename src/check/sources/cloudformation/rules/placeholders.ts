// A default such as "" or "x.x.x.x/32" asks whoever deploys for a value. That the template fails without one is no error.
import { TemplateRule } from './rule';
import { quote } from '../../../../core/text';
import { memoize } from '../../../collections';
import { hasPlaceholder, listOf } from '../../../model/data';
import { Problem } from '../../../rule';
import { entriesOf, member } from '../../documents/document';
import { Resource } from '../template/resource';
import { Stack } from '../template/stack';

const PLACEHOLDER = /^$|^(999|x+)\.(999|x+)\.|(change|replace)[-_ ]?(me|this)|^your[-_ ]/i;

/** The same rule, giving at most a warning about a resource that is left with a placeholder. */
export function allowingForPlaceholders(rule: TemplateRule): TemplateRule {
  return {
    ...rule,
    *check(input) {
      for (const violation of rule.check(input)) {
        const { subject } = violation;
        yield subject instanceof Resource ? unlessAskedFor(violation, placeholderIn(subject)) : violation;
      }
    },
  };
}

/** @param parameter one that still has its placeholder. Without one, the problem is unchanged. */
export function unlessAskedFor<Kind extends Problem>(problem: Kind, parameter: string | undefined): Kind {
  if (parameter === undefined || problem.severity !== undefined) return problem;
  return {
    ...problem,
    severity: 'warning',
    message: `${problem.message} Parameter ${quote(parameter)} still has a placeholder, so the defaults may not be meant to deploy.`,
    fix: `${problem.fix} Or give the real value with --parameter.`,
  };
}

/** A parameter whose placeholder ends up in the resource. One that only switches an option off does not. */
const placeholderIn = memoize((resource: Resource) => {
  const properties = entriesOf(writtenProperties(resource)).filter(([name]) => name !== 'Tags');
  return findPlaceholder(resource.owner, properties, false);
});

/** A parameter whose placeholder decides a property, even if only through a condition. */
export function placeholderBehind(resource: Resource, property: string): string | undefined {
  return findPlaceholder(resource.owner, member(writtenProperties(resource), property), true);
}

function writtenProperties({ owner, logicalId }: Resource): unknown {
  return member(owner.section('Resources').get(logicalId), 'Properties');
}

function findPlaceholder(stack: Stack, start: unknown, followsConditions: boolean): string | undefined {
  // A set visits what is added while it is walked, and each value only once.
  const values = new Set([start]);
  for (const raw of values) {
    const name = member(raw, 'Ref');
    if (typeof name === 'string' && isPlaceholder(stack, name)) return name;
    for (const inner of partsInUse(stack, raw, followsConditions)) values.add(inner);
  }
  return undefined;
}

function partsInUse(stack: Stack, raw: unknown, followsConditions: boolean): readonly unknown[] {
  if (Array.isArray(raw)) return raw;
  const choice = member(raw, 'Fn::If');
  if (!Array.isArray(choice)) return entriesOf(raw).map(([, value]) => value);
  const [condition, ifTrue, ifFalse] = choice;
  const holds = stack.condition(String(condition));
  const branches = typeof holds === 'boolean' ? [holds ? ifTrue : ifFalse] : [ifTrue, ifFalse];
  return followsConditions ? [...branches, stack.section('Conditions').get(condition)] : branches;
}

function isPlaceholder(stack: Stack, name: string): boolean {
  const fallback = member(stack.source.document.value, 'Parameters', name, 'Default');
  if (typeof fallback !== 'string' || !(PLACEHOLDER.test(fallback) || hasPlaceholder(fallback))) return false;
  return stack.deployment.given(stack, name) === undefined && listOf(stack.ref(name)).join() === fallback;
}
