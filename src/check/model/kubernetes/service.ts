import { Balancer, defaultScheme, Listener, Scheme, titleOf, tlsOf } from './balancer';
import { ClusterSetup, Context, setupOf } from './cluster';
import { Field, fieldOf, hasEntries, isSet, itemsIn, keysIn, labelOf, statement, within } from './field';
import { serviceFilter } from './service-filter';
import { Ownership, ownershipOf, serviceAnnotation, settingsOf } from './service-owner';
import { ipv6Opening } from './side-doors';
import {
  annotationKey,
  AnnotationName,
  ControllerId,
  CONTROLLERS,
  isCloudProvider,
  readingOf,
  schemeOf,
  ServiceSettings,
  splitList,
} from '../../../core/controllers';
import { Manifest } from '../../read/inputs';
import { EVERYBODY, perhaps } from '../aws/admission';
import { EndpointTls } from '../endpoint';
import { at, isOpaque, nameOf, textOf, whyUnknown } from '../values';

export interface ServicePort {
  readonly field: Field;
  /** Its number and its name, either of which an annotation may use. */
  readonly names: readonly string[];
  /** Undefined if unknown. */
  readonly transport?: string;
  /** Whether the load balancer terminates TLS there. Undefined if unknown. */
  readonly terminatesTls?: boolean;
}

export interface Service extends Ownership {
  readonly manifest: Manifest;
  readonly settings: ServiceSettings;
  readonly setup: ClusterSetup;
  readonly ports: readonly ServicePort[];
  /** Absent if it asks for no load balancer. */
  readonly balancer?: Balancer;
}

export function readService(context: Context, manifest: Manifest): Service {
  const [settings, setup] = [settingsOf(manifest), setupOf(context, manifest)];
  const ownership = ownershipOf(context, manifest, settings, setup);
  const service = { ...ownership, manifest, settings, setup, ports: portsOf(manifest, ownership.controller) };
  if (service.owner === 'none') return service;
  return {
    ...service,
    balancer: service.controller ? balancerOf(context, service, service.controller) : unclaimed(service),
  };
}

/** The entries of `ssl-ports` as the controller splits them. Undefined for every port. */
export function tlsPortEntries(text: string, controller: ControllerId): string[] | undefined {
  if (text === '*' || text === '') return undefined;
  return isCloudProvider(controller) ? text.split(',') : splitList(text);
}

function portsOf(manifest: Manifest, controller: ControllerId | undefined): ServicePort[] {
  const hasCertificate = controller !== undefined && hasEntries(serviceAnnotation(manifest, 'ssl-cert'));
  const listed = textOf(serviceAnnotation(manifest, 'ssl-ports').value, '');
  const entries = hasCertificate && listed !== undefined ? tlsPortEntries(listed, controller) : undefined;
  const chosen = entries && new Set(entries);
  return itemsIn(fieldOf(manifest, 'spec', 'ports')).map((field) => {
    const written = [within(field, 'port').value, within(field, 'name').value];
    const names = written.flatMap((name) => textOf(name) ?? []);
    const transport = textOf(within(field, 'protocol').value, 'TCP');
    if (!hasCertificate || transport === 'UDP') return { field, names, transport, terminatesTls: false };
    const isChosen = listed !== undefined && (!chosen || names.some((name) => chosen.has(name)));
    return {
      field,
      names,
      transport,
      terminatesTls: isChosen || (listed === undefined || written.some(isOpaque) ? undefined : false),
    };
  });
}

function balancerOf({ catalog }: Context, service: Service, controller: ControllerId): Balancer {
  const { manifest, settings, setup } = service;
  const type = CONTROLLERS[controller].balancer === 'nlb' ? 'network' : 'classic';
  const filterFor = serviceFilter(catalog, manifest, controller, settings);
  const policy = serviceAnnotation(manifest, 'ssl-negotiation-policy');
  const listeners = service.ports.map(({ field, transport, terminatesTls }): Listener => {
    const port = within(field, 'port').value;
    const filter = filterFor({ transport: transport === 'UDP' ? 'udp' : 'tcp', port });
    if (terminatesTls === false) return { port, filter, protocol: transport };
    const tls = tlsOf(policy, labelOf(policy), type, controller, setup);
    if (terminatesTls) return { port, filter, policy, tls, protocol: 'TLS' };
    const unsettled: EndpointTls = {
      stated: tls.stated,
      unknown: 'the input does not settle whether it terminates TLS',
    };
    return { port, filter, policy, tls: unsettled };
  });
  const reads = (name: AnnotationName) => (readingOf(controller, name) ? serviceAnnotation(manifest, name) : undefined);
  const [attributes, privateLink] = [reads('attributes'), reads('inbound-sg-rules-on-private-link-traffic')];
  return {
    ...identify(service),
    controller,
    type,
    listeners,
    scheme: schemeFor(service, controller),
    ipv6Opening: attributes && ipv6Opening(attributes),
    caveat: privateLink?.value === 'off' ? 'its security groups do not filter PrivateLink traffic' : undefined,
  };
}

function identify({
  manifest,
  settings,
}: Service): Pick<Balancer, 'manifest' | 'settings' | 'kind' | 'className' | 'targets' | 'related'> {
  const selector = fieldOf(manifest, 'spec', 'selector');
  const labels = keysIn(selector)
    .sort()
    .map((key) => `${key}=${nameOf(at(selector.value, key))}`);
  const className = textOf(fieldOf(manifest, 'spec', 'loadBalancerClass').value);
  return {
    manifest,
    settings,
    kind: 'service',
    className,
    targets: labels.length > 0 ? [`pods with ${labels.join()}`] : [],
    related: [],
  };
}

/** Whether one controller makes it internal and the other, which may get it instead, public. */
export function isContested({ controller, rival, isRace, settings }: Service): boolean {
  if (!controller || !rival) return false;
  return (
    (isRace || schemeOf(controller, settings).scheme === 'internal') &&
    [controller, rival].some((each) => schemeOf(each, settings).scheme === 'internet-facing') &&
    [controller, rival].some((each) => schemeOf(each, settings).scheme === 'internal')
  );
}

function schemeFor(service: Service, controller: ControllerId): Scheme {
  const { manifest, settings, setup } = service;
  const { scheme, decidedBy } = schemeOf(controller, settings);
  const usual = isCloudProvider(controller) ? 'internal' : 'scheme';
  const field = serviceAnnotation(manifest, decidedBy ?? usual);
  const howToClose =
    usual === 'scheme'
      ? `set ${annotationKey(usual)} to internal`
      : `set ${annotationKey(usual)} to "true" and create the Service anew`;
  const common = { field, howToClose };
  const title = titleOf(controller);

  if (isContested(service)) {
    return {
      ...common,
      cause: `it names no class, and ${title} and ${titleOf(service.rival)} give it different schemes`,
    };
  }
  if (!isSet(field)) {
    if (!isCloudProvider(controller)) return { ...common, ...defaultScheme(field, controller, setup) };
    return {
      ...common,
      value: 'internet-facing',
      cause: `with no class it goes to ${title}, and ${labelOf(field)} is not set`,
    };
  }
  if (scheme === 'internal' || scheme === 'internet-facing') {
    return { ...common, value: scheme, cause: statement(field) };
  }
  return {
    ...common,
    cause: isOpaque(field.value) ? whyUnknown(field.value) : `${statement(field)}, which ${title} does not take`,
  };
}

/** A Service that asks for a load balancer, but of no controller whose behaviour is known. */
function unclaimed(service: Service): Balancer {
  const { manifest, owner, setup } = service;
  const className = fieldOf(manifest, 'spec', 'loadBalancerClass');
  const deciders = [
    fieldOf(manifest, 'spec', 'type'),
    className,
    serviceAnnotation(manifest, 'type'),
    serviceAnnotation(manifest, 'nlb-target-type'),
  ];
  const unsettled = deciders.find(({ value }) => isOpaque(value));
  const doubt =
    owner === 'other'
      ? `${statement(className)}, which is no class of AWS's controllers`
      : owner === 'nobody'
        ? 'its annotations leave it to no controller'
        : `its controller is unknown, since ${unsettled ? whyUnknown(unsettled.value) : `${setup.resource?.id} may have Auto Mode`}`;
  const filter = {
    admission: perhaps(EVERYBODY, doubt),
    ranges: fieldOf(manifest, 'spec', 'loadBalancerSourceRanges'),
    ignored: [],
  };
  return {
    ...identify(service),
    doubt,
    type: 'network',
    scheme: { field: className, cause: doubt, howToClose: `set ${labelOf(className)}` },
    listeners: service.ports.map(({ field, transport }) => ({
      port: within(field, 'port').value,
      protocol: transport,
      filter,
    })),
  };
}
