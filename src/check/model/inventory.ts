import type { Subject, Unread } from './subject';

/** A resource or object, as coverage counts it. It is not read if it is also `Unread` or `Unfamiliar`. */
export interface Entry {
  readonly subject: Subject;
  /** The file of its location, which is slow to find. */
  readonly file: string;
  /** Whether the model holds what it says. Otherwise it is known to bear on no endpoint. */
  readonly isJudged: boolean;
}

/** A part of the input that is not read, and shows no sign of an endpoint. Reports list its kind, and give no warning. */
export interface Unfamiliar {
  readonly subject: Subject;
  /** Its type, kind or format, such as `HTTPRoute` or `Terraform file`. */
  readonly kind: string;
  /** Equal only for two parts with the same content. */
  readonly fingerprint: string;
}

export type NotRead = Unread | Unfamiliar;

/** What a source says of a part that it does not read: why it points to an endpoint, or else only its kind. */
export type Verdict = Pick<Unread, 'cause' | 'fix' | 'calls'> | Pick<Unfamiliar, 'kind'>;

/** The two lists of the model. */
export function splitNotRead(parts: readonly NotRead[]): { unread: Unread[]; unfamiliar: Unfamiliar[] } {
  return { unread: parts.filter((part) => 'cause' in part), unfamiliar: parts.filter((part) => 'kind' in part) };
}
