/**
 * What the controllers' sources and Auto Mode's guide say, written independently of the table in src/,
 * so that each checks the other.
 */

export const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
export const LBC_CLASS = 'service.k8s.aws/nlb';
export const AUTO_CLASS = 'eks.amazonaws.com/nlb';

export function aws(annotations: Record<string, string>) {
  return Object.fromEntries(Object.entries(annotations).map(([name, value]) => [AWS + name, value]));
}

export const OWNERSHIP_ROWS: [
  type: string,
  loadBalancerClass: string | undefined,
  annotations: Record<string, string>,
  owner: string,
][] = [
  ['LoadBalancer', LBC_CLASS, {}, 'load-balancer-controller'],
  ['LoadBalancer', LBC_CLASS, { type: 'nlb' }, 'load-balancer-controller'],
  ['LoadBalancer', AUTO_CLASS, {}, 'auto-mode'],
  ['LoadBalancer', AUTO_CLASS, { type: 'external' }, 'auto-mode'],
  ['LoadBalancer', 'example.com/metal', { type: 'nlb' }, 'other'],
  ['LoadBalancer', undefined, { type: 'nlb-ip' }, 'load-balancer-controller'],
  ['LoadBalancer', undefined, { type: 'external', 'nlb-target-type': 'ip' }, 'load-balancer-controller'],
  ['LoadBalancer', undefined, { type: 'external', 'nlb-target-type': 'instance' }, 'load-balancer-controller'],
  ['LoadBalancer', undefined, { type: 'external' }, 'nobody'],
  ['LoadBalancer', undefined, { type: 'nlb' }, 'cloud-provider-nlb'],
  ['LoadBalancer', undefined, { type: 'NLB' }, 'cloud-provider-classic'],
  ['LoadBalancer', undefined, {}, 'cloud-provider-classic'],
  ['NodePort', undefined, { type: 'external', 'nlb-target-type': 'instance' }, 'load-balancer-controller'],
  ['ClusterIP', undefined, { type: 'external', 'nlb-target-type': 'ip' }, 'load-balancer-controller'],
  ['ClusterIP', undefined, { type: 'nlb-ip' }, 'load-balancer-controller'],
  ['NodePort', undefined, { type: 'nlb' }, 'none'],
  ['ClusterIP', undefined, {}, 'none'],
];

const INTERNAL = 'internal';
const PUBLIC = 'internet-facing';

export const SCHEME_ROWS: [
  annotations: Record<string, string>,
  cloudProvider: string,
  lbc: string,
  autoMode: string,
][] = [
  [{}, PUBLIC, INTERNAL, INTERNAL],
  [{ internal: 'true' }, INTERNAL, INTERNAL, INTERNAL],
  [{ internal: '0.0.0.0/0' }, INTERNAL, 'rejected', INTERNAL],
  [{ internal: 'false' }, PUBLIC, PUBLIC, INTERNAL],
  ...['False', 'FALSE', '0', 'f', 'F'].map((internal): (typeof SCHEME_ROWS)[number] => [
    { internal },
    INTERNAL,
    PUBLIC,
    INTERNAL,
  ]),
  [{ internal: '' }, PUBLIC, 'rejected', INTERNAL],
  [{ scheme: INTERNAL }, PUBLIC, INTERNAL, INTERNAL],
  [{ scheme: PUBLIC }, PUBLIC, PUBLIC, PUBLIC],
  [{ scheme: 'Internal' }, PUBLIC, 'rejected', 'unknown'],
  [{ scheme: INTERNAL, internal: 'true' }, INTERNAL, INTERNAL, INTERNAL],
  [{ scheme: INTERNAL, internal: 'false' }, PUBLIC, INTERNAL, INTERNAL],
  [{ scheme: PUBLIC, internal: 'true' }, INTERNAL, PUBLIC, PUBLIC],
];
