import { textMap } from './fields';
import { IdentityMap, IdentityMapping, MappingList } from '../../model/aws-auth';
import {
  concatenate,
  Data,
  hasPlaceholder,
  isList,
  isMapping,
  isUnresolved,
  Mapping,
  partsOf,
  Unknown,
  Unresolved,
} from '../../model/data';
import { at, Cursor } from '../cursor';
import { BadInput } from '../documents/document';
import { parseDocuments } from '../documents/parse';
import { Manifest, manifestsIn, Patch } from '../manifest';

const NAME = 'aws-auth';

const LISTS = [
  { of: 'roles', key: 'mapRoles', arnKey: 'rolearn' },
  { of: 'users', key: 'mapUsers', arnKey: 'userarn' },
] as const;

/** The variables that the authenticator fills in at each sign-in. They are no placeholders. */
const VARIABLE = /\{\{(EC2PrivateDNSName|AccountID|SessionName(Raw)?|AccessKeyID)\}\}/g;

/** While the text is parsed, each unresolved part is a plain word with its number. */
const MARK = /__unresolved_(\d+)__/;

export function mayHoldAwsAuth(text: string): boolean {
  return text.includes('ConfigMap') && /\bname["']?\s*:\s*["']?aws-auth(?![\w-])/.test(text);
}

export function isAwsAuth({ body }: Manifest): boolean {
  return at(body, 'metadata', 'name') === NAME;
}

/** A merge patch of `aws-auth` replaces each list that it holds, just as applying the object does. */
export function awsAuthInPatch({ subject, unit, target, namespace, body }: Patch): Manifest | undefined {
  if (!new RegExp(`^(cm|configmaps?)/${NAME}$`, 'i').test(target) || !isMapping(body)) return undefined;
  const object = { ...body, apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: NAME, namespace } };
  const { location } = subject;
  return manifestsIn(object, { file: location.file, unit, appliedBy: subject, locate: () => location, reject() {} })[0];
}

export function identityMap(object: Cursor): IdentityMap {
  const data = object.at('data');
  const lists = LISTS.flatMap(({ of, key, arnKey }) => {
    // The text as it is written, since a placeholder in one entry says nothing of the others.
    const list = data.at(key).holding(at(data.written, key));
    return list.isSet ? { ...list.field, of, ...mappingsIn(list, arnKey) } : [];
  });
  return { data: textMap(data), lists };
}

function mappingsIn(list: Cursor, arnKey: string): Pick<MappingList, 'mappings' | 'fault'> {
  const { written } = list;
  if (typeof written !== 'string' && !isUnresolved(written)) return { fault: 'not-text' };

  const unresolved: Unresolved[] = [];
  const pieces = partsOf(written).map((part) =>
    isUnresolved(part) ? `__unresolved_${unresolved.push(part) - 1}__` : part,
  );
  const text = pieces.join('');
  if (/^\s*(``|""|'')?\s*$/.test(text)) return { mappings: [] };

  const parsed = parse(text);
  const entries = parsed === undefined ? undefined : restore(parsed ?? [], unresolved);
  if (isList(entries) && entries.every(isMapping)) {
    return { mappings: entries.map((entry) => mappingOf(list, entry, arnKey)) };
  }
  // What is filled in may be whole entries.
  if (unresolved.length > 0 || isTemplated(text)) return {};
  return { fault: entries === undefined ? 'not-yaml' : 'not-a-list' };
}

function isTemplated(text: string): boolean {
  return hasPlaceholder(text.replace(VARIABLE, ''));
}

/** Undefined if it is neither YAML nor JSON. */
function parse(text: string): unknown {
  try {
    return parseDocuments(text, `${NAME}.yaml`)[0]?.value ?? null;
  } catch (error) {
    if (error instanceof BadInput) return undefined;
    throw error;
  }
}

function restore(raw: unknown, unresolved: readonly Unresolved[]): Data {
  if (typeof raw === 'string') {
    const pieces = raw
      .split(MARK)
      .map((piece, index) => (index % 2 === 0 ? piece : (unresolved[Number(piece)] ?? piece)));
    return pieces.length === 1 && isTemplated(raw)
      ? new Unknown({ kind: 'placeholder', text: raw }, raw)
      : concatenate(pieces);
  }
  if (typeof raw !== 'object' || raw === null) return raw as Data;
  return Array.isArray(raw)
    ? raw.map((item) => restore(item, unresolved))
    : Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, restore(value, unresolved)]));
}

/** The authenticator matches keys in any case. */
function mappingOf(list: Cursor, entry: Mapping, arnKey: string): IdentityMapping {
  const fields = new Map(Object.entries(entry).map(([key, value]) => [key.toLowerCase(), value]));
  const field = (key: string) => list.holding(fields.get(key)).named(key);
  const known = [arnKey, 'username', 'groups', 'userid', 'sso'];
  return {
    arn: field(arnKey).text(),
    username: field('username').text(),
    groups: field('groups').field,
    unknownKeys: Object.keys(entry).filter((key) => !known.includes(key.toLowerCase())),
  };
}
