import { Duration, Token } from 'aws-cdk-lib';
import { NodeLocalApiProxyProps, ProxyEngine, ProxyRunMode } from './props';
import { PerimeterError } from '../../core/errors';
import { HostAndPort, isCleanPath, isLoopback, readHostAndPort } from '../../core/kubeadm/names';
import { PORTS } from '../../core/limits';
import { API_SERVER_PORT } from '../../core/load-balancing';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { numberWithin, secondsWithin } from '../../private/numbers';
import { withTokensAs } from '../../private/tokens';

const WHERE = 'NodeLocalApiProxy';
const IDLE_SECONDS = { min: 10 * 60, max: 24 * 3600 };

export const LOOPBACK = '127.0.0.1';
export const HEALTH_PATH = '/healthz';
export const CONFIG_FOLDER = '/etc/kube-api-proxy';
/** How long an answer from DNS is trusted. */
export const DNS_SECONDS = 5;

export interface Server {
  /** `host:port`, with brackets around an IPv6 address. */
  readonly endpoint: string;
  /**
   * Whether the host needs DNS. A token counts as a name,
   * since both engines also accept an address in a name's place.
   */
  readonly isName: boolean;
}

/** The props, checked and with their defaults. */
export interface ProxySettings {
  readonly engine: ProxyEngine;
  readonly runMode: ProxyRunMode;
  /** Loopback addresses only. */
  readonly listenHosts: readonly string[];
  readonly port: number;
  readonly healthPort: number;
  readonly idleSeconds: number;
  readonly upstreams: readonly Server[];
  readonly resolvers: readonly Server[];
  readonly nginxStreamModule?: string;
}

export function settingsOf(props: NodeLocalApiProxyProps): ProxySettings {
  const { engine = ProxyEngine.HAPROXY, runMode = ProxyRunMode.HOST_SERVICE, nginxStreamModule } = props;
  checkProgram(props, engine, runMode);
  const port = portOf('port', props.port ?? API_SERVER_PORT);
  const healthPort = portOf('healthPort', props.healthPort ?? 8081);
  if (port === healthPort) refuse(`port and healthPort are both ${port}.`, 'Give each its own port.');

  const upstreamPort = portOf('upstreamPort', props.upstreamPort ?? API_SERVER_PORT);
  const upstreams = serversOf('upstreams', props.upstreams, upstreamPort, [port, healthPort]);
  const resolvers = props.resolvers ? serversOf('resolvers', props.resolvers, 53, []) : [];
  const namedResolver = resolvers.find(({ isName, endpoint }) => isName && !Token.isUnresolved(endpoint));
  if (namedResolver) refuse(`The resolver ${quote(namedResolver.endpoint)} is a name.`, 'Give its IP address.');
  const namedUpstream = upstreams.find(({ isName }) => isName);
  if (namedUpstream && engine === ProxyEngine.NGINX && resolvers.length === 0) {
    refuse(
      `nginx cannot follow ${quote(namedUpstream.endpoint)} without the address of a DNS server.`,
      'Set resolvers (in a VPC, 169.254.169.253), or use ProxyEngine.HAPROXY.',
    );
  }

  const idleSeconds = secondsWithin(WHERE, 'idleTimeout', props.idleTimeout ?? Duration.hours(1), IDLE_SECONDS);
  const listenHosts = props.ipv6 ? [LOOPBACK, '[::1]'] : [LOOPBACK];
  return { engine, runMode, listenHosts, port, healthPort, idleSeconds, upstreams, resolvers, nginxStreamModule };
}

function portOf(name: string, value: number): number {
  // Only a number may be a token. A string that holds one would carry the text around it into the
  // configuration unchecked.
  if (typeof value === 'number') return numberWithin(WHERE, name, value, PORTS);
  return requireWithin(WHERE, name, value, PORTS);
}

function checkProgram(props: NodeLocalApiProxyProps, engine: ProxyEngine, runMode: ProxyRunMode): void {
  if (!Object.values(ProxyEngine).includes(engine)) {
    refuse(`engine is ${quote(engine)}.`, 'Use a member of ProxyEngine.');
  }
  if (!Object.values(ProxyRunMode).includes(runMode)) {
    refuse(`runMode is ${quote(runMode)}.`, 'Use a member of ProxyRunMode.');
  }
  const onlyFor = (name: keyof NodeLocalApiProxyProps, applies: boolean, what: string): void => {
    if (props[name] !== undefined && !applies) {
      refuse(`${name} is set, but applies only to ${what}.`, `Remove it, or use ${what}.`);
    }
  };
  onlyFor('image', runMode === ProxyRunMode.STATIC_POD, 'ProxyRunMode.STATIC_POD');
  onlyFor('executable', runMode === ProxyRunMode.HOST_SERVICE, 'ProxyRunMode.HOST_SERVICE');
  onlyFor('nginxStreamModule', engine === ProxyEngine.NGINX, 'ProxyEngine.NGINX');
  for (const name of ['executable', 'nginxStreamModule'] as const) {
    const path = props[name];
    // These go into a unit file and nginx's configuration, where other characters have meanings.
    if (path !== undefined && !(/^[\w/.+-]+$/.test(path) && isCleanPath(path))) {
      refuse(`${name} is ${quote(path)}.`, 'Give an absolute path of letters, digits and . _ + -.');
    }
  }
  if (props.image !== undefined && !/^\S+$/.test(props.image)) {
    refuse(`image is ${quote(props.image)}.`, 'Give an image name with its tag or digest.');
  }
}

function serversOf(name: string, texts: readonly string[], defaultPort: number, ownPorts: readonly number[]): Server[] {
  if (Token.isUnresolved(texts)) {
    throw new PerimeterError('token-not-allowed', {
      where: WHERE,
      problem: `${name} is a list token, whose length is unknown.`,
      fix: 'List the entries, with Fn.select if need be.',
    });
  }
  if (!Array.isArray(texts) || texts.length === 0) {
    refuse(`${name} is ${quote(texts)}.`, 'Give a list of at least one.');
  }
  const servers = texts.map((text: string): Server => {
    const { host, family, port = defaultPort } = hostAndPortOf(name, text);
    if (ownPorts.includes(port) && (isLoopback(host) || ['0.0.0.0', '::'].includes(host))) {
      refuse(`The upstream ${quote(text)} is the proxy itself.`, 'Give the addresses of the control-plane machines.');
    }
    return { endpoint: `${family === 6 ? `[${host}]` : host}:${port}`, isName: family === undefined };
  });
  return [...new Map(servers.map((server) => [server.endpoint, server])).values()];
}

function hostAndPortOf(name: string, text: string): HostAndPort {
  if (typeof text === 'string') {
    // What surrounds a token is checked like any other text.
    const filled = withTokensAs(text, 'x').toLowerCase();
    const server = readHostAndPort(filled);
    if (server && !Token.isUnresolved(text)) return server;
    if (server && !server.family) {
      return { host: server.port ? text.slice(0, text.lastIndexOf(':')) : text, port: server.port };
    }
  }
  return refuse(
    `${quote(text)} in ${name} is not an address or a host name.`,
    'Write it like 10.0.1.10, api.example.com:6443 or [fd00::10]:6443, with no https://.',
  );
}

function refuse(problem: string, fix: string): never {
  throw new PerimeterError('proxy-invalid', { where: WHERE, problem, fix });
}
