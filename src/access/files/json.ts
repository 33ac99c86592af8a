import { Node, ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { refuseExclusion, refuseSwitchedOff } from './exclusions';
import { FileFilter, filterMismatch, ListedRange, listedRange, malformed, refuseFilters } from './listed';
import { addressLikeWord, isAddress } from './words';
import { lineFinder } from '../../core/lines';
import { quote } from '../../core/text';

/** Reads a list of ranges, an object of such lists (GitHub's `meta`), or AWS's `ip-ranges.json`. */
export function readJsonList(text: string, path: string, filter: FileFilter): ListedRange[] {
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

/** One item of ip-ranges.json. */
interface AwsPrefix {
  readonly node: Node;
  readonly range: string;
  readonly service: string;
  readonly region: string;
}

class JsonFile {
  constructor(
    private readonly path: string,
    private readonly originOf: (node: Node) => string,
  ) {}

  read(root: Node, filter: FileFilter): ListedRange[] {
    const fields = this.fieldsOf(root);
    const firstPrefix = fields.get('prefixes')?.children?.[0];
    const isAwsRanges =
      fields.has('syncToken') || fields.has('ipv6_prefixes') || this.fieldsOf(firstPrefix).has('ip_prefix');
    if (isAwsRanges) {
      refuseFilters(this.path, filter, ['key'], 'ip-ranges.json');
      return this.readAwsRanges(fields, filter);
    }
    refuseFilters(this.path, filter, ['service', 'region'], 'a file other than ip-ranges.json');
    return root.type === 'object' ? this.readObject(fields, filter.key) : this.readList(root, filter.key);
  }

  private readAwsRanges(fields: Map<string, Node>, { service, region }: FileFilter): ListedRange[] {
    const nodes = ['prefixes', 'ipv6_prefixes'].flatMap((name) => fields.get(name)?.children ?? []);
    const prefixes = nodes.map((node) => this.readAwsPrefix(node));
    const ofService = this.matching(prefixes, 'service', service);
    const chosen = region === undefined ? ofService : this.matching(ofService, 'region', region);
    return chosen.map((prefix) =>
      listedRange(prefix.range, this.originOf(prefix.node), [`${prefix.service} ${prefix.region}`]),
    );
  }

  private readAwsPrefix(node: Node): AwsPrefix {
    const fields = this.fieldsOf(node);
    const textOf = (name: string) => String(fields.get(name)?.value ?? '');
    return {
      node,
      range: textOf('ip_prefix') || textOf('ipv6_prefix'),
      service: textOf('service'),
      region: textOf('region'),
    };
  }

  /** Refuses a value that is missing or matches nothing, and names those that would match. */
  private matching(prefixes: AwsPrefix[], option: 'service' | 'region', value: string | undefined): AwsPrefix[] {
    const matching = prefixes.filter((prefix) => prefix[option].toLowerCase() === value?.toLowerCase());
    if (matching.length > 0) return matching;
    throw filterMismatch(this.path, option, value, prefixes.map((prefix) => prefix[option]).sort());
  }

  private readObject(fields: Map<string, Node>, key?: string): ListedRange[] {
    const choices = [...fields].filter(([, node]) => mentionsAddress(node)).map(([name]) => name);
    if (key === undefined && choices.length === 0) return [];
    const chosen = key ?? (choices.length === 1 ? choices[0] : undefined);
    if (chosen === undefined || !choices.includes(chosen)) throw filterMismatch(this.path, 'key', key, choices);
    const node = fields.get(chosen)!;
    if (key === undefined) refuseExclusion(chosen, this.originOf(node));
    return node.type === 'object' ? this.readLabelled(node) : this.readList(node, undefined, chosen);
  }

  /** An object from labels to ranges. */
  private readLabelled(node: Node): ListedRange[] {
    return [...this.fieldsOf(node)].flatMap(([label, value]) => {
      refuseExclusion(label, this.originOf(value));
      return this.readList(value, undefined, label);
    });
  }

  private readList(node: Node, key?: string, label = ''): ListedRange[] {
    return itemsOf(node).flatMap((item) => {
      if (item.type === 'object') return this.readRecord(item, key, label);
      refuseFilters(this.path, { key }, ['key'], 'a plain list');
      return this.readAddress(item, [label]);
    });
  }

  /** An object with one field of addresses, whose other texts are the label. */
  private readRecord(record: Node, key: string | undefined, fallbackLabel: string): ListedRange[] {
    const fields = [...this.fieldsOf(record)];
    const where = this.originOf(record);
    const withAddress = fields.filter(([, node]) => startsWithAddress(node));
    const candidates = withAddress.length > 0 ? withAddress : fields.filter(([, node]) => mentionsAddress(node));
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
    const [[, addresses]] = chosen;
    const labels = fields
      .filter(([, node]) => node.type === 'string' && node !== addresses && !startsWithAddress(node))
      .map(([, node]) => node.value);
    return itemsOf(addresses).map((item) => this.readAddress(item, labels.length > 0 ? labels : [fallbackLabel]));
  }

  private readAddress(node: Node, labels: string[]): ListedRange {
    if (node.type === 'string') return listedRange(node.value.trim(), this.originOf(node), labels);
    throw malformed(
      this.originOf(node),
      `An address is expected, and this is JSON ${node.type}.`,
      'Write it as a string, such as "44.10.20.0/24".',
    );
  }

  private fieldsOf(node?: Node): Map<string, Node> {
    const fields = new Map<string, Node>();
    if (node?.type !== 'object') return fields;
    for (const property of node.children ?? []) {
      const [name, value] = property.children!;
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

/** The items of a list, or a single value as a list of one. */
function itemsOf(node: Node): Node[] {
  return node.type === 'array' ? (node.children ?? []) : [node];
}

function startsWithAddress(node?: Node): boolean {
  if (node?.type === 'array') return startsWithAddress(node.children?.[0]);
  return node?.type === 'string' && isAddress(node.value.trim());
}

/** Whether some value is one word that may be an address. Host names, as in GitHub's `domains`, are not. */
function mentionsAddress(node: Node): boolean {
  if (node.type === 'property') return mentionsAddress(node.children![1]);
  if (node.type !== 'string') return (node.children ?? []).some(mentionsAddress);
  const text: string = node.value.trim();
  return addressLikeWord(text) === text && !/\.[a-z]{2,}$/i.test(text);
}
