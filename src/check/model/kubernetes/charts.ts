import { BALANCER_SETTING } from './patches';
import { CHART_TYPE } from './types';
import { quote } from '../../../core/text';
import { Resource, Unread } from '../../read/inputs';
import { nameOf } from '../values';

/** Ingress controllers whose charts make a LoadBalancer Service unless told otherwise. */
const BALANCED_BY_DEFAULT = /(^|\/)(ingress-nginx|nginx-ingress|traefik|kong|contour)$/;
const OTHER_SERVICE_TYPE = /"type":\s*"(ClusterIP|NodePort)"/;

/** The Helm releases that, by their chart's name or their values, make a load balancer. */
export function chartsWithBalancers(resources: readonly Resource[]): Unread[] {
  return resources.filter(({ type }) => type === CHART_TYPE).flatMap((subject) => {
    const [chart, values] = [nameOf(subject.properties.Chart ?? subject.properties.Release), nameOf(subject.properties.Values)];
    if (!BALANCER_SETTING.test(values) && !(BALANCED_BY_DEFAULT.test(chart) && !OTHER_SERVICE_TYPE.test(values))) return [];
    return [{
      subject,
      cause: `The Helm chart ${quote(chart)} is likely to make a load balancer, and its manifests are not in the input.`,
      fix: 'Check the output of "helm template" with the same values.',
    }];
  });
}
