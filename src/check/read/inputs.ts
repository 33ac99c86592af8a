import type { DeclaredExposure } from '../../core/acknowledgement';

/** Where something was written. */
export interface Location {
  readonly file: string;
  readonly line?: number;
}

/** A value that the input does not settle. It is never safe and never an error. */
export class Unknown {
  /**
   * @param reason as a clause: "parameter Cidr has no default"
   * @param identity equal for two unknowns that are surely the same value, such as one parameter used twice
   * @param candidates the values that it may take, where those are known, as for `Fn::If` on an unknown condition;
   * `null` stands for no value
   * @param parts its pieces, if it is joined text such as an Elastic IP followed by "/32"; no two neighbours are strings
   */
  constructor(
    readonly reason: string,
    readonly identity: string,
    readonly candidates?: readonly Value[],
    readonly parts?: readonly (string | Unknown | Reference)[],
  ) {}
}

/** An intrinsic function whose arguments are not all known, such as `Fn::Select` of a VPC's IPv6 blocks. */
export class Computed extends Unknown {
  constructor(
    reason: string,
    identity: string,
    readonly fn: string,
    readonly args: readonly Value[],
  ) {
    super(reason, identity);
  }
}

/** A `Ref` or `Fn::GetAtt` of a resource that was read, in whichever stack. */
export class Reference {
  constructor(
    readonly resource: Resource,
    readonly attribute?: string,
  ) {}
}

/** A property with its intrinsic functions evaluated. Scalars keep the type that they were written in. */
export type Value = string | number | boolean | null | Unknown | Reference | readonly Value[] | Fields;

export interface Fields {
  readonly [name: string]: Value | undefined;
}

/** A user's statement that one rule's finding on one subject is intended. */
export interface Acknowledgement {
  readonly rule: string;
  readonly reason: string;
}

/** Whom a construct of this library told one resource to admit. Each part is a list. */
export interface Declaration<List> {
  /** Of a security group, or a rule resource: its inbound rules. */
  readonly rules?: List;
  /** Of a load balancer or a cluster: its security groups. */
  readonly groups?: List;
  /** Of a cluster or a Service: its own list of ranges. */
  readonly sources?: List;
}

/** What a finding can be about. */
export interface Subject {
  /** The construct path without a trailing `/Resource`, else a name made from the input. Unique among the inputs. */
  readonly id: string;
  readonly location: Location;
  readonly acknowledgements: readonly Acknowledgement[];
  /** What its `Access` asked for, if one of this library's constructs made it. */
  readonly declared?: DeclaredExposure;
  /** What that construct wrote. It is known only during the synthesis. */
  readonly declaration?: Declaration<Value>;
}

/** A CloudFormation resource whose condition is not false. */
export interface Resource extends Subject {
  readonly stack: string;
  readonly logicalId: string;
  /** The whole construct path, if CDK made the template. */
  readonly path?: string;
  readonly type: string;
  /** The type in the template, where a custom resource is presented as the `type` that it creates. */
  readonly customType?: string;
  readonly properties: Fields;
  /** What its `DependsOn` names. */
  readonly dependsOn: readonly Resource[];
  /** Set when the input does not settle whether the resource exists. */
  readonly condition?: Unknown;
}

/** A Kubernetes object or a kubeadm document, from a file or embedded in a template. */
export interface Manifest extends Subject {
  readonly apiVersion: string;
  readonly kind: string;
  /** The whole object, with scalars typed as kubectl reads them. */
  readonly body: Fields;
  /** The resource that applies it, if a template embeds it. */
  readonly appliedBy?: Resource;
  /** The place of a field, or of its nearest parent. */
  locate(...path: (string | number)[]): Location;
}

/** A file that could not be used. */
export interface InputProblem {
  readonly location: Location;
  readonly cause: string;
  readonly fix: string;
}

/** A part of the input that may hold endpoints, but whose content is elsewhere. */
export interface Unread {
  readonly subject: Subject;
  readonly cause: string;
  readonly fix: string;
  /** Differs if the part does, where the subject does not show that. */
  readonly content?: string;
  /** The resources that it refers to. */
  readonly uses?: readonly Resource[];
}

/** All that was read. */
export interface Inputs {
  readonly resources: readonly Resource[];
  readonly manifests: readonly Manifest[];
  readonly problems: readonly InputProblem[];
  readonly unread: readonly Unread[];
}

/** The reason of an `Unknown` that stands for the placeholder of a lookup's first pass. */
export const PENDING_LOOKUP = 'a CDK lookup is still pending';
