import { Program } from './program';
import { ProxyRunMode } from './props';
import { CONFIG_FOLDER, DNS_SECONDS, HEALTH_PATH, ProxySettings } from './settings';

const CONFIG_PATH = `${CONFIG_FOLDER}/nginx.conf`;

/** Where Debian's family and Red Hat's list the modules that are installed. */
const MODULE_LISTS = ['/etc/nginx/modules-enabled/*.conf', '/usr/share/nginx/modules/*.conf'];

export const NGINX: Program = {
  image: 'docker.io/library/nginx:1.30.1-alpine',
  configPath: CONFIG_PATH,
  args: ['-c', CONFIG_PATH],
  configText,
};

function configText(settings: ProxySettings): string {
  const { listenHosts, port, healthPort, idleSeconds, upstreams, resolvers } = settings;
  const listens = (number: number): string[] => listenHosts.map((host) => `    listen ${host}:${number};`);
  return [
    ...moduleLines(settings),
    'daemon off;',
    'error_log stderr notice;',
    'pid /tmp/kube-api-proxy.pid;',
    'worker_processes 1;',
    'worker_rlimit_nofile 16384;',
    'worker_shutdown_timeout 10s;',
    '',
    'events {',
    '  worker_connections 8192;',
    '}',
    '',
    'stream {',
    ...(resolvers.length > 0
      ? [
          `  resolver ${resolvers.map(({ endpoint }) => endpoint).join(' ')} valid=${DNS_SECONDS}s;`,
          '  resolver_timeout 5s;',
        ]
      : []),
    '  upstream api_servers {',
    '    zone api_servers 256k;',
    '    least_conn;',
    ...upstreams.map(
      ({ endpoint, isName }) => `    server ${endpoint} max_fails=1 fail_timeout=10s${isName ? ' resolve' : ''};`,
    ),
    '  }',
    '  server {',
    ...listens(port),
    '    proxy_pass api_servers;',
    '    proxy_connect_timeout 1s;',
    `    proxy_timeout ${idleSeconds}s;`,
    '    proxy_socket_keepalive on;',
    '  }',
    '}',
    '',
    'http {',
    '  access_log off;',
    '  # nginx makes these folders at start, and only /tmp can be written.',
    ...['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (kind) => `  ${kind}_temp_path /tmp/kube-api-proxy-temp;`,
    ),
    '  server {',
    ...listens(healthPort),
    `    location = ${HEALTH_PATH} { return 200; }`,
    '    location / { return 404; }',
    '  }',
    '}',
    '',
  ].join('\n');
}

function moduleLines({ nginxStreamModule, runMode }: ProxySettings): string[] {
  if (nginxStreamModule) return [`load_module ${nginxStreamModule};`];
  return runMode === ProxyRunMode.HOST_SERVICE ? MODULE_LISTS.map((pattern) => `include ${pattern};`) : [];
}
