import { asClusterProperties, OLDER_CLUSTER_TYPE } from './older-eks';
import type { Stack } from './stack';
import {
  ACKNOWLEDGED_METADATA_KEY,
  DECLARED_EXPOSURES,
  DECLARED_METADATA_KEY,
  DeclaredExposure,
} from '../../../../core/acknowledgement';
import { Acknowledgement, Declaration, Fields, Location, Resource, Unknown, Value } from '../../../read/inputs';
import { isFields } from '../../../read/values';
import { entriesOf, member, textAt } from '../../documents/document';

/** A resource that is evaluated and located only when asked, since most resources have no bearing on any endpoint. */
export class TemplateResource implements Resource {
  id: string;
  readonly stack: string;
  readonly path?: string;
  readonly type: string;
  readonly customType?: string;
  readonly #owner: Stack;
  readonly #raw: unknown;
  #properties?: Fields;
  #declaration?: Declaration<Value>;

  constructor(
    owner: Stack,
    readonly logicalId: string,
    type: string,
    raw: unknown,
    readonly condition?: Unknown,
  ) {
    this.#owner = owner;
    this.#raw = raw;
    this.stack = owner.name;
    this.path = textAt(raw, 'Metadata', 'aws:cdk:path') ?? owner.pathOf(logicalId);
    this.id = this.path?.replace(/(\/(Resource|Default))+$/, '') ?? owner.idPrefix + logicalId;
    this.type = type === OLDER_CLUSTER_TYPE ? 'AWS::EKS::Cluster' : type;
    if (this.type !== type) this.customType = type;
  }

  get location(): Location {
    return this.#owner.locate('Resources', this.logicalId);
  }

  get acknowledgements(): Acknowledgement[] {
    return entriesOf(member(this.#raw, 'Metadata', ACKNOWLEDGED_METADATA_KEY)).map(([rule, reason]) => ({
      rule,
      reason: typeof reason === 'string' ? reason : '',
    }));
  }

  get dependsOn(): Resource[] {
    return [member(this.#raw, 'DependsOn')]
      .flat()
      .flatMap((name) => (typeof name === 'string' && this.#owner.resource(name)) || []);
  }

  get declared(): DeclaredExposure | undefined {
    return DECLARED_EXPOSURES.find((exposure) => exposure === member(this.#raw, 'Metadata', DECLARED_METADATA_KEY));
  }

  get declaration(): Declaration<Value> | undefined {
    return (this.#declaration ??= this.#owner.evaluate(this.#owner.deployment.declarations.get(this.path ?? '')) as
      Fields | undefined);
  }

  get properties(): Fields {
    if (this.#properties) return this.#properties;
    // What a property that depends on itself sees.
    this.#properties = {};
    const value = this.#owner.evaluate(member(this.#raw, 'Properties'));
    const fields = value instanceof Unknown ? allUnknown(value) : isFields(value) ? value : {};
    return (this.#properties = this.customType ? asClusterProperties(fields) : fields);
  }
}

/** Properties that a macro or an open condition decides: none can be taken to be absent. */
function allUnknown({ reason, identity }: Unknown): Fields {
  return new Proxy(
    {},
    {
      get: (target, name) =>
        typeof name === 'string' && /^[A-Z]/.test(name)
          ? new Unknown(reason, `${identity}.${name}`)
          : Reflect.get(target, name),
    },
  );
}
