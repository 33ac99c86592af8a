import type { Deployment } from './deployment';
import { evaluate, evaluateCondition, isMacro, Scope } from './evaluate';
import { expandLoops } from './loops';
import { Environment, parameterValue, pseudoParameter } from './parameters';
import { TemplateResource } from './resource';
import { LOOKUP_PLACEHOLDER_CIDR } from '../../../../core/addresses';
import { quote } from '../../../../core/text';
import { Fields, Location, PENDING_LOOKUP, Reference, Unknown, Value } from '../../../read/inputs';
import { computed, isFields } from '../../../read/values';
import { Document, member, Path, textAt } from '../../documents/document';

/** A template, and what is known of its deployment. */
export interface TemplateSource {
  readonly file: string;
  readonly document: Document;
  /** Its construct path in a cloud assembly. */
  readonly name?: string;
  /** What stands for it in identities where it has no name; its file, if absent. */
  readonly key?: string;
  readonly environment?: Environment;
  /** Construct paths by logical ID, those in its nested stacks included. */
  readonly paths?: ReadonlyMap<string, readonly string[]>;
  /** The files of its assets, by hash. */
  readonly assets?: () => ReadonlyMap<string, string>;
  /** Whether CDK has context still to look up; absent outside a cloud assembly. */
  readonly lookupPending?: boolean;
}

type Section = 'Resources' | 'Conditions' | 'Outputs';

/** Attributes that give back the property of the same name. */
const REPEATS_PROPERTY = new Set([
  'AWS::SSM::Parameter Value',
  'AWS::ElasticLoadBalancingV2::LoadBalancer SecurityGroups',
]);

const COMPUTING = Symbol();

/** One template as deployed, with every name in it evaluated at most once. */
export class Stack implements Scope {
  readonly name: string;
  /** What a logical ID is put after, to name a resource that has no construct path. */
  readonly idPrefix: string;
  readonly nested = new Map<string, Stack>();
  private readonly sections: Partial<Record<Section, Map<string, unknown>>> = {};
  private readonly memo = new Map<string, unknown>();

  constructor(
    readonly deployment: Deployment,
    readonly source: TemplateSource,
    readonly parent?: { stack: Stack; logicalId: string },
  ) {
    this.idPrefix = parent ? `${parent.stack.idPrefix}${parent.logicalId}/` : source.name ? `${source.name}/` : '';
    this.name = parent ? `${parent.stack.name}/${parent.logicalId}` : (source.name ?? source.key ?? source.file);
  }

  get environment(): Environment {
    return this.source.environment ?? {};
  }

  locate(...path: Path): Location {
    return { file: this.source.file, line: this.source.document.lineOf(path) };
  }

  /** The construct path of one of its resources, from the cloud assembly. */
  pathOf(logicalId: string): string | undefined {
    const paths = this.source.paths?.get(logicalId);
    if (!paths || paths.length === 1) return paths?.[0];
    const inside = (stack: Stack, path: string) => path.startsWith(`${stack.constructPath}/`);
    return paths.find((path) => inside(this, path) && ![...this.nested.values()].some((stack) => inside(stack, path)));
  }

  /** CDK keeps the resource of the nested stack "A/B" at "A/B.NestedStack/B.NestedStackResource". */
  private get constructPath(): string | undefined {
    if (!this.parent) return this.source.name;
    const { stack, logicalId } = this.parent;
    const paths = stack.source.paths?.get(logicalId)?.filter((path) => path.startsWith(`${stack.constructPath}/`));
    return paths?.sort((a, b) => a.length - b.length)[0]?.replace(/\.NestedStack\/[^/]*$/, '');
  }

  evaluate(raw: unknown): Value | undefined {
    return evaluate(raw, this);
  }

  section(name: Section): ReadonlyMap<string, unknown> {
    if (!this.sections[name]) {
      // What a loop over something in its own section sees.
      this.sections[name] = new Map();
      this.sections[name] = new Map(expandLoops(member(this.source.document.value, name), (raw) => this.evaluate(raw)));
    }
    return this.sections[name];
  }

  declares(parameter: string): boolean {
    return member(this.source.document.value, 'Parameters', parameter) !== undefined;
  }

  /** Undefined if there is none, or its condition is false. */
  resource(logicalId: string): TemplateResource | undefined {
    return this.once(
      `resource ${logicalId}`,
      () => undefined,
      () => {
        const raw = this.section('Resources').get(logicalId);
        const type = textAt(raw, 'Type');
        if (type === undefined || isMacro(logicalId)) return undefined;
        const holder = this.parent?.stack.resource(this.parent.logicalId);
        const holds = this.conditionOf(raw);
        if (holds === false || (this.parent && !holder)) return undefined;
        return new TemplateResource(this, logicalId, type, raw, holds === true ? holder?.condition : holds);
      },
    );
  }

  /** Undefined if there is none, or its condition is false. */
  output(name: string): Value | undefined {
    return this.once(
      `output ${name}`,
      () => this.circular(name),
      () => {
        const raw = this.section('Outputs').get(name);
        return this.conditionOf(raw) === false ? undefined : this.evaluate(member(raw, 'Value'));
      },
    );
  }

  conditionOf(raw: unknown): boolean | Unknown {
    const name = textAt(raw, 'Condition');
    return name === undefined || this.condition(name);
  }

  ref(name: string): Value | undefined {
    if (name === 'AWS::NoValue') return undefined;
    if (name.startsWith('AWS::')) {
      return this.deployment.given(this, name) ?? pseudoParameter(this.name, name, this.environment);
    }
    if (this.declares(name)) {
      return this.once(
        `parameter ${name}`,
        () => this.circular(name),
        () => this.parameter(name),
      );
    }
    const resource = this.resource(name);
    return resource ? new Reference(resource) : this.missing(name);
  }

  attribute(logicalId: string, attribute: string): Value {
    const resource = this.resource(logicalId);
    if (!resource) return this.missing(`${logicalId}.${attribute}`);
    const passedOn =
      resource.type === 'Custom::CrossRegionExportReader'
        ? this.deployment.crossRegionExport(this, attribute)
        : this.nested.get(logicalId)?.output(attribute.replace(/^Outputs\./, ''));
    return (
      passedOn ??
      (REPEATS_PROPERTY.has(`${resource.type} ${attribute}`) ? resource.properties[attribute] : undefined) ??
      new Reference(resource, attribute)
    );
  }

  condition(name: string): boolean | Unknown {
    return this.once(
      `condition ${name}`,
      () => this.circular(name),
      () => {
        const raw = this.section('Conditions').get(name);
        return raw === undefined ? this.missing(name) : evaluateCondition(raw, this);
      },
    );
  }

  mapping(name: string): unknown {
    return member(this.source.document.value, 'Mappings', name);
  }

  importValue(name: Value): Value {
    return this.deployment.importValue(this, name);
  }

  stackOutput(request: Fields): Value {
    return this.deployment.stackOutput(this, request);
  }

  text(text: string): string | Unknown {
    const { lookupPending } = this.source;
    if (
      (text === LOOKUP_PLACEHOLDER_CIDR && lookupPending !== false) ||
      (lookupPending && text.startsWith('dummy-value-for-'))
    ) {
      return new Unknown(
        PENDING_LOOKUP,
        text === LOOKUP_PLACEHOLDER_CIDR ? 'the range of a looked-up VPC' : `lookup ${text}`,
      );
    }
    // An embedded manifest is taken apart first, so that only the field with the reference is unknown.
    return text.includes('{{resolve:') && !text.startsWith('[{')
      ? new Unknown('a dynamic reference is resolved only at deployment', text)
      : text;
  }

  private parameter(name: string): Value {
    const declaration = member(this.source.document.value, 'Parameters', name);
    if (!this.parent) {
      return this.checked(parameterValue(this.name, name, declaration, this.deployment.given(this, name), false));
    }

    // One at a time: two nested stacks may each take a parameter from the other's outputs.
    const { stack, logicalId } = this.parent;
    const properties = member(stack.section('Resources').get(logicalId), 'Properties');
    const written = member(properties, 'Parameters', name);
    const all =
      written === undefined
        ? stack.once(
            `parameters ${logicalId}`,
            () => undefined,
            () => stack.functionAt(member(properties, 'Parameters')),
          )
        : undefined;
    if (all instanceof Unknown) return computed('Ref', [all, name]);
    return this.checked(
      parameterValue(this.name, name, declaration, isFields(all) ? all[name] : stack.evaluate(written), true),
    );
  }

  /** The value of a mapping that is itself a function, such as `Fn::If`. */
  private functionAt(raw: unknown): Value | undefined {
    return Object.keys(raw ?? {}).some((key) => key.startsWith('Fn::')) ? this.evaluate(raw) : undefined;
  }

  private checked(value: Value): Value {
    return typeof value === 'string' ? this.text(value) : value;
  }

  private missing(name: string): Unknown {
    return new Unknown(
      `the template does not define ${quote(name)}, or its condition is false`,
      `missing ${this.name}.${name}`,
    );
  }

  private circular(name: string): Unknown {
    return new Unknown(`${quote(name)} depends on itself`, `circular ${this.name}.${name}`);
  }

  private once<Result>(key: string, whileComputing: () => Result, compute: () => Result): Result {
    if (this.memo.has(key)) return this.memo.get(key) === COMPUTING ? whileComputing() : (this.memo.get(key) as Result);
    this.memo.set(key, COMPUTING);
    const result = compute();
    this.memo.set(key, result);
    return result;
  }
}
