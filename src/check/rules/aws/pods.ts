// Where the pods behind a Kubernetes object run, and on which port.
import { memoize } from '../../collections';
import { Model } from '../../model';
import { Cluster } from '../../model/cluster';
import { numberOf } from '../../model/data';
import { KubernetesObject, ServicePort } from '../../model/kubernetes';
import { Port } from '../../model/traffic';
import { isSet, mapValue } from '../../model/value';

const clustersBySubject = memoize(({ clusters }: Model) => new Map(clusters.map((each) => [each.subject, each])));

/** A file does not say which cluster it is for, so it is taken to be for its unit's only one. */
export function clusterOf({ delivery }: KubernetesObject, model: Model): Cluster | undefined {
  if (!delivery) return model.clusters.length === 1 ? model.clusters[0] : undefined;
  return delivery.cluster.subject && clustersBySubject(model).get(delivery.cluster.subject);
}

/** Unknown if it goes by a name, which only the pods resolve. */
export function podPortOf({ port, targetPort }: ServicePort): Port {
  return isSet(targetPort) ? mapValue(targetPort, (text) => numberOf(text)) : port;
}
