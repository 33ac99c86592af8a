import { changed, from, group, NLB, OFFICE, ref } from './aws/templates';
import { ingress, ingressClass, LBC, service } from './kubernetes/manifests';
import { findingIdentity } from '../../src/check/findings';
import { hopsOn } from '../../src/check/reach/path';
import { checked } from '../support/check';

const balancerOf = (input: object) => checked(input).endpoints[0].balancer!;

describe('a value', () => {
  test.each([
    ['written in a template', changed(NLB, { 'Lb.Scheme': 'internal' }), 'Lb', 'Scheme', false],
    ['left to a default', changed(NLB, { 'Lb.Scheme': undefined }), 'Lb', 'Scheme', true],
    [
      'in an annotation',
      service({ scheme: 'internal' }, LBC),
      'Service/web',
      'service.beta.kubernetes.io/aws-load-balancer-scheme',
      false,
    ],
    [
      'in the parameters of a class',
      [ingress(), ...ingressClass({ scheme: 'internal' })],
      'IngressClassParams/shared',
      'spec.scheme',
      false,
    ],
  ])('%s has its origin', (_, input, id, property, isDefault) => {
    expect(balancerOf(input).internetFacing.origin).toMatchObject({ subject: { id }, property, isDefault });
  });

  test.each([
    [changed(NLB, { 'Lb.Scheme': ref('Open') }), { kind: 'parameter', name: 'Open' }],
    [changed(NLB, { 'Lb.Scheme': { 'Fn::ImportValue': 'scheme' } }), { kind: 'import', name: 'scheme' }],
    [service({ scheme: '${SCHEME}' }, LBC), { kind: 'placeholder', text: '${SCHEME}' }],
    [service({}, LBC), { kind: 'default-scheme', controller: 'load-balancer-controller' }],
  ])('that is unknown has a typed cause (%#)', (input, unknown) => {
    expect(balancerOf(input).internetFacing.unknown).toMatchObject(unknown);
  });
});

test.each([
  ["a template's", NLB],
  ["a Service's", service({ scheme: 'internet-facing' }, { ...LBC, loadBalancerSourceRanges: [OFFICE] })],
  ["an Ingress's", ingress({ scheme: 'internet-facing', 'inbound-cidrs': OFFICE })],
])('the path to %s load balancer passes its scheme and a security group', (_, input) => {
  const hops = hopsOn(checked(input).endpoints[0].paths.fromInternet);
  const passing = (kind: string) => hops.find((hop) => hop.kind === kind)!.passes.sure.toStrings();
  expect(passing('scheme')).toEqual(['0.0.0.0/0', '::/0']);
  expect(passing('security-group')).toEqual([OFFICE]);
});

describe('a finding', () => {
  const only = (rule: string, input: object) => checked(input).findings.filter((finding) => finding.rule === rule);

  test('keeps its identity when its message changes', () => {
    const [before, after] = [['0.0.0.0/0'], ['0.0.0.0/1', '128.0.0.0/1']].flatMap((ranges) =>
      only('open-to-internet', service({}, { loadBalancerSourceRanges: ranges })),
    );
    expect(after.message).not.toBe(before.message);
    expect(findingIdentity(after)).toBe(findingIdentity(before));
  });

  test('has another identity for another port or another wrong value', () => {
    const ports = only('open-to-internet', service({}, { ports: [{ port: 80 }, { port: 443 }] }));
    const values = only(
      'malformed-range',
      changed(NLB, { LbGroup: group(from('44.10.20/24', 6443), from('44.10/16', 6443)) }),
    );
    expect([ports, values].map((findings) => new Set(findings.map(findingIdentity)).size)).toEqual([2, 2]);
  });
});
