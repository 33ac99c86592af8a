import { Program } from './program';
import { CONFIG_FOLDER, DNS_SECONDS, HEALTH_PATH, ProxySettings, Server } from './settings';

const CONFIG_PATH = `${CONFIG_FOLDER}/haproxy.cfg`;
const ADDRESSES_PER_NAME = 8;

export const HAPROXY: Program = {
  image: 'docker.io/library/haproxy:3.2.19-alpine',
  configPath: CONFIG_PATH,
  args: ['-db', '-f', CONFIG_PATH],
  configText,
};

function configText({ listenHosts, port, healthPort, idleSeconds, upstreams, resolvers }: ProxySettings): string {
  const binds = (number: number): string[] => listenHosts.map((host) => `  bind ${host}:${number}`);
  return [
    'global',
    '  log stdout format raw local0 notice',
    '  maxconn 4000',
    '  nbthread 1',
    '',
    'defaults',
    '  log global',
    '  timeout connect 1s',
    '  timeout check 3s',
    `  timeout client ${idleSeconds}s`,
    `  timeout server ${idleSeconds}s`,
    '  timeout client-fin 30s',
    '  timeout server-fin 30s',
    '',
    ...(upstreams.some(({ isName }) => isName) ? resolversSection(resolvers) : []),
    'frontend health',
    '  mode http',
    ...binds(healthPort),
    `  monitor-uri ${HEALTH_PATH}`,
    '',
    'frontend api',
    '  mode tcp',
    ...binds(port),
    '  default_backend api-servers',
    '',
    'backend api-servers',
    '  mode tcp',
    '  balance leastconn',
    `  retries ${Math.max(3, upstreams.length)}`,
    '  option redispatch 1',
    '  option httpchk GET /readyz',
    '  # A server that refuses anonymous requests is alive all the same.',
    '  http-check expect rstatus ^(200|401|403)$',
    '  # Only the probe skips verification. Clients verify the API server themselves, end to end.',
    '  default-server check check-ssl verify none inter 2s fastinter 1s fall 3 rise 2 on-marked-down shutdown-sessions',
    ...upstreams.map(({ endpoint, isName }, index) =>
      isName
        ? `  server-template api${index + 1}- ${ADDRESSES_PER_NAME} ${endpoint} resolvers dns resolve-prefer ipv4 init-addr none`
        : `  server api${index + 1} ${endpoint}`,
    ),
    '',
  ].join('\n');
}

function resolversSection(resolvers: readonly Server[]): string[] {
  const nameservers = resolvers.map(({ endpoint }, index) => `  nameserver dns${index + 1} ${endpoint}`);
  return [
    'resolvers dns',
    ...(nameservers.length > 0 ? nameservers : ['  parse-resolv-conf']),
    '  accepted_payload_size 8192',
    `  timeout resolve ${DNS_SECONDS}s`,
    '  # An outage of DNS keeps the last addresses.',
    ...['nx', 'other', 'refused', 'timeout'].map((status) => `  hold ${status} 24d`),
    '',
  ];
}
