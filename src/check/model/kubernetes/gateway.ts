import { Balancer, borrowingDoubt, Listener, schemeIn, tlsOf, unlessBorrowed } from './balancer';
import { Context, setupOf } from './cluster';
import { Field, fieldOf, hasEntries, isSet, itemsIn, labelOf, within } from './field';
import {
  admittedByGroups,
  admittedByPrefixLists,
  admittedByRanges,
  either,
  Filter,
  outranked,
  replacedByGroups,
} from './filter';
import { soundsLikeAws } from './ingress-class';
import { namespaceOf } from './objects';
import { ipv6Opening } from './side-doors';
import { GATEWAY_CONFIGURATION_GROUP, GATEWAY_CONTROLLERS } from '../../../core/controllers';
import { quote } from '../../../core/text';
import { Manifest } from '../../read/inputs';
import { EVERYBODY, unite } from '../aws/admission';
import { Traffic } from '../aws/traffic';
import { isOpaque, nameOf, textOf } from '../values';

export interface Gateway {
  readonly manifest: Manifest;
  /** Its LoadBalancerConfigurations, the one that prevails first. */
  readonly configurations: readonly Manifest[];
  readonly balancer: Balancer;
}

const CONTROLLER = 'load-balancer-controller';

/** Undefined for a Gateway of another controller, whose Service is the endpoint. */
export function readGateway(context: Context, manifest: Manifest): Gateway | undefined {
  const className = fieldOf(manifest, 'spec', 'gatewayClassName').value;
  const gatewayClass = context.objects.named('GatewayClass', className).closestTo(manifest);
  const ownReference = fieldOf(manifest, 'spec', 'infrastructure', 'parametersRef');
  const controllerName = gatewayClass && fieldOf(gatewayClass, 'spec', 'controllerName').value;
  const isUnseen = !gatewayClass || isOpaque(controllerName);
  const isOurs = isUnseen
    ? within(ownReference, 'group').value === GATEWAY_CONFIGURATION_GROUP || soundsLikeAws(className)
    : Object.values(GATEWAY_CONTROLLERS).some((name) => name === controllerName);
  if (!isOurs) return undefined;

  let doubt = isUnseen
    ? `GatewayClass ${quote(nameOf(className))}, whose configuration prevails, is not in the input`
    : undefined;
  const [ofClass, ofGateway] = [gatewayClass && fieldOf(gatewayClass, 'spec', 'parametersRef'), ownReference].map(
    (reference) => {
      if (!isSet(reference)) return undefined;
      const [name, namespace] = [
        within(reference, 'name').value,
        within(reference, 'namespace').value ?? namespaceOf(manifest),
      ];
      const found = context.objects.named('LoadBalancerConfiguration', name, namespace).closestTo(reference.manifest);
      if (!found) doubt ??= `LoadBalancerConfiguration ${quote(nameOf(name))} is not in the input`;
      return found;
    },
  );
  const mode = ofClass && fieldOf(ofClass, 'spec', 'mergingMode').value;
  if (ofGateway && isOpaque(mode)) doubt ??= `the mergingMode of ${ofClass?.id} is unknown`;
  const configurations = (mode === 'prefer-gateway' ? [ofGateway, ofClass] : [ofClass, ofGateway]).flatMap(
    (each) => each ?? [],
  );

  const written = itemsIn(fieldOf(manifest, 'spec', 'listeners'));
  const isApplication = isUnseen
    ? written.some((each) => textOf(within(each, 'protocol').value)?.startsWith('HTTP'))
    : controllerName === GATEWAY_CONTROLLERS.alb;
  const type = isApplication ? 'application' : 'network';
  const setup = setupOf(context, manifest);
  const setting = (name: string) => settingIn(configurations, name) ?? placeFor(manifest, ofGateway ?? ofClass, name);
  const listenerSettings = new Map(
    [...configurations]
      .reverse()
      .flatMap((each) => itemsIn(fieldOf(each, 'spec', 'listenerConfigurations')))
      .map((each) => [nameOf(within(each, 'protocolPort').value), each]),
  );

  const listeners = written.map((each): Listener => {
    const port = within(each, 'port').value;
    const protocol =
      within(each, 'tls', 'mode').value === 'Passthrough' ? 'TCP' : textOf(within(each, 'protocol').value);
    const filter = unlessBorrowed(
      manifest,
      filterOf(context, manifest, configurations, setting, { transport: protocol === 'UDP' ? 'udp' : 'tcp', port }),
    );
    if (protocol !== 'HTTPS' && protocol !== 'TLS') return { port, protocol, filter };
    const name = `${protocol}:${nameOf(port)}`;
    const policy = within(listenerSettings.get(name) ?? { ...each, value: undefined }, 'sslPolicy');
    const tls = tlsOf(
      policy,
      `sslPolicy for ${name} in ${labelOf(setting('listenerConfigurations'), manifest)}`,
      type,
      CONTROLLER,
      setup,
    );
    return { port, protocol, filter, policy, tls: doubt ? { stated: tls.stated, unknown: doubt } : tls };
  });
  const stated = schemeIn(setting('scheme'), manifest, CONTROLLER, setup);
  const cause = stated.value === 'internal' ? borrowingDoubt(manifest, stated.field) : undefined;
  const scheme = cause ? { ...stated, value: undefined, cause } : stated;
  const related = [...(gatewayClass ? [gatewayClass] : []), ...configurations];
  return {
    manifest,
    configurations,
    balancer: {
      manifest,
      type,
      scheme,
      listeners,
      related,
      doubt,
      kind: 'gateway',
      controller: CONTROLLER,
      className: textOf(className),
      ipv6Opening: ipv6Opening(...configurations.map((each) => fieldOf(each, 'spec', 'loadBalancerAttributes'))),
      targets: [],
    },
  };
}

function settingIn(configurations: readonly Manifest[], name: string): Field | undefined {
  return configurations.map((each) => fieldOf(each, 'spec', name)).find(isSet);
}

/** Where a setting that nobody makes would go. */
function placeFor(gateway: Manifest, configuration: Manifest | undefined, name: string): Field {
  return configuration
    ? fieldOf(configuration, 'spec', name)
    : { manifest: gateway, path: [`spec.${name} of a LoadBalancerConfiguration`], value: undefined };
}

function filterOf(
  { catalog }: Context,
  gateway: Manifest,
  configurations: readonly Manifest[],
  setting: (name: string) => Field,
  traffic: Traffic,
): Filter {
  const [ranges, prefixLists, groups, addressType] = [
    'sourceRanges',
    'securityGroupPrefixes',
    'securityGroups',
    'ipAddressType',
  ].map(setting);
  if (hasEntries(groups)) {
    const admission = admittedByGroups(catalog, groups, traffic);
    return { ranges, groups, addressType, admission, ignored: replacedByGroups(groups, gateway, ranges, prefixLists) };
  }
  const ignored = configurations.flatMap((each) => outranked(fieldOf(each, 'spec', 'sourceRanges'), ranges, gateway));
  let admission = unite([admittedByRanges(ranges), admittedByPrefixLists(catalog, prefixLists)]);
  if (ranges.value === undefined && !hasEntries(prefixLists)) {
    admission = EVERYBODY;
  } else if (ranges.value === undefined) {
    const because = 'the controller may add prefix lists to its default of everyone, rather than replace that';
    ignored.push({ field: prefixLists, because, fix: `Also set ${labelOf(ranges, gateway)}.`, isSure: false });
    admission = either(admission, EVERYBODY, because);
  }
  const disabled = setting('disableSecurityGroup');
  if (disabled.value) {
    admission = either(admission, EVERYBODY, `${labelOf(disabled, gateway)} leaves the filtering to its targets`);
  }
  return { ranges, prefixLists, addressType, ignored, admission };
}
