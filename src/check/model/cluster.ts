import type { Host } from './host';
import type { Peer } from './peer';
import type { SecurityGroup } from './security-group';
import type { Subject } from './subject';
import type { Field, Value } from './value';

/** An EKS cluster. As a host, it is its private endpoint. */
export interface Cluster extends Host {
  readonly publicAccess: Value<boolean>;
  readonly privateAccess: Value<boolean>;
  /** Who may use the public endpoint. EKS takes an empty list for everyone. */
  readonly allowlist: Field & { readonly peers: readonly Peer[] };
  readonly ipv6: Value<boolean>;
  /** The group that EKS makes, and shares with managed nodes. It is among `securityGroups`. */
  readonly clusterSecurityGroup: SecurityGroup;
  /** Managed node groups, and Auto Scaling groups that are tagged as the cluster's. */
  readonly nodes: readonly Host[];
  readonly hasAutoModeNodes: boolean;
  /** As hosts, they are their pods. */
  readonly fargateProfiles: readonly Host[];
  readonly kubectlHandlers: readonly KubectlHandler[];
  readonly administration: Administration;
}

/** A function that applies manifests and charts to a cluster during a deployment, as CDK's does. */
export interface KubectlHandler {
  readonly subject: Subject;
  /** Absent if it runs outside the VPC. */
  readonly host?: Host;
  readonly surelyCallsSts: boolean;
  /** The repositories of the Helm charts that it installs. */
  readonly chartRepositories: readonly Value<string>[];
}

interface Administration {
  readonly creatorIsAdmin: Value<boolean>;
  /** Whether the creator is a deployment role, which people cannot assume. */
  readonly isCreatedByRole: boolean;
  /** The access entries and manifests that give a person more than viewing, or may. */
  readonly grants: readonly Subject[];
}
