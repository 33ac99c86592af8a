import { CfnParameter, Duration, Stack } from 'aws-cdk-lib';
import fc from 'fast-check';
import { parse } from 'yaml';
import { NodeLocalApiProxy } from '../../src/kubeadm/proxy/node-local-api-proxy';
import { NodeLocalApiProxyProps, ProxyEngine, ProxyRunMode } from '../../src/kubeadm/proxy/props';
import { expectRefusal } from '../support/refusal';

const POD = '/etc/kubernetes/manifests/kube-api-proxy.yaml';
const UNIT = '/etc/systemd/system/kube-api-proxy.service';
const { HAPROXY, NGINX } = ProxyEngine;
const { STATIC_POD } = ProxyRunMode;

const stack = new Stack();
const parameter = (type: string) => new CfnParameter(stack, `P${stack.node.children.length}`, { type });
const proxyWith = (props: Partial<NodeLocalApiProxyProps> = {}) =>
  new NodeLocalApiProxy({ upstreams: ['10.0.1.10'], ...props });
const listening = ({ configText }: NodeLocalApiProxy) =>
  [...configText.matchAll(/\b(?:bind|listen)\s+([^\s;]+)/g)].map(([, address]) => address).sort();

test('by default it is HAProxy as a host service', () => {
  const proxy = proxyWith();
  expect(Object.keys(proxy.files)).toEqual(['/etc/kube-api-proxy/haproxy.cfg', UNIT]);
  expect(proxy.files[UNIT]).toContain('ExecStart=/usr/sbin/haproxy -db -f /etc/kube-api-proxy/haproxy.cfg\n');
  expect(proxy).toMatchObject({
    endpoint: '127.0.0.1:6443',
    healthUrl: 'http://127.0.0.1:8081/healthz',
    serviceName: 'kube-api-proxy',
  });
});

describe.each([HAPROXY, NGINX])('%s', (engine) => {
  test('listens on ::1 only when asked', () => {
    expect(listening(proxyWith({ engine }))).toEqual(['127.0.0.1:6443', '127.0.0.1:8081']);
    expect(listening(proxyWith({ engine, ipv6: true, port: 7443 }))).toEqual([
      '127.0.0.1:7443',
      '127.0.0.1:8081',
      '[::1]:7443',
      '[::1]:8081',
    ]);
  });

  test('no text in any prop adds a listener or a line', () => {
    const resolvers = ['10.0.0.2'];
    const lines = ({ files }: NodeLocalApiProxy) => Object.values(files).join('').split(/[\n;]/).length;
    const piece = fc.constantFrom(
      'api',
      '.',
      '/x',
      ':',
      '443',
      '\n',
      ' ',
      ';',
      '}',
      '#',
      'bind *',
      'listen 80',
      '[',
      '::2',
      ']',
      '$x',
      parameter('String').valueAsString,
    );
    const prop = fc.constantFrom(
      'upstreams',
      'resolvers',
      'executable',
      'nginxStreamModule',
      'port',
      'healthPort',
      'upstreamPort',
    );
    const longest = lines(proxyWith({ engine, upstreams: ['api'], resolvers }));
    fc.assert(
      fc.property(prop, fc.array(piece, { minLength: 1, maxLength: 4 }), (name, pieces) => {
        const text = pieces.join('');
        let proxy;
        try {
          proxy = proxyWith({ engine, upstreams: ['api'], resolvers, [name]: name.endsWith('s') ? [text] : text });
        } catch (error: any) {
          expect(error.name).toBe('PerimeterError');
          return;
        }
        expect(listening(proxy)).toEqual(['127.0.0.1:6443', '127.0.0.1:8081']);
        expect(lines(proxy)).toBeLessThanOrEqual(longest);
      }),
      { numRuns: 400 },
    );
  });

  test("a pod probes loopback, uses the machine's DNS, and restarts when its configuration changes", () => {
    const podOf = (upstreams: string[]) =>
      parse(proxyWith({ engine, upstreams, runMode: STATIC_POD, healthPort: 9000 }).files[POD]);
    const pod = podOf(['10.0.1.10']);
    const probe = { httpGet: { host: '127.0.0.1', port: 9000, path: '/healthz' } };
    expect(pod.spec).toMatchObject({
      hostNetwork: true,
      dnsPolicy: 'Default',
      containers: [{ livenessProbe: probe, readinessProbe: probe }],
    });
    expect(podOf(['10.0.1.11']).metadata.annotations).not.toEqual(pod.metadata.annotations);
  });

  test('keeps a quiet connection for an hour, or as long as asked', () => {
    const timeouts = (idleTimeout?: Duration) =>
      new Set(
        proxyWith({ engine, idleTimeout }).configText.match(/(?<=timeout client |timeout server |proxy_timeout )\w+/g),
      );
    expect([timeouts(), timeouts(Duration.minutes(10))]).toEqual([new Set(['3600s']), new Set(['600s'])]);
  });

  test('takes upstreams in every spelling, once each', () => {
    const upstreams = [
      '10.0.1.10',
      '10.0.1.10:443',
      '10.0.1.11:8443',
      'fd00::10',
      '[fd00::11]:8443',
      'API.example.com',
    ];
    const { configText } = proxyWith({ engine, upstreams, upstreamPort: 443, resolvers: ['10.0.0.2'] });
    expect(configText.match(/^ *server(-template)? .*:\d+/gm)!.map((line) => line.split(' ').at(-1))).toEqual([
      '10.0.1.10:443',
      '10.0.1.11:8443',
      '[fd00::10]:443',
      '[fd00::11]:8443',
      'api.example.com:443',
    ]);
  });
});

test("tokens reach the template, and do not make the pod's checksum differ between syntheses", () => {
  const make = () => {
    const [host, port] = [parameter('String'), parameter('Number')];
    const proxy = proxyWith({
      upstreams: [`${host.valueAsString}:8443`],
      healthPort: port.valueAsNumber,
      runMode: STATIC_POD,
    });
    const resolved = JSON.stringify(stack.resolve(proxy.files));
    expect(resolved).toContain(`{"Ref":"${host.node.id}"},":8443`);
    expect(resolved).toContain(`port: ",{"Ref":"${port.node.id}"}`);
    return parse(proxy.files[POD]).metadata.annotations;
  };
  expect(make()).toEqual(make());
});

test('a port below 1024 gets the right to bind it', () => {
  expect(proxyWith().files[UNIT]).not.toContain('CAP_NET_BIND_SERVICE');
  expect(proxyWith({ port: 443 }).files[UNIT]).toContain('AmbientCapabilities=CAP_NET_BIND_SERVICE');
  expect(proxyWith({ port: 443, runMode: STATIC_POD }).files[POD]).toContain('NET_BIND_SERVICE');
});

test.each<[string, string, Partial<NodeLocalApiProxyProps>]>([
  ['proxy-invalid', 'at least one', { upstreams: [] }],
  ['proxy-invalid', '"https://api.example.com"', { upstreams: ['https://api.example.com'] }],
  ['proxy-invalid', '"10.0.1"', { upstreams: ['10.0.1'] }],
  ['proxy-invalid', '"010.0.1.10"', { upstreams: ['010.0.1.10'] }],
  ['proxy-invalid', '"10.0.1.0/24"', { upstreams: ['10.0.1.0/24'] }],
  ['proxy-invalid', '"api:65536"', { upstreams: ['api:65536'] }],
  ['proxy-invalid', 'the proxy itself', { upstreams: ['localhost'] }],
  ['proxy-invalid', 'the proxy itself', { upstreams: ['[::1]:6443'] }],
  ['proxy-invalid', 'both 6443', { healthPort: 6443 }],
  ['proxy-invalid', 'Set resolvers', { engine: NGINX, upstreams: ['api.example.com'] }],
  ['proxy-invalid', 'is a name', { resolvers: ['dns.example.com'] }],
  ['proxy-invalid', 'image is set', { image: 'haproxy:3' }],
  ['proxy-invalid', 'executable is set', { executable: '/bin/haproxy', runMode: STATIC_POD }],
  ['proxy-invalid', 'nginxStreamModule is set', { nginxStreamModule: '/lib/stream.so' }],
  ['proxy-invalid', '"haproxy"', { executable: 'haproxy' }],
  ['proxy-invalid', '"envoy"', { engine: 'envoy' as any }],
  ['out-of-range', 'idleTimeout is 599', { idleTimeout: Duration.seconds(599) }],
  ['out-of-range', 'port is 0', { port: 0 }],
  ['token-not-allowed', 'list token', { upstreams: parameter('CommaDelimitedList').valueAsList }],
])('refuses with %s: %s', (code, fragment, props) => {
  expectRefusal(() => proxyWith(props), code, fragment);
});
