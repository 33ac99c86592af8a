import { Stack } from './stack';
import { entriesOf, member, textAt } from '../../documents/document';
import { decidesAccess } from '../bearing';

/** Properties that name, describe, size or log. Any other may decide who gets in. */
const HARMLESS_KEY = new RegExp(
  `^(${[
    '(Cluster|Group|LoadBalancer|Nodegroup|PrefixList)?Name|Tags|Labels|Taints|Metadata|\\w*Description',
    '\\w*Version|\\w*(Instance|Ami|Capacity)Types?|ScalingConfig|(Min|Max|Desired|Disk)\\w*|UpdateConfig|UpgradePolicy',
    '\\w*[hH]ealth\\w+|Logging|EncryptionConfig|DeletionProtection|Certificates|RoleArn|NodeRole|TemplateURL',
  ].join('|')})$`,
);

/** The parameters that an endpoint, its rules or an export are written with: directly, or through conditions. */
export function parametersBearingOnAccess(stack: Stack): string[] {
  const template = stack.source.document.value;
  const declared = entriesOf(member(template, 'Parameters')).map(([name]) => name);
  if (declared.length === 0) return [];

  const names = new Set<string>();
  // A set visits what is added while it is walked, and what YAML shares only once.
  const pending = new Set<unknown>([
    ...[...stack.section('Resources').values()].filter((raw) => decidesAccess(textAt(raw, 'Type') ?? '')),
    ...[...stack.section('Outputs').values()].filter((raw) => member(raw, 'Export') !== undefined),
  ]);
  for (const raw of pending) {
    if (typeof raw === 'string') {
      pending.add(stack.section('Conditions').get(raw));
      for (const [, name] of raw.matchAll(/\$\{(\w+)\}/g)) names.add(name);
    } else if (Array.isArray(raw)) {
      for (const item of raw) pending.add(item);
    } else {
      names.add(textAt(raw, 'Ref') ?? '');
      for (const [key, value] of entriesOf(raw)) if (!HARMLESS_KEY.test(key)) pending.add(value);
    }
  }
  return declared.filter((name) => /^\w+$/.test(name) && names.has(name));
}
