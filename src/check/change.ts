import { Location, Subject } from './model/subject';

interface KindFacts {
  /** A word or two, in front of a change. */
  readonly label: string;
  /** Whether a reviewer must look. */
  readonly review: boolean;
  readonly summary: string;
}

/** Gravest first. The keys are permanent: they are in the JSON and SARIF reports. */
export const CHANGE_KINDS = {
  'lock-out': { label: 'lock-out', review: true, summary: 'An address that must keep its access loses it.' },
  wider: { label: 'wider access', review: true, summary: 'An endpoint admits someone that it did not admit before.' },
  'weaker-tls': {
    label: 'weaker TLS',
    review: true,
    summary: 'An endpoint accepts weaker TLS than before, or stops terminating it.',
  },
  'update-fails': { label: 'update fails', review: true, summary: 'AWS or the API server will refuse the change.' },
  replaced: {
    label: 'replacement',
    review: true,
    summary: 'A cluster or load balancer is replaced, and its address changes.',
  },
  outage: {
    label: 'outage',
    review: true,
    summary: 'Clients that are admitted cannot connect, for a while or for good.',
  },
  'no-effect': {
    label: 'no effect',
    review: true,
    summary: 'The change deploys, but the live resource stays as it was.',
  },
  authorizers: { label: 'authorizers', review: true, summary: 'The chain of authorizers of an API server changes.' },
  unknown: { label: 'unknown', review: true, summary: 'Something changes whose effect the input does not settle.' },
  setting: {
    label: 'changed setting',
    review: true,
    summary: 'Something on a path changes that is not known to be harmless, and whose effect is not worked out.',
  },
  application: {
    label: 'application',
    review: false,
    summary: 'A setting of the pods behind an endpoint changes, and its effect is not worked out.',
  },
  'not-read': {
    label: 'not read',
    review: false,
    summary: 'Something changes that is not read, and that shows no sign of an endpoint.',
  },
  narrower: { label: 'narrower access', review: false, summary: 'An endpoint stops admitting someone.' },
  other: {
    label: 'other',
    review: false,
    summary: 'An endpoint changes in a way that admits nobody new and weakens nothing.',
  },
} as const satisfies Record<string, KindFacts>;

type ChangeKind = keyof typeof CHANGE_KINDS;

/** One thing that a change does. */
export interface Effect {
  readonly kind: ChangeKind;
  /** Equal where the same thing happens to several ports of a subject, so that a report can say it once. */
  readonly key?: readonly unknown[];
  readonly message: string;
  /** How to avoid it, where there is a way. */
  readonly fix?: string;
}

export interface Change extends Effect {
  /** As it is in NEW, or in OLD if it is gone. */
  readonly subject: Subject;
  /** Absent for a change to the whole subject, and for an unknown port. */
  readonly port?: number;
  /** More exact than the subject's. */
  readonly location?: Location;
}

export function needsReview({ kind }: Effect): boolean {
  return CHANGE_KINDS[kind].review;
}

/** Lower is graver. */
export function rankOf({ kind }: Effect): number {
  return Object.keys(CHANGE_KINDS).indexOf(kind);
}
