import { Node, ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { refuseExclusion, refuseSwitchedOff } from './exclusions';
import { FileFilter, filterMismatch, Listed, listed, malformed, refuseFilters } from './listed';
import { addressLikeWord, isAddress } from './words';
import { lineFinder } from '../../core/lines';
import { quote } from '../../core/text';

/** Reads a list of ranges, an object of such lists (GitHub's `meta`), or AWS's `ip-ranges.json`. */
export function readJsonList(text: string, path: string, filter: FileFilter): Listed[] {
  const lineAt = lineFinder(text);
  const originOf = ({ offset }: { offset: number }) => `${path}:${lineAt(offset)}`;
  const file = new JsonFile(path, originOf);

  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw malformed(
      path,
      'The JSON is nested too deeply to be a list of addresses.',
      'Check that it is the right file.',
    );
  }
  if (errors.length > 0) {
    throw malformed(
      originOf(errors[0]),
      `The JSON cannot be read (${printParseErrorCode(errors[0].error)}).`,
      'Correct it, or download it again.',
    );
  }
  return root ? file.read(root, filter) : [];
}

class JsonFile {
  constructor(
    private readonly path: string,
    private readonly originOf: (node: Node) => string,
  ) {}

  read(root: Node, filter: FileFilter): Listed[] {
    const fields = this.fieldsOf(root);
    if (
      fields.has('syncToken') ||
      fields.has('ipv6_prefixes') ||
      this.fieldsOf(fields.get('prefixes')?.children?.[0]).has('ip_prefix')
    ) {
      refuseFilters(this.path, filter, ['key'], 'ip-ranges.json');
      return this.readAwsRanges(fields, filter);
    }
    refuseFilters(this.path, filter, ['service', 'region'], 'a file other than ip-ranges.json');
    return root.type === 'object' ? this.readObject(fields, filter.key) : this.readList(root, filter.key);
  }

  private readAwsRanges(fields: Map<string, Node>, { service, region }: FileFilter): Listed[] {
    let items = ['prefixes', 'ipv6_prefixes']
      .flatMap((name) => fields.get(name)?.children ?? [])
      .map((node) => ({ node, fields: this.fieldsOf(node) }));
    const valueOf = (item: (typeof items)[number], name: string) => String(item.fields.get(name)?.value ?? '');
    for (const [option, value] of [
      ['service', service],
      ['region', region],
    ] as const) {
      if (option === 'region' && value === undefined) continue;
      const matching = items.filter((item) => valueOf(item, option).toLowerCase() === value?.toLowerCase());
      if (matching.length === 0) {
        throw filterMismatch(this.path, option, value, items.map((item) => valueOf(item, option)).sort());
      }
      items = matching;
    }
    return items.map((item) =>
      listed(valueOf(item, 'ip_prefix') || valueOf(item, 'ipv6_prefix'), this.originOf(item.node), [
        `${valueOf(item, 'service')} ${valueOf(item, 'region')}`,
      ]),
    );
  }

  private readObject(fields: Map<string, Node>, key?: string): Listed[] {
    const choices = [...fields].filter(([, node]) => mentionsAddress(node)).map(([name]) => name);
    if (key === undefined && choices.length === 0) return [];
    const chosen = key ?? (choices.length === 1 ? choices[0] : undefined);
    if (chosen === undefined || !choices.includes(chosen)) throw filterMismatch(this.path, 'key', key, choices);
    const node = fields.get(chosen)!;
    if (key === undefined) refuseExclusion(chosen, this.originOf(node));
    return node.type === 'object' ? this.readLabelled(node) : this.readList(node, undefined, chosen);
  }

  /** An object from labels to ranges. */
  private readLabelled(node: Node): Listed[] {
    return [...this.fieldsOf(node)].flatMap(([label, value]) => {
      refuseExclusion(label, this.originOf(value));
      return this.readList(value, undefined, label);
    });
  }

  private readList(node: Node, key?: string, label = ''): Listed[] {
    return (node.type === 'array' ? (node.children ?? []) : [node]).flatMap((item) => {
      if (item.type === 'object') return this.readRecord(item, key, label);
      refuseFilters(this.path, { key }, ['key'], 'a plain list');
      return this.readAddress(item, [label]);
    });
  }

  /** An object with one field of addresses, whose other texts are the label. */
  private readRecord(record: Node, key: string | undefined, fallbackLabel: string): Listed[] {
    const fields = [...this.fieldsOf(record)];
    const where = this.originOf(record);
    const holders = fields.filter(([, node]) => startsWithAddress(node));
    const candidates = holders.length > 0 ? holders : fields.filter(([, node]) => mentionsAddress(node));
    const chosen = key === undefined ? candidates : fields.filter(([name]) => name === key);
    if (candidates.length === 0) throw malformed(where, 'This item has no address.', 'Give it one, or remove it.');
    if (chosen.length !== 1) {
      throw filterMismatch(
        where,
        'key',
        key,
        candidates.map(([name]) => name),
      );
    }

    for (const [name, node] of fields) refuseSwitchedOff(name, String(node.value), where);
    const [[, holder]] = chosen;
    const labels = fields
      .filter(([, node]) => node.type === 'string' && node !== holder && !startsWithAddress(node))
      .map(([, node]) => node.value);
    const items = holder.type === 'array' ? (holder.children ?? []) : [holder];
    return items.map((item) => this.readAddress(item, labels.length > 0 ? labels : [fallbackLabel]));
  }

  private readAddress(node: Node, labels: string[]): Listed {
    if (node.type === 'string') return listed(node.value.trim(), this.originOf(node), labels);
    throw malformed(
      this.originOf(node),
      `An address is expected, and this is JSON ${node.type}.`,
      'Write it as a string, such as "44.10.20.0/24".',
    );
  }

  private fieldsOf(node?: Node): Map<string, Node> {
    const fields = new Map<string, Node>();
    for (const { children: [name, value] = [] } of node?.type === 'object' ? (node.children ?? []) : []) {
      if (fields.has(name.value)) {
        throw malformed(
          this.originOf(name),
          `The key ${quote(name.value)} stands twice, and programs differ on which counts.`,
          'Keep one.',
        );
      }
      fields.set(name.value, value);
    }
    return fields;
  }
}

function startsWithAddress(node?: Node): boolean {
  return node?.type === 'array'
    ? startsWithAddress(node.children?.[0])
    : node?.type === 'string' && isAddress(node.value.trim());
}

/** Whether some value is one word that may be an address. Host names, as in GitHub's `domains`, are not. */
function mentionsAddress(node: Node): boolean {
  if (node.type !== 'string') {
    return (node.type === 'property' ? node.children?.slice(1) : node.children)?.some(mentionsAddress) ?? false;
  }
  const text: string = node.value.trim();
  return addressLikeWord(text) === text && !/\.[a-z]{2,}$/i.test(text);
}
