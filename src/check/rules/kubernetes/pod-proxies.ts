// Whether the pods behind a Service expect the PROXY protocol. Programs spell it in few ways, so the spelling is matched, not the program.
import { PodSetting, Workload } from '../../model/pods';

export interface Expectation {
  /** `optional` takes connections with the header or without. */
  readonly header: 'required' | 'optional' | 'refused';
  /** Absent where a program's default decides. */
  readonly setting?: PodSetting;
}

/** A target port. One of the two may be unknown. */
export interface PodPort {
  readonly number?: number;
  readonly name?: string;
}

/** A key, variable or flag that turns the protocol on: `use-proxy-protocol` for ingress-nginx and Contour, `proxy-protocol` for F5's NGINX. */
const SWITCH = /^(use|accept)?[-_.]?proxy[-_]?protocol([-_.]?enabled)?$/i;
const OFF = /^(false|off|no|0)$/i;

/** HAProxy Technologies' controller takes the senders' addresses in `proxy-protocol`, and asks no header of others. */
const SOME_SENDERS = /^(?!.*\/0\b)[\da-f]*[.:][\da-f.:/,\s]+$/is;

/** Of a directive that opens a port: nginx's and Kong's word, and HAProxy's. */
const ON_LISTENER = /\s(proxy_protocol|accept-proxy)\b/;

/** Such a switch covers an ingress controller's web ports, and not its metrics or the TCP ports that it passes on. */
const WEB_PORTS: readonly (string | number | undefined)[] = ['http', 'https', 80, 443, 8080, 8443];

/** Undefined if the input does not show. */
export function expectationOf(workload: Workload, port: PodPort): Expectation | undefined {
  return ofListener(workload, port) ?? ofEntryPoint(workload, port) ?? ofSwitch(workload, port);
}

function ofListener({ settings }: Workload, { number }: PodPort): Expectation | undefined {
  if (number === undefined) return undefined;
  const opensPort = new RegExp(`^\\s*(listen|bind)\\s+(\\S*:)?${number}(\\s|$)`);
  const listeners = settings.flatMap((setting) =>
    directivesIn(setting)
      .filter((directive) => opensPort.test(directive))
      .map((directive) => ({ setting, isOn: ON_LISTENER.test(directive) })),
  );
  const deciding = listeners.find(({ isOn }) => isOn) ?? listeners[0];
  return deciding && { setting: deciding.setting, header: deciding.isOn ? 'required' : 'refused' };
}

/** Kong lists the arguments of nginx's `listen` in a variable. */
function directivesIn({ name, text }: PodSetting): string[] {
  if (/^KONG_\w+_LISTEN$/.test(name)) return text.split(',').map((each) => `listen ${each.trim()}`);
  return text.replace(/#.*/g, '').split(/[;{}\n]/);
}

/** Traefik's flags. */
function ofEntryPoint({ settings }: Workload, { number }: PodPort): Expectation | undefined {
  const address = settings.find(
    ({ name, text }) =>
      /^entrypoints\..*\.address$/i.test(name) && /:(\d+)(\/tcp)?$/.exec(text)?.[1] === String(number),
  );
  if (!address) return undefined;
  const prefix = address.name.toLowerCase().replace(/address$/, 'proxyprotocol');
  const setting = settings.find(({ name, text }) => name.toLowerCase().startsWith(prefix) && !OFF.test(text));
  return setting ? { setting, header: 'optional' } : { setting: address, header: 'refused' };
}

function ofSwitch({ settings, images, hasUnseenSettings }: Workload, port: PodPort): Expectation | undefined {
  if (!WEB_PORTS.includes(port.name) && !WEB_PORTS.includes(port.number)) return undefined;
  const setting = settings.find(({ name }) => SWITCH.test(name));
  if (setting) {
    return typeof setting.written === 'object' || SOME_SENDERS.test(setting.text)
      ? undefined
      : { setting, header: OFF.test(setting.text) ? 'refused' : 'required' };
  }
  // These have it off unless their ConfigMap says otherwise.
  const isKnownProxy = images.some((image) => /ingress-nginx|nginx-ingress|haproxy-ingress|haproxytech/.test(image));
  return isKnownProxy && !hasUnseenSettings ? { header: 'refused' } : undefined;
}
