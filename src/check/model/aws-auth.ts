import type { Text, TextMap } from './kubernetes';
import type { Field } from './value';

/** What the ConfigMap `aws-auth` holds. EKS maps IAM principals to Kubernetes users by it. */
export interface IdentityMap {
  readonly data: TextMap;
  /** `mapRoles` and `mapUsers`, if they are written. */
  readonly lists: readonly MappingList[];
}

export interface MappingList extends Field {
  readonly of: 'roles' | 'users';
  /** Absent if the text is not settled, or has a `fault`. */
  readonly mappings?: readonly IdentityMapping[];
  readonly fault?: 'not-text' | 'not-yaml' | 'not-a-list';
}

/** Its fields all have the origin of their list, which is one string. */
export interface IdentityMapping {
  readonly arn: Text;
  readonly username: Text;
  readonly groups: Field;
  /** The keys that the authenticator does not know, and passes over. */
  readonly unknownKeys: readonly string[];
}
