import { Catalog } from './catalog';
import { LoadBalancer } from './load-balancers';
import { TYPE } from './types';

/** Services that connect to a load balancer's private addresses, whatever its name resolves to. */
const PRIVATE_CLIENTS = [
  TYPE.endpointService,
  'AWS::ApiGateway::VpcLink',
  'AWS::ApiGatewayV2::VpcLink',
  'AWS::CloudFront::VpcOrigin',
  'AWS::GlobalAccelerator::EndpointGroup',
  'AWS::VpcLattice::TargetGroup',
];

/** Whether a service of AWS, or another load balancer, may be its client. */
export function isReachedPrivately(catalog: Catalog, { resource }: LoadBalancer): boolean {
  return (
    PRIVATE_CLIENTS.some((type) => catalog.ofType(type).length > 0) ||
    (resource.type === TYPE.loadBalancer && catalog.linksTo('alb', TYPE.targetGroup, 'TargetType').length > 0)
  );
}
