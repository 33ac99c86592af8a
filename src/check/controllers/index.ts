import { ControllerBalancer } from './balancer';
import { ReconciledGateway, reconcileGateway } from './gateway';
import { ReconciledIngress, reconcileIngresses } from './ingress';
import { ObjectIndex } from './object-index';
import { ReconciledService, reconcileServices } from './service';
import { KubernetesObject, objectsOf } from '../model/kubernetes';

/** What the controllers make of one unit's objects. */
export interface Reconciled {
  /** Of every type. */
  readonly services: readonly ReconciledService[];
  /** Those that a controller of AWS answers, as for `gateways`. */
  readonly ingresses: readonly ReconciledIngress[];
  readonly gateways: readonly ReconciledGateway[];
  readonly balancers: readonly ControllerBalancer[];
  readonly index: ObjectIndex;
}

/** @param index of the whole input, since a class is often defined apart from its users */
export function reconcile(objects: readonly KubernetesObject[], index: ObjectIndex): Reconciled {
  const services = reconcileServices(objectsOf(objects, 'Service'), index);
  const ingresses = reconcileIngresses(objectsOf(objects, 'Ingress'), index);
  const gateways = objectsOf(objects, 'Gateway').flatMap((gateway) => reconcileGateway(gateway, index) ?? []);
  const balancers = [...services, ...ingresses, ...gateways].flatMap(({ balancer }) => balancer ?? []);
  return { services, ingresses, gateways, balancers, index };
}
