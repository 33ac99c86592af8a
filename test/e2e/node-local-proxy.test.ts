import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { loopbackCertificate } from './support/certificate';
import { Daemon, eventually, NetworkNamespace } from './support/netns';
import { NodeLocalApiProxy } from '../../src/kubeadm/proxy/node-local-api-proxy';
import { NodeLocalApiProxyProps, ProxyEngine, ProxyRunMode } from '../../src/kubeadm/proxy/props';
import { scratchFile, scratchFolder } from '../support/scratch';
import { tool } from '../support/tools';

const CURL_COULD_NOT_CONNECT = 7;
const STREAM_MODULE = '/mnt/lib/nginx/modules/ngx_stream_module.so';
const pki = loopbackCertificate();

/** The node, with a veth pair to each of two machines. Machine a is reached over IPv4, and b over IPv6. */
let node: NetworkNamespace;
let a: NetworkNamespace;
let b: NetworkNamespace;
let servers: Record<'a' | 'b', Daemon>;

async function serve(machine: NetworkNamespace, name: string) {
  const server = machine.start([process.execPath, join(__dirname, 'support', 'upstream.js'), name, pki]);
  await eventually(() => expect(server.output).toContain('listening'));
  return server;
}

beforeEach(async () => {
  [node, a, b] = await Promise.all([1, 2, 3].map(() => NetworkNamespace.create()));
  node.connect(['10.0.1.1/24', 'fd00:1::1/64'], a, ['10.0.1.10/24', 'fd00:1::10/64']);
  node.connect(['10.0.2.1/24', 'fd00:2::1/64'], b, ['10.0.2.10/24', 'fd00:2::10/64']);
  const [onA, onB] = await Promise.all([serve(a, 'a'), serve(b, 'b')]);
  servers = { a: onA, b: onB };
});

afterEach(() => Promise.all([node, a, b].map((network) => network?.stop())));

function curl(from: NetworkNamespace, url: string) {
  return from.run([
    'curl',
    '--silent',
    '--show-error',
    '--fail',
    '--max-time',
    '20',
    '--cacert',
    join(pki, 'tls.crt'),
    url,
  ]);
}

/** Who answered some requests through the proxy. A failure shows as curl's message. */
function answers() {
  const results = Array.from({ length: 6 }, () => curl(node, 'https://127.0.0.1:6443/'));
  return [...new Set(results.map(({ stdout, stderr }) => stdout || stderr))].sort();
}

/** Runs the command of the unit or the pod as they do: not as root, and with only a private /tmp to write in. */
async function startProxy(props: NodeLocalApiProxyProps) {
  const isPod = props.runMode === ProxyRunMode.STATIC_POD;
  const isNginx = props.engine === ProxyEngine.NGINX;
  const proxy = new NodeLocalApiProxy({
    ...props,
    ...(isNginx && (isPod ? { nginxStreamModule: STREAM_MODULE } : { executable: '/mnt/sbin/nginx' })),
  });
  const launcher = Object.values(proxy.files)[1];
  const command = isPod
    ? parse(launcher).spec.containers[0].command
    : /^ExecStart=(.*)$/m.exec(launcher)![1].split(' ');
  const etc = join(
    scratchFolder({
      ...proxy.files,
      '/etc/resolv.conf': 'nameserver 10.0.1.10\n',
      '/etc/nginx/modules-enabled/50-stream.conf': `load_module ${STREAM_MODULE};\n`,
    }),
    'etc',
  );
  const script =
    'mount --bind -o ro "$0" /etc && mount --bind -o ro "$1" /mnt && mount -t tmpfs tmpfs /tmp && shift && cd / && PATH=/mnt/sbin:/usr/sbin:/usr/bin ' +
    'exec setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig KILL "$@"';
  const daemon = node.start([
    'unshare',
    '--mount',
    'sh',
    '-c',
    script,
    etc,
    dirname(dirname(tool('nginx'))),
    ...command,
  ]);
  await eventually(() => expect(daemon.isRunning && curl(node, proxy.healthUrl).status !== 0).toBe(false));
  if (!daemon.isRunning) throw new Error(`The proxy exited:\n${daemon.output}`);
}

describe.each([ProxyEngine.HAPROXY, ProxyEngine.NGINX])('%s', (engine) => {
  const upstreams = ['10.0.1.10', 'fd00:2::10'];

  test.each([ProxyRunMode.HOST_SERVICE, ProxyRunMode.STATIC_POD])(
    'as a %s, both ports answer on loopback and refuse a neighbour',
    async (runMode) => {
      await startProxy({ engine, runMode, upstreams, ipv6: true });
      const statuses = (from: NetworkNamespace, hosts: string[]) =>
        hosts
          .flatMap((host) => [`https://${host}:6443/`, `http://${host}:8081/healthz`])
          .map((url) => curl(from, url).status);

      await eventually(() => expect(statuses(node, ['127.0.0.1', '[::1]'])).toEqual([0, 0, 0, 0]));
      expect(statuses(a, ['10.0.1.1', '[fd00:1::1]'])).toEqual(Array(4).fill(CURL_COULD_NOT_CONNECT));
      const sockets = node
        .must(['ss', '--no-header', '--listening', '--tcp', '--numeric'])
        .trim()
        .split('\n')
        .map((line) => line.split(/\s+/)[3]);
      expect(sockets.sort()).toEqual(['127.0.0.1:6443', '127.0.0.1:8081', '[::1]:6443', '[::1]:8081']);

      // The refusals came from the node, not from a broken link.
      const open = node.start([
        process.execPath,
        '-e',
        'require("http").createServer((_, response) => response.end()).listen(80, "::")',
      ]);
      await eventually(() =>
        expect(['10.0.1.1', '[fd00:1::1]'].map((host) => curl(a, `http://${host}/`).status)).toEqual([0, 0]),
      );
      await open.stop();
    },
  );

  test('no request fails when an upstream dies', async () => {
    await startProxy({ engine, upstreams });
    await eventually(() => expect(answers()).toEqual(['a', 'b']));
    await servers.a.stop();
    expect(answers()).toEqual(['b']);
  });

  test('requests carry on when an upstream drops every packet', async () => {
    await startProxy({ engine, upstreams });
    await eventually(() => expect(answers()).toEqual(['a', 'b']));
    a.must(['ip', 'route', 'add', 'blackhole', '10.0.1.1/32']);
    // When HAProxy gives up on a server it closes all its connections, which may include one that is just being opened.
    const answered = Array.from({ length: 8 }, () => curl(node, 'https://127.0.0.1:6443/').stdout).filter(
      (name) => name === 'b',
    );
    expect(answered.length).toBeGreaterThanOrEqual(engine === ProxyEngine.HAPROXY ? 7 : 8);
  });

  test('it starts before a name can be resolved, and follows it when it changes', async () => {
    const hosts = scratchFile('hosts', '10.0.1.10 api.example.test\n');
    await startProxy({
      engine,
      upstreams: ['api.example.test'],
      resolvers: engine === ProxyEngine.NGINX ? ['10.0.1.10'] : undefined,
    });
    const dns = a.start([
      '/usr/sbin/dnsmasq',
      '--no-daemon',
      '--conf-file=/dev/null',
      '--no-resolv',
      '--no-hosts',
      '--local=/test/',
      `--addn-hosts=${hosts}`,
    ]);
    await eventually(() => expect(answers()).toEqual(['a']));

    writeFileSync(hosts, '10.0.2.10 api.example.test\n');
    dns.signal('SIGHUP');
    await eventually(() => expect(answers()).toEqual(['b']));
  });
});

test('HAProxy leaves an upstream that takes connections but never answers, ends its watches, and returns to it', async () => {
  await startProxy({ upstreams: ['10.0.1.10', '10.0.2.10'] });
  const watches = [1, 2].map(() =>
    node.start(['curl', '--silent', '--no-buffer', '--cacert', join(pki, 'tls.crt'), 'https://127.0.0.1:6443/watch']),
  );
  await eventually(() => expect(watches.map(({ output }) => output).sort()).toEqual(['a', 'b']));

  servers.a.signal('SIGSTOP');
  await eventually(() =>
    expect(watches.filter(({ isRunning }) => isRunning).map(({ output }) => output)).toEqual(['b']),
  );
  expect(answers()).toEqual(['b']);

  servers.a.signal('SIGCONT');
  await eventually(() => expect(answers()).toContain('a'));
});
