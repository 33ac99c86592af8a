import { gateway, ingress, ingressClass, LBC, object, OFFICE, service, VPC } from './manifests';
import { check } from '../../../src/check';
import { readPaths } from '../../../src/check/sources';
import { scratchFolder } from '../../support/scratch';
import { diffPaths } from '../diff/fixture';

const folderOf = (files: Record<string, unknown>) =>
  scratchFolder(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, JSON.stringify(content)])));
const resultOf = (files: Record<string, unknown>) => check(readPaths([folderOf(files)]));
const aboveNote = (files: Record<string, unknown>) =>
  resultOf(files)
    .findings.filter(({ severity }) => severity !== 'note')
    .map(({ rule }) => rule);

describe("settings in another folder may be another environment's", () => {
  const PUBLIC = { scheme: 'internet-facing' };
  const INTERNAL = { scheme: 'internal' };
  const [ownGateway, ...gatewayClass] = gateway(undefined, INTERNAL);

  test.each([
    ['prod/class.json', ingressClass(INTERNAL), ingress(PUBLIC), 'private'],
    ['class.json', ingressClass(INTERNAL), ingress(PUBLIC), 'private'],
    ['dev/class.json', ingressClass(INTERNAL), ingress(PUBLIC), 'internet'],
    ['dev/class.json', ingressClass(INTERNAL), ingress(INTERNAL), 'private'],
    ['dev/class.json', ingressClass(PUBLIC), ingress(), 'internet'],
    ['prod/class.json', ingressClass({ inboundCIDRs: [OFFICE] }), ingress(PUBLIC), 'allowlist'],
    ['dev/class.json', ingressClass({ inboundCIDRs: [OFFICE] }), ingress(PUBLIC), 'internet'],
    ['prod/class.json', gatewayClass, ownGateway, 'private'],
    ['dev/class.json', gatewayClass, ownGateway, 'unknown'],
  ])('%s, case %#', (file, settings, user, exposure) => {
    expect(resultOf({ [file]: settings, 'prod/web.json': user }).endpoints[0].exposure).toBe(exposure);
  });
});

describe('a kustomization', () => {
  const base = {
    'base/web.json': service({ scheme: 'internal' }, { ...LBC, loadBalancerSourceRanges: [VPC] }),
    'base/kustomization.yaml': { resources: ['web.json'] },
  };
  const overlay = (patch: object) => ({
    ...base,
    'prod/kustomization.yaml': { patches: [{ path: 'patch.json' }] },
    'prod/patch.json': patch,
  });
  const ranges = (range: string) => overlay(object('v1', 'Service', 'web', { loadBalancerSourceRanges: [range] }));

  test('is reported as not read where it changes an endpoint, and its patches are not judged as objects', () => {
    const inline = { patches: [{ target: { kind: 'Service' }, patch: '- op: remove\n  path: /spec/type' }] };
    expect([ranges(OFFICE), { ...base, 'prod/kustomization.yaml': inline }].map(aboveNote)).toEqual([
      ['not-read'],
      ['not-read'],
    ]);
    expect([base, overlay(object('apps/v1', 'Deployment', 'web', { replicas: 3 }))].map(aboveNote)).toEqual([[], []]);
  });

  test('is reported where it changes the settings of a class', () => {
    const parameters = overlay(
      object('elbv2.k8s.aws/v1beta1', 'IngressClassParams', 'shared', { ipAddressType: 'dualstack' }),
    );
    const byName = { patches: [{ target: { name: 'shared' }, patch: '- op: remove\n  path: /spec/inboundCIDRs' }] };
    expect([parameters, { ...base, 'prod/kustomization.yaml': byName }].map(aboveNote)).toEqual([
      ['not-read'],
      ['not-read'],
    ]);
    expect(aboveNote(overlay(object('v1', 'ServiceAccount', 'web', {})))).toEqual([]);
  });

  test('needs a review when such a patch changes', async () => {
    const kinds = async (range: string) => (await diffPaths(folderOf(ranges(OFFICE)), folderOf(ranges(range)))).kinds;
    expect([await kinds(OFFICE), await kinds('0.0.0.0/0')]).toEqual([[], ['unknown', 'setting']]);
  });
});

test.each([
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', { values: { service: { type: 'LoadBalancer' } } }, ['not-read']],
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', { chart: { spec: { chart: 'ingress-nginx' } } }, ['not-read']],
  [
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    { chart: { spec: { chart: 'kong' } }, values: { proxy: { type: 'ClusterIP' } } },
    [],
  ],
  [
    'argoproj.io/v1alpha1',
    'Application',
    { source: { chart: 'grafana', helm: { values: 'service:\n  type: LoadBalancer\n' } } },
    ['not-read'],
  ],
  ['argoproj.io/v1alpha1', 'Application', { source: { chart: 'grafana' } }, []],
  ['gateway.networking.k8s.io/v1', 'ListenerSet', { listeners: [{ port: 22 }] }, ['not-read']],
])('%s %s with %j', (apiVersion, kind, spec, findings) => {
  expect(aboveNote({ 'a.json': object(apiVersion, kind, 'a', spec) })).toEqual(findings);
});

describe('files that hold no endpoint are read for what they say of one', () => {
  const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
  const pool = object('metallb.io/v1beta1', 'IPAddressPool', 'lab', {});

  test('aws-auth', () => {
    expect(aboveNote({ 'auth.json': configMap('aws-auth', { mapUsers: '- userarn: kim' }) })).toEqual([
      'aws-auth-cannot-match',
    ]);
  });

  test.each([
    ['a', ['proxy-protocol-mismatch']],
    ['b', []],
  ])("a proxy's ConfigMap in folder %s", (folder, rules) => {
    const files = {
      'a/service.json': service({ scheme: 'internal' }, { ...LBC, loadBalancerSourceRanges: [VPC] }),
      [`${folder}/settings.json`]: configMap('web', { 'use-proxy-protocol': 'true' }),
    };
    expect(aboveNote(files)).toEqual(rules);
  });

  test("MetalLB's pool in another folder counts only if nothing points to AWS", () => {
    const files = { 'apps/service.json': service(), 'infra/pool.json': pool };
    expect(aboveNote(files)).toEqual([]);
    expect(aboveNote({ ...files, 'eks/service.json': service({ internal: 'true' }) })).toEqual(['open-to-internet']);
  });
});
