import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binding, ingress, ingressClass, LBC, object, OFFICE, PREFIX, service, verdict, VPC } from './manifests';
import { check } from '../../../src/check';
import { readPaths } from '../../../src/check/sources';
import { checked, findingsIn } from '../../support/check';

const named = (name, manifest, namespace?) => ({ ...manifest, metadata: { ...manifest.metadata, name, namespace } });
const ofClass = (name, annotations = {}) => ingress(annotations, { ingressClassName: name });
const balanced = (name) => named(name, service({ scheme: 'internal' }, { ...LBC, loadBalancerSourceRanges: [VPC] }));
const plain = (spec, annotations = {}) => service(annotations, { type: 'ClusterIP', ...spec });
const daemon = (spec) => object('apps/v1', 'DaemonSet', 'agent', { template: { spec } });

describe('what is not judged is named', () => {
  const WARNING = ['warning'];
  test.each<[string, object, string[]]>([
    ['an unknown class', ofClass('cloudflare-tunnel'), WARNING],
    ["an unknown class with nginx's annotations", ofClass('ngrok', { 'nginx.org/x': 'y' }), WARNING],
    ['an unknown class beside a judged proxy', [ofClass('tailscale'), balanced('ingress-nginx')], WARNING],
    ['an unknown class in the annotation', ofClass(undefined, { 'kubernetes.io/ingress.class': 'ngrok' }), WARNING],
    [
      'a class that sounds known, of another controller',
      [ofClass('nginx'), named('nginx', ingressClass(undefined, 'example.com/tunnel')[0])],
      WARNING,
    ],
    ['a proxy without its Service', ofClass('nginx'), ['Ingress of the class "nginx"']],
    ['a proxy with its Service', [ofClass('nginx'), balanced('ingress-nginx-controller')], []],
    ["a proxy with another's Service", [ofClass('traefik'), balanced('nginx')], ['Ingress of the class "traefik"']],
    ['a second instance', [ofClass('nginx-open'), balanced('ingress-nginx')], ['Ingress of the class "nginx-open"']],
    [
      'a proxy that its IngressClass names',
      [ofClass('blue'), named('blue', ingressClass(undefined, 'k8s.io/ingress-nginx')[0])],
      ['Ingress of the class "blue"'],
    ],
    ['a proxy that annotations name', ofClass('internal', { 'nginx.org/x': 'y' }), ['Ingress of the class "internal"']],
    ['only the second Service', [ofClass('nginx'), balanced('nginx-internal')], ['Ingress of the class "nginx"']],
    ['no class', ofClass(undefined), ['Ingress without a class']],
    ["AWS's class", ingress(), []],
    ['externalIPs', plain({ externalIPs: ['10.0.3.4'] }), WARNING],
    ['an annotation that exposes', plain({}, { 'tailscale.com/expose': 'true' }), WARNING],
    ['an unknown annotation', plain({}, { 'example.com/edge': 'a' }), ['Service annotated for "example.com"']],
    ['a harmless annotation', plain({}, { 'prometheus.io/scrape': 'true' }), []],
    ['a node port', plain({ type: 'NodePort' }), ['NodePort Service']],
    ['the host network', daemon({ hostNetwork: true }), ['DaemonSet with hostNetwork']],
    ['a host port', daemon({ containers: [{ ports: [{ hostPort: 80 }] }] }), ['DaemonSet with a hostPort']],
    ['neither', daemon({ hostNetwork: false, containers: [{ ports: [{ containerPort: 80 }] }] }), []],
  ])('%s', (_, input, expected) => {
    const { unread, unfamiliar } = checked(input).coverage();
    expect([...unread.map(() => 'warning'), ...unfamiliar.map(({ kind }) => kind)]).toEqual(expected);
  });

  test('many Ingresses of one proxy give one entry and no finding', () => {
    const { findings, coverage } = checked(['a', 'b', 'c'].map((name) => named(name, ofClass('nginx'))));
    expect(findings).toEqual([]);
    expect(coverage().unfamiliar.map(({ parts }) => parts.length)).toEqual([3]);
  });
});

describe('api-server-published', () => {
  const to = (name, namespace?) => named('door', ingress({}, { ingressClassName: 'nginx' }, name), namespace);
  const alias = (name, externalName) =>
    named(name, object('v1', 'Service', name, { type: 'ExternalName', externalName }), 'ops');
  const route = (kind, spec, namespace = 'ops') =>
    named('door', object('example.com/v1', kind, 'door', spec), namespace);
  const backendRefs = (backend) => route('HTTPRoute', { rules: [{ backendRefs: [backend] }] });
  const bare = service({}, { selector: undefined });
  const endpoints = (ip, port) => ({
    ...object('v1', 'Endpoints', 'web', undefined),
    subsets: [{ addresses: [{ ip }], ports: [{ port }] }],
  });
  const slice = {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { name: 'web-1', labels: { 'kubernetes.io/service-name': 'web' } },
    endpoints: [{ addresses: ['172.20.0.1'] }],
  };
  const mesh = (gateways) =>
    route('VirtualService', { gateways, tls: [{ route: [{ destination: { host: 'kubernetes.default.svc' } }] }] });
  const action = JSON.stringify({ type: 'forward', forwardConfig: { targetGroups: [{ serviceName: 'kubernetes' }] } });
  const apiPods = { selector: { component: 'kube-apiserver' } };

  test.each<[string, object, number]>([
    ['an Ingress', to('kubernetes'), 1],
    ['an action', ingress({ 'actions.api': action }), 1],
    ['an ExternalName', [to('api', 'ops'), alias('api', 'kubernetes.default.svc.cluster.local.')], 1],
    ['two of them', [to('a', 'ops'), alias('a', 'b.ops.svc'), alias('b', 'kubernetes.default')], 1],
    ["EKS's endpoint", [to('a', 'ops'), alias('a', `${'AB'.repeat(16)}.gr7.eu-west-1.eks.amazonaws.com`)], 1],
    ['an HTTPRoute', backendRefs({ name: 'kubernetes', namespace: 'default' }), 1],
    ["Traefik's route", route('IngressRouteTCP', { routes: [{ services: [{ name: 'kubernetes' }] }] }, 'default'), 1],
    ["Emissary's mapping", route('Mapping', { service: 'https://kubernetes.default:443' }), 1],
    ["Istio's gateway", mesh(['edge']), 1],
    ['a binding', binding({ serviceRef: { name: 'kubernetes', port: 443 } }), 1],
    [
      'a TCP port of nginx',
      { ...object('v1', 'ConfigMap', 'tcp', undefined), data: { 6443: 'default/kubernetes:443' } },
      1,
    ],
    ['a selector', service({}, apiPods), 1],
    ['a node port', service({}, { ...apiPods, type: 'NodePort' }), 1],
    ['endpoints', [bare, endpoints('10.0.1.5', 6443)], 1],
    ['a slice', [bare, slice], 1],

    ['not a namesake in another namespace', to('kubernetes', 'ops'), 0],
    ['not the dashboard', to('kubernetes-dashboard'), 0],
    ['not an alias that nothing publishes', alias('api', 'kubernetes.default.svc'), 0],
    ['not a ring of aliases', [to('a', 'ops'), alias('a', 'b.ops'), alias('b', 'a.ops')], 0],
    ['not a Service for metrics', plain(apiPods), 0],
    ["not a database's endpoints", [bare, endpoints('10.0.1.5', 5432)], 0],
    ['not a rule inside the mesh', mesh(undefined), 0],
    ['not a client', route('Application', { destination: { server: 'https://kubernetes.default.svc' } }), 0],
    ['not a Gateway of that name', route('HTTPRoute', { parentRefs: [{ name: 'kubernetes' }] }, 'default'), 0],
  ])('%s', (_, input, count) => {
    expect(findingsIn(input, 'api-server-published')).toHaveLength(count);
  });

  test('a walk reads the files that hold only endpoints or a workload', () => {
    const folder = mkdtempSync(join(tmpdir(), 'ways-in-'));
    try {
      for (const [name, manifest] of Object.entries({ bare, slice, agent: daemon({ hostNetwork: true }) })) {
        writeFileSync(join(folder, `${name}.json`), JSON.stringify(manifest));
      }
      const { findings, coverage } = check(readPaths([folder]));
      expect(findings.map(({ rule }) => rule)).toContain('api-server-published');
      expect(coverage().unfamiliar.map(({ kind }) => kind)).toEqual(['DaemonSet with hostNetwork']);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});

describe("one port's target group attributes", () => {
  const internal = { ...LBC, loadBalancerSourceRanges: [VPC] };
  const forPort = (port) => ({ [`target-group-attributes.${port}`]: 'deregistration_delay.timeout_seconds=5' });

  test.each([
    ['are read', service({ scheme: 'internal', ...forPort(443) }, internal), []],
    ['need that port', service({ scheme: 'internal', ...forPort(80) }, internal), ['warning annotation-ignored']],
    ['need a number', service({ scheme: 'internal', ...forPort('PORT') }, internal), ['warning setting-misspelt']],
    [
      'mean nothing to the cloud provider',
      service({ type: 'nlb', internal: 'true', ...forPort(443) }, { loadBalancerSourceRanges: [VPC] }),
      ['warning annotation-ignored'],
    ],
  ])('%s', (_, input, expected) => {
    expect(verdict(input).aboveNote).toEqual(expected);
  });

  test('can hide the clients from the nodes that filter them', () => {
    const annotations = { scheme: 'internet-facing', 'nlb-target-type': 'instance', 'disable-nlb-sg': 'true' };
    const exposureWith = (more) =>
      verdict(service({ ...annotations, ...more }, { ...LBC, loadBalancerSourceRanges: [OFFICE] })).exposure;
    const hidden = 'preserve_client_ip.enabled=false';
    const forAll = exposureWith({ 'target-group-attributes': hidden });
    expect(exposureWith({ [`${PREFIX}target-group-attributes.443`]: hidden })).toBe(forAll);
    expect(exposureWith({})).not.toBe(forAll);
  });
});

test.each([
  ['0.0.0.0/0', ['warning proxy-protocol-mismatch']],
  ['192.168.1.0/24, 192.168.2.7', []],
])("HAProxy's proxy-protocol: %s", (senders, expected) => {
  const map = { ...object('v1', 'ConfigMap', 'web', undefined), data: { 'proxy-protocol': senders } };
  expect(verdict([balanced('web'), map]).aboveNote).toEqual(expected);
});
