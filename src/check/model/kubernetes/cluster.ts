import { fieldOf, itemsIn, within } from './field';
import { clusterKeyOf, Objects } from './objects';
import { CHART_TYPE } from './types';
import { CONTROLLER_CHART } from '../../../core/controllers/alb';
import { Manifest, Resource } from '../../read/inputs';
import { Catalog } from '../aws/catalog';
import { TYPE } from '../aws/types';
import { at, booleanOf, partsOf, resourceOf, textOf } from '../values';

/** What the model of one object may consult. */
export interface Context {
  readonly catalog: Catalog;
  readonly objects: Objects;
}

/** What the input tells of the cluster that a manifest is applied to. */
export interface ClusterSetup {
  /** Absent if the cluster is not in the input. */
  readonly resource?: Resource;
  /** Whether Auto Mode builds load balancers there. Undefined if unknown. */
  readonly autoMode?: boolean;
  /** The release of the Load Balancer Controller's chart. */
  readonly chart?: Resource;
  /** Whether the Load Balancer Controller's webhook claims Services that have no class. */
  readonly hasServiceWebhook: boolean;
  /** Whether the chart is in the input, and leaves the default scheme internal. */
  readonly defaultsToInternal: boolean;
  /** Whether the chart's values give its IngressClass parameters. */
  readonly hasClassParameters: boolean;
  readonly defaultTlsPolicy?: string;
}

export function setupOf({ catalog, objects }: Context, manifest: Manifest): ClusterSetup {
  return catalog.once('cluster setup', clusterKeyOf(manifest), (): ClusterSetup => {
    if (!manifest.appliedBy) {
      const hasServiceWebhook = objects
        .ofKind('MutatingWebhookConfiguration')
        .flatMap((each) => itemsIn(fieldOf(each, 'webhooks')))
        .some((webhook) => within(webhook, 'name').value === CONTROLLER_CHART.serviceWebhook);
      return { hasServiceWebhook, defaultsToInternal: false, hasClassParameters: false };
    }
    const name = manifest.appliedBy.properties.ClusterName;
    const resource = resourceOf(name, TYPE.cluster) ?? catalog.linksTo(name, TYPE.cluster, 'Name').at(0)?.resource;
    const chart = catalog
      .linksTo(name, CHART_TYPE, 'ClusterName')
      .find((link) => textOf(link.resource.properties.Chart)?.endsWith(CONTROLLER_CHART.name))?.resource;
    const values = partsOf(chart?.properties.Values)
      .map((part) => textOf(part, '') ?? '?')
      .join('');
    const isReadable = values === '' || values.startsWith('{');
    return {
      resource,
      chart,
      autoMode:
        resource &&
        booleanOf(at(resource.properties, 'KubernetesNetworkConfig', 'ElasticLoadBalancing', 'Enabled'), false),
      hasServiceWebhook:
        chart !== undefined &&
        !/"enableServiceMutatorWebhook":\s*false/.test(values) &&
        !CONTROLLER_CHART.beforeServiceWebhook.test(textOf(chart.properties.Version) ?? ''),
      defaultsToInternal:
        chart !== undefined && isReadable && !/default-?load-?balancer-?scheme(?!\W+internal\b)/i.test(values),
      hasClassParameters: !isReadable || values.includes('"ingressClassParams"'),
      defaultTlsPolicy: /"defaultSSLPolicy":\s*"([^"]+)"/.exec(values)?.[1],
    };
  });
}

/** Whether CloudFormation applies the manifest only once the resource is complete. */
export function waitsFor({ appliedBy }: Manifest, awaited: Resource | undefined, catalog: Catalog): boolean {
  if (!appliedBy || !awaited) return false;
  const settled = catalog.once('waiting', awaited.id, () => new Map<Resource, boolean>([[awaited, true]]));
  const waits = (resource: Resource): boolean => {
    if (!settled.has(resource)) settled.set(resource, false).set(resource, resource.dependsOn.some(waits));
    return settled.get(resource)!;
  };
  return waits(appliedBy);
}
