// What `diff` compares beside the model. The model holds what is understood, so a source describes all the rest.
import { Data, Mapping, Written } from './model/data';
import { FieldPath, Subject } from './model/subject';

/** One resource or object, without the fields that its source lists as harmless. */
export interface Description {
  readonly subject: Subject;
  /** Whether it may bear on who reaches an endpoint, or what they reach. It is compared if it does on either side. */
  readonly isOnPath: boolean;
  /** The fields that nothing else compares. A change to one is named. */
  readonly fields: Mapping;
  /** The fields that the model reads. They are named only for a subject that has no endpoint, where it shows nothing. */
  readonly modelledFields?: Mapping;
  /** More fields, in parts that the model sees come and go, such as ports. Only a part that both sides have is compared. */
  readonly parts?: ReadonlyMap<string, Mapping>;
  /** All that is not harmless, if the source can tell. It stands in for the fingerprint of a subject that is not read. */
  readonly content?: Mapping;
  /** These are compared even off every path. */
  readonly provisions?: readonly Provision[];
  readonly application?: Application;
  readonly requestRule?: RequestRule;
  /** Whether its coming and going shows elsewhere, or changes nothing by itself. */
  readonly comesAndGoesQuietly?: boolean;
  /** What it attaches to. It is no news that it comes or goes along with all of them. */
  readonly attachedTo?: readonly Subject[];
  /** What the format's users call a field, if not its keys with dots between them. */
  fieldName?(path: FieldPath): string | undefined;
}

/** What the pods behind an endpoint are told to do. It changes every day, so a change is named and needs no review. */
export interface Application {
  readonly settings: Mapping;
  /** It is no news that it comes or goes along with all of them. */
  readonly usedBy: readonly Subject[];
}

/** Something that a subject does to access, such as asking for sign-in or making a role an administrator. */
export interface Provision {
  /** `secures` restricts by means of TLS. `routine` admits a cluster's own nodes. */
  readonly effect: 'admits' | 'restricts' | 'secures' | 'routine';
  /** Equal on both sides for the same provision. */
  readonly key: Data;
  /** What follows "It now" and "It no longer". */
  readonly clause: string;
  readonly path: FieldPath;
  /** The only clients that it lets by. */
  readonly ranges?: readonly string[];
  /** The fields that say how it is done. They are compared if both sides have it. */
  readonly details?: Mapping;
}

/** A rule of a listener, or its default action. The first rule whose conditions all hold takes a request. */
export interface RequestRule {
  readonly listener: Written;
  /** The lowest goes first. Infinity for the default action, and absent if unknown. */
  readonly priority?: number;
  /** The values of which one must match, by the name of the condition. */
  readonly conditions: ReadonlyMap<string, Condition>;
  /** False if it surely answers or redirects by itself. */
  readonly forwards: boolean;
  readonly signsIn: boolean;
}

export interface Condition {
  readonly values: readonly Data[];
  /** A header's value is often a secret that a CDN sends, and is not shown. */
  readonly kind: 'addresses' | 'text' | 'secret';
}
