// Who may do what in a cluster.
import { Description, Provision } from '../../../description';
import { concatenate, Data, isList, isMapping, listOf, Mapping, nameOf, partsOf, Written } from '../../../model/data';
import { at } from '../../cursor';
import { parseDocuments } from '../../documents/parse';
import { Manifest } from '../../manifest';

const NODE_GROUPS = ['system:bootstrappers', 'system:nodes', 'system:node-proxier', 'eks:kube-proxy-windows'];

export function isAwsAuth({ kind, body }: Manifest): boolean {
  return kind === 'ConfigMap' && at(body, 'metadata', 'name') === 'aws-auth';
}

export function describeAwsAuth({ data }: Mapping): Partial<Description> {
  if (!isMapping(data)) return { fields: { data } };
  const unread: Record<string, Written> = {};
  const provisions = Object.entries(data).flatMap(([list, text]) => {
    const entries = entriesIn(text);
    if (!entries) unread[list] = text;
    return entries?.flatMap((entry) => mappingProvisions(entry, ['data', list])) ?? [];
  });
  return { provisions, fields: { data: unread } };
}

/** The list in a text of YAML, which may be joined from references. Undefined if it cannot be read. */
function entriesIn(text: Written): Data[] | undefined {
  const parts = partsOf(text ?? '');
  const marked = parts.map((part, index) => (typeof part === 'string' ? part : `_part${index}_`)).join('');
  const restore = (value: Data): Data => {
    if (isList(value)) return value.map(restore);
    if (isMapping(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, restore(each!)]));
    if (typeof value !== 'string') return value;
    const pieces = value.split(/_part(\d+)_/);
    return concatenate(
      pieces.map((piece, index) => (index % 2 === 0 ? piece : (parts[Number(piece)] ?? '')) as string),
    );
  };
  try {
    const list = (parseDocuments(marked, 'aws-auth.yaml')[0]?.value ?? []) as Data;
    return isList(list) ? list.map(restore) : undefined;
  } catch {
    return undefined;
  }
}

function mappingProvisions(entry: Data, path: string[]): Provision[] {
  const principal = (isMapping(entry) ? (entry.rolearn ?? entry.userarn ?? entry) : entry) as Data;
  const who = nameOf(principal);
  const grant = (right: Data, clause: string): Provision => ({
    effect: 'admits',
    key: [principal, right],
    clause,
    path,
  });
  if (!isMapping(entry)) return [grant('account', `lets the users and roles of the account ${who} sign in`)];

  const groups = listOf(entry.groups);
  const others = groups.filter((group) => !NODE_GROUPS.includes(nameOf(group)));
  const memberships = others.map((group) =>
    grant(
      group,
      group === 'system:masters' ? `makes ${who} an administrator` : `puts ${who} in the group ${nameOf(group)}`,
    ),
  );
  if (others.length < groups.length) {
    return [{ ...grant('node', `lets nodes join as ${who}`), effect: 'routine' }, ...memberships];
  }
  // Bindings inside the cluster may give rights to that name.
  const { username = principal } = entry;
  return [...memberships, grant({ username }, `lets ${who} sign in as ${nameOf(username)}`)];
}

const ADMINISTERING = ['cluster-admin', 'admin'];
const EVERYONE = ['system:anonymous', 'system:unauthenticated', 'system:authenticated'];

/** Other bindings give a workload or a team its rights, and are no part of the perimeter. */
export function describeRoleBinding({ roleRef, subjects }: Mapping): Partial<Description> {
  const role = nameOf(at(roleRef, 'name'));
  const provisions = listOf(subjects).flatMap((subject): Provision[] => {
    const [kind, namespace, name] = ['kind', 'namespace', 'name'].map((field) => nameOf(at(subject, field) ?? ''));
    if (!ADMINISTERING.includes(role) && !EVERYONE.includes(name)) return [];
    const clause = `gives the ${kind} ${name} the role ${role} in the whole cluster`;
    return [{ effect: 'admits', key: [role, kind, namespace, name], clause, path: ['subjects'] }];
  });
  return { provisions, comesAndGoesQuietly: provisions.length === 0 };
}
