import type { Host } from './host';
import type { VpcEndpoint } from './network';
import type { Peer } from './peer';
import type { SecurityGroup } from './security-group';
import type { Subject } from './subject';
import type { Port } from './traffic';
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
  /** Those that its charts and add-ons are known to serve. */
  readonly webhooks: readonly Webhook[];
  /** The endpoints of its VPC that take over their services' names. */
  readonly interfaceEndpoints: readonly VpcEndpoint[];
  readonly kubectlHandlers: readonly KubectlHandler[];
  readonly administration: Administration;
}

/** Pods that the API server calls: an admission webhook, or the server of an aggregated API. */
export interface Webhook {
  /** What installs or registers it. */
  readonly subject: Subject;
  readonly name: string;
  /** That of its pods. */
  readonly port: Port;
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

/** Auto Mode's built-in node pools, as one host whose subject is the cluster. */
export function autoModeNodesOf({ subject, subnets, clusterSecurityGroup, hasAutoModeNodes }: Cluster): Host[] {
  return hasAutoModeNodes ? [{ subject, subnets, securityGroups: [clusterSecurityGroup] }] : [];
}

/** Wherever its pods run, as far as the input tells. */
export function podHostsOf(cluster: Cluster): Host[] {
  return [...cluster.nodes, ...cluster.fargateProfiles, ...autoModeNodesOf(cluster)];
}
