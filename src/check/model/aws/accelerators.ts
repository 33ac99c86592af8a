import { EVERYBODY, exactly, IPV4, OUTSIDE, perhaps } from './admission';
import { Catalog, groupBy, keyOf } from './catalog';
import { groupsGate } from './flows';
import { Gate, OPEN, step, through } from './gate';
import { LoadBalancer } from './load-balancers';
import { covers, Traffic } from './traffic';
import { isWholeInternet } from '../../../core/addresses';
import { Reference, Resource, Value } from '../../read/inputs';
import { at, booleanOf, itemsOf, listOf, Maybe, numberOf, resourceOf, textOf, whyUnknown } from '../values';

/** A Global Accelerator's endpoint group that sends the internet's connections to a load balancer, whatever its scheme and routes. */
export interface Acceleration {
  readonly group: Resource;
  /** Undefined if unknown. */
  readonly preservesClients?: boolean;
  readonly hasIpv6: boolean;
  /** Why it may not send this traffic. */
  readonly doubt?: string;
}

export function accelerationsOf(catalog: Catalog, balancer: LoadBalancer, traffic: Traffic): Acceleration[] {
  return (membersByEndpoint(catalog).get(keyOf(new Reference(balancer.resource))) ?? []).flatMap(
    ({ group, value, doubt }) => {
      const listener = ownerOf(group, 'ListenerArn', 'AWS::GlobalAccelerator::Listener');
      const accelerator = listener && ownerOf(listener, 'AcceleratorArn', 'AWS::GlobalAccelerator::Accelerator');
      const isEnabled = booleanOf(accelerator?.properties.Enabled, true);
      const sends = listener && sendsTraffic(listener, group, traffic);
      if (isEnabled === false || sends === false) return [];
      // An internal Application Load Balancer always sees the client's address, and a load balancer without a group never does.
      const stated = booleanOf(at(value, 'ClientIPPreservationEnabled'), balancer.type === 'application' || undefined);
      return [
        {
          group,
          preservesClients:
            (balancer.type === 'application' && balancer.internetFacing === false) ||
            (balancer.groups.length > 0 && stated),
          hasIpv6: textOf(accelerator?.properties.IpAddressType, accelerator && 'IPV4') !== 'IPV4',
          doubt:
            doubt ??
            (isEnabled === undefined ? whyUnknown(accelerator?.properties.Enabled) : undefined) ??
            (sends ? undefined : `the ports that ${group.id} sends to are unknown`),
        },
      ];
    },
  );
}

function ownerOf({ properties }: Resource, property: string, type: string): Resource | undefined {
  return resourceOf(properties[property], type);
}

function membersByEndpoint(catalog: Catalog): Map<string, { group: Resource; value: Value; doubt?: string }[]> {
  return catalog.once('accelerated endpoints', '', () =>
    groupBy(
      catalog
        .ofType('AWS::GlobalAccelerator::EndpointGroup')
        .flatMap((group) =>
          itemsOf(group.properties.EndpointConfigurations, group.condition?.reason).map((item) => ({ ...item, group })),
        ),
      ({ value }) => keyOf(at(value, 'EndpointId')),
    ),
  );
}

/** Undefined if unknown. */
function sendsTraffic({ properties }: Resource, group: Resource, traffic: Traffic): boolean | undefined {
  const protocol = properties.Protocol ?? 'TCP';
  const overrides = listOf(group.properties.PortOverrides).map((each) => [
    at(each, 'ListenerPort'),
    at(each, 'EndpointPort'),
  ]);
  const isMoved = overrides.some(([from]) => numberOf(from) !== undefined && numberOf(from) === numberOf(traffic.port));
  const ranges: Maybe[][] = [
    ...overrides.map(([, to]) => [to, to]),
    ...(isMoved ? [] : listOf(properties.PortRanges).map((range) => [at(range, 'FromPort'), at(range, 'ToPort')])),
  ];
  const answers = ranges.map(([from, to]) => covers({ protocol, from, to }, traffic));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

/** From the internet through an accelerator. Network ACLs do not filter what it delivers. `beyond` is the path after the load balancer. */
export function acceleratedGate(
  catalog: Catalog,
  balancer: LoadBalancer,
  acceleration: Acceleration,
  traffic: Traffic,
  beyond: Gate,
): Gate {
  const { group, preservesClients, hasIpv6, doubt } = acceleration;
  const clients = exactly(hasIpv6 ? OUTSIDE : OUTSIDE.intersect(IPV4));
  const entry = step(
    perhaps(clients, doubt),
    `accelerator ${group.id} forwards from the internet`,
    `accelerator ${group.id} does not take it`,
  );
  const filters: Gate = { all: [groupsGate(catalog, balancer, 'ingress', traffic), beyond] };
  if (preservesClients) return { all: [entry, filters] };
  // The filters see the accelerator's own addresses, which the input does not hold, and so let by everyone or nobody.
  const hidden = step(
    perhaps(EVERYBODY, `accelerator ${group.id} may hide clients' addresses from the security groups`),
    undefined,
  );
  return { all: [entry, isWholeInternet(through(filters).sure) ? OPEN : hidden] };
}
