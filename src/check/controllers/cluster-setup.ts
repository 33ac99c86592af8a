import { ObjectIndex } from './object-index';
import { CONTROLLER_IDS, ControllerId, CONTROLLERS } from '../../core/controllers';
import { CONTROLLER_CHART } from '../../core/controllers/alb';
import { cached, memoize } from '../collections';
import { nameOf, partsOf, textOf } from '../model/data';
import { KubernetesObject, TargetCluster } from '../model/kubernetes';
import { Subject } from '../model/subject';
import { Unit } from '../model/unit';

/** What the input tells of the controllers in the cluster that an object is applied to. */
export interface ClusterSetup {
  /** Absent if the cluster is not in the input. */
  readonly cluster?: Subject;
  /** Whether Auto Mode builds load balancers there. Absent if unknown. */
  readonly autoMode?: boolean;
  /** Whether the input installs the Load Balancer Controller's chart there. */
  readonly hasChart: boolean;
  /** Whether the Load Balancer Controller's webhook claims Services that have no class. */
  readonly hasServiceWebhook: boolean;
  /** Whether the chart is in the input, and leaves the default scheme internal. */
  readonly defaultsToInternal: boolean;
  /** Whether the chart's values may give its IngressClass parameters. */
  readonly hasClassParameters: boolean;
  /** Whether the chart's values may make `ip` the default type of targets. */
  readonly mayDefaultToIpTargets?: boolean;
  readonly defaultTlsPolicy?: string;
}

const NO_CHART = { hasChart: false, hasServiceWebhook: false, defaultsToInternal: false, hasClassParameters: false };

const setupsOfFiles = new WeakMap<Unit, ClusterSetup>();

export function setupOf({ delivery, unit }: KubernetesObject, index: ObjectIndex): ClusterSetup {
  if (delivery) return setupOfCluster(delivery.cluster);
  return cached(setupsOfFiles, unit, () => {
    const webhooks = index
      .deployedWith(unit, 'MutatingWebhookConfiguration')
      .flatMap(({ webhookNames }) => webhookNames);
    return { ...NO_CHART, hasServiceWebhook: webhooks.some(({ value }) => value === CONTROLLER_CHART.serviceWebhook) };
  });
}

const setupOfCluster = memoize(({ subject, autoMode, controllerChart }: TargetCluster): ClusterSetup => {
  if (!controllerChart) return { ...NO_CHART, cluster: subject, autoMode };

  // The values are JSON with references in it, so they are searched rather than parsed.
  const pieces = partsOf(controllerChart.values).map((part) => textOf(part, '') ?? '?');
  const values = pieces.join('');
  const areReadable = values === '' || values.startsWith('{');
  const isTooOldForWebhook = CONTROLLER_CHART.beforeServiceWebhook.test(textOf(controllerChart.version) ?? '');
  return {
    cluster: subject,
    autoMode,
    hasChart: true,
    hasServiceWebhook: !isTooOldForWebhook && !/"enableServiceMutatorWebhook":\s*false/.test(values),
    defaultsToInternal: areReadable && !/default-?load-?balancer-?scheme(?!\W+internal\b)/i.test(values),
    hasClassParameters: !areReadable || values.includes('"ingressClassParams"'),
    mayDefaultToIpTargets: !areReadable || /default-?target-?type(?!\W+instance\b)/i.test(values),
    defaultTlsPolicy: /"defaultSSLPolicy":\s*"([^"]+)"/.exec(values)?.[1],
  };
});

/** The controller whose API an object, such as a TargetGroupBinding, belongs to. */
export function controllerOfApi({ apiVersion }: KubernetesObject): ControllerId | undefined {
  const [group] = nameOf(apiVersion.written).split('/');
  return CONTROLLER_IDS.find((id) => CONTROLLERS[id].apiVersion?.startsWith(`${group}/`));
}
