import { Catalog, groupBy, keyOf, Link } from './catalog';
import { Host, hostOf } from './hosts';
import { SecurityGroup, securityGroupOf } from './security-groups';
import { subnetsOf } from './subnets';
import { TYPE } from './types';
import { Reference, Resource } from '../../read/inputs';
import { at, booleanOf, isAbsent, listOf, Maybe, partsOf, resourceOf, textOf } from '../values';

/** An EKS cluster. As a host, it is the private endpoint. What is unknown is undefined. */
export interface Cluster extends Host {
  readonly publicAccess?: boolean;
  readonly privateAccess?: boolean;
  readonly ipv6?: boolean;
  /** The group that EKS makes, and shares with managed nodes. */
  readonly ownGroup: SecurityGroup;
  /** A property of `ResourcesVpcConfig`. */
  network(name: string): Maybe;
}

export function readClusters(catalog: Catalog): Cluster[] {
  return catalog.ofType(TYPE.cluster).map((resource) => {
    const network = (name: string) => at(resource.properties.ResourcesVpcConfig, name);
    const ownGroup = securityGroupOf(new Reference(resource, 'ClusterSecurityGroupId'));
    const family = textOf(at(resource.properties.KubernetesNetworkConfig, 'IpFamily'), 'ipv4');
    return {
      resource,
      network,
      ownGroup,
      publicAccess: booleanOf(network('EndpointPublicAccess'), true),
      privateAccess: booleanOf(network('EndpointPrivateAccess'), false),
      ipv6: family === undefined ? undefined : family === 'ipv6',
      subnets: subnetsOf(catalog, network('SubnetIds')),
      groups: [...listOf(network('SecurityGroupIds')).map(securityGroupOf), ownGroup],
    };
  });
}

/** The resources of a type whose `ClusterName` names the cluster, by reference or by its name. */
export function membersOf(catalog: Catalog, cluster: Cluster, type: string): Link[] {
  return [new Reference(cluster.resource), cluster.resource.properties.Name].flatMap((name) =>
    isAbsent(name) ? [] : catalog.linksTo(name, type, 'ClusterName'),
  );
}

const CLUSTER_TAG = 'kubernetes.io/cluster/';

/** Managed node groups, and Auto Scaling groups that are tagged as the cluster's. */
export function nodesOf(catalog: Catalog, cluster: Cluster): Host[] {
  const tagged = catalog.once('tagged nodes', '', () =>
    groupBy(
      catalog.ofType(TYPE.autoScalingGroup).flatMap((resource) =>
        listOf(resource.properties.Tags).flatMap((tag) => {
          const [start, name] = partsOf(at(tag, 'Key'));
          const text = textOf(start);
          return text?.startsWith(CLUSTER_TAG)
            ? [{ resource, key: keyOf(name ?? text.slice(CLUSTER_TAG.length)) }]
            : [];
        }),
      ),
      ({ key }) => key,
    ),
  );
  const selfManaged = [new Reference(cluster.resource), cluster.resource.properties.Name].flatMap((name) =>
    name ? (tagged.get(keyOf(name)) ?? []) : [],
  );
  return [...membersOf(catalog, cluster, TYPE.nodegroup), ...selfManaged].flatMap(
    ({ resource }) => hostOf(catalog, resource) ?? [],
  );
}

const KUBECTL_TYPES = ['KubernetesResource', 'HelmChart', 'KubernetesPatch', 'KubernetesObjectValue'].map(
  (name) => `Custom::AWSCDK-EKS-${name}`,
);

/** CDK's function that runs kubectl and Helm. */
export interface KubectlHandler {
  readonly resource: Resource;
  /** Absent if it runs outside the VPC. */
  readonly host?: Host;
  /** The manifests and charts that it applies to the cluster. */
  readonly work: readonly Resource[];
}

/** A handler that has nothing to apply is never invoked, and is left out. */
export function kubectlHandlersOf(catalog: Catalog, cluster: Cluster): KubectlHandler[] {
  const work = KUBECTL_TYPES.flatMap((type) => membersOf(catalog, cluster, type)).map(({ resource }) => resource);
  return [...groupBy(work, ({ properties }) => keyOf(properties.ServiceToken)).values()].flatMap((own) => {
    const framework = resourceOf(own[0].properties.ServiceToken, TYPE.function);
    const resource = resourceOf(
      at(framework?.properties, 'Environment', 'Variables', 'USER_ON_EVENT_FUNCTION_ARN'),
      TYPE.function,
    );
    return resource ? [{ resource, host: hostOf(catalog, resource), work: own }] : [];
  });
}

/** Undefined if unknown. */
export function authenticationModeOf({ resource }: Cluster): string | undefined {
  return textOf(at(resource.properties.AccessConfig, 'AuthenticationMode'), 'CONFIG_MAP');
}
