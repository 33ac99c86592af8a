// What the constructs write into a cloud assembly, and the checker reads. docs/architecture.md describes it.
import { NAMESPACE } from './errors';

/** The type of the construct metadata that holds one resource's declaration. */
export const DECLARATION_METADATA_TYPE = `${NAMESPACE}:declaration`;

/** Raise it only for a change that an older checker would misread, and go on reading the older versions. */
export const DECLARATION_VERSION = 1;

/**
 * Who wrote an inbound rule.
 *
 * - `construct`: a construct of this library, from its props or by one of its methods.
 * - `user`: the app, through `connections` or as a resource of its own.
 * - `group`: it came with a group that the endpoint was given.
 * - `aspect`: it appeared during the synthesis.
 */
export const RULE_AUTHORS = ['construct', 'user', 'group', 'aspect'] as const;
export type RuleAuthor = (typeof RULE_AUTHORS)[number];
