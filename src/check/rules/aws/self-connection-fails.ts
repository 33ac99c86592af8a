import { doubted, Problem, violationsOf } from './violations';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { AwsModel } from '../../model/aws';
import { apiServerOf, HOW_API_SERVERS_ARE_KNOWN } from '../../model/aws/api-servers';
import { Catalog, groupBy } from '../../model/aws/catalog';
import { whyBlocked } from '../../model/aws/flows';
import { through } from '../../model/aws/gate';
import { Host, hostOf } from '../../model/aws/hosts';
import { Listener, listenerLabel, LoadBalancer } from '../../model/aws/load-balancers';
import { worstObstacle } from '../../model/aws/outbound';
import { Paths } from '../../model/aws/paths';
import { tcp } from '../../model/aws/traffic';
import { TYPE } from '../../model/aws/types';
import { numberOf, partsOf, textOf } from '../../model/values';
import { Reference } from '../../read/inputs';
import { Rule } from '../rule';

/** What stands in a boot script just before the address that a node joins through. */
const JOINS_THROUGH =
  /(control-?plane-?endpoint|apiServerEndpoint|kubeadm join|K3S_URL|--server)["':=\s]*(https:\/\/)?$/i;

export const selfConnectionFails: Rule = {
  id: 'self-connection-fails',
  group: 'Locked out',
  severity: 'error',
  summary: 'A node cannot call the load balancer of its own API server.',
  explanation:
    'An internal Network Load Balancer that preserves client addresses, as it does for instance targets by default, drops a connection ' +
    'that it routes back to the target that made it. The first control-plane node has nowhere else to be routed, so `kubeadm init` times out.\n\n' +
    'A machine whose user data joins through the load balancer must also be admitted by it: by its group or range if the load balancer is ' +
    `internal, and by its NAT address if it is internet-facing.\n\n${HOW_API_SERVERS_ARE_KNOWN}`,
  remedy:
    'Set `preserve_client_ip.enabled` to false on the target group, and admit the nodes. With a `NodeLocalApiProxy` they need neither.',
  *check({ aws }) {
    const joiners = joinersOf(aws);
    for (const { balancer, listener, paths } of aws.endpoints) {
      if (!listener) continue;
      const own = (joiners.get(balancer.resource.id) ?? []).filter(({ port }) => port === numberOf(listener.port));
      const problems = [
        ...hairpins(
          aws.catalog,
          balancer,
          listener,
          own.map(({ host }) => host),
        ),
        ...own.flatMap(({ host }) => [...shutOut(aws.catalog, balancer, listener, paths, host)]),
      ];
      yield* violationsOf(
        balancer.resource,
        problems,
        listener.backends.flatMap(({ resource }) => resource ?? []),
      ).map((violation) => doubted(violation, listener.doubt));
    }
  },
};

/** The machines whose user data joins through a load balancer, by that load balancer. */
function joinersOf({ catalog, loadBalancers }: AwsModel): Map<string, { host: Host; port: number }[]> {
  const machines = loadBalancers.length === 0 ? [] : catalog.ofType(TYPE.instance, TYPE.autoScalingGroup);
  return groupBy(
    machines.flatMap((resource) => {
      const host = hostOf(catalog, resource)!;
      return partsOf(host.userData).flatMap((part, index, parts) => {
        if (
          !(part instanceof Reference) ||
          part.attribute !== 'DNSName' ||
          !JOINS_THROUGH.test(textOf(parts[index - 1])?.slice(-60) ?? '')
        ) {
          return [];
        }
        return [
          {
            host,
            balancer: part.resource.id,
            port: Number(/^:(\d+)/.exec(textOf(parts[index + 1]) ?? '')?.[1] ?? API_SERVER_PORT),
          },
        ];
      });
    }),
    ({ balancer }) => balancer,
  );
}

function* hairpins(
  catalog: Catalog,
  balancer: LoadBalancer,
  listener: Listener,
  joiners: readonly Host[],
): Iterable<Problem> {
  if (balancer.type !== 'network' || balancer.internetFacing !== false) return;
  for (const backend of listener.backends.filter(
    ({ preservesClients, targetType }) => preservesClients && targetType !== 'alb',
  )) {
    const { targets } = backend;
    const mayCall =
      targets.length === 0 ||
      targets.some(({ host }) => !host || !whyBlocked(catalog, host, balancer, tcp(listener.port)));
    const apiServer = mayCall ? apiServerOf(backend) : undefined;
    const joins = targets.some(({ host }) => joiners.includes(host!));
    if (!apiServer && !joins) continue;
    yield [
      `It is internal and ${backend.name} preserves client addresses, so a node that calls it times out whenever it is routed to itself.`,
      "Set the target group's preserve_client_ip.enabled to false (in CDK, preserveClientIp: false).",
      apiServer?.isGuess && !joins ? 'warning' : undefined,
    ];
  }
}

function* shutOut(
  catalog: Catalog,
  balancer: LoadBalancer,
  listener: Listener,
  { outer }: Paths,
  host: Host,
): Iterable<Problem> {
  const joins = `${host.resource.id} joins through ${listenerLabel(listener)}`;
  const inside = balancer.internetFacing === false && whyBlocked(catalog, host, balancer, tcp(listener.port));
  if (inside) yield [`Machine ${joins}, but ${inside}.`, "Admit the nodes' security group on that port."];
  const outside = balancer.internetFacing && worstObstacle(catalog, host, balancer.resource, through(outer));
  if (outside) {
    yield [
      `Machine ${joins}, but ${outside.clause}.`,
      "Admit the NAT gateways' addresses, or join through an internal one.",
      outside.sure ? undefined : 'warning',
    ];
  }
}
