// A file does not say which cloud it is for. A Service that speaks only to another one is taken to be for that one.
import { ObjectIndex } from './object-index';
import { batchOf } from './placement';
import { AddressSet, PRIVATE_SPACE } from '../../core/addresses';
import { groupBy, memoize } from '../collections';
import { fieldsIn, KubernetesObject, metadataKeyOf, Service, Text } from '../model/kubernetes';
import { cidrIn } from '../model/peer';

export interface ForeignSetting {
  readonly field: Text;
  readonly provider: string;
}

const SHARED_DOMAIN = String.raw`service\.(beta\.)?kubernetes\.io/`;

/** How the keys of each provider's annotations and labels start. A key that is not here leaves the Service to AWS. */
const PROVIDERS = Object.entries({
  'Google Cloud': String.raw`(networking\.gke\.io|(beta\.)?cloud\.google\.com)/`,
  Azure: `${SHARED_DOMAIN}(azure-|port_\\d)`,
  MetalLB: String.raw`metallb\.(universe\.tf|io)/`,
  'kube-vip': String.raw`kube-vip\.io/`,
  Cilium: String.raw`(lbipam\.cilium\.io/|io\.cilium/lb-ipam)`,
  Calico: String.raw`projectcalico\.org/loadBalancerIPs`,
  OpenELB: String.raw`(lb|eip\.openelb)\.kubesphere\.io/`,
  PureLB: String.raw`purelb\.io/`,
  K3s: String.raw`svccontroller\.k3s\.cattle\.io/`,
  DigitalOcean: `(${SHARED_DOMAIN}do-loadbalancer|kubernetes\\.digitalocean\\.com/)`,
  'Oracle Cloud': `(${SHARED_DOMAIN}oci-|oci(-network-load-balancer)?\\.oraclecloud\\.com/)`,
  'IBM Cloud': `${SHARED_DOMAIN}ibm-`,
  'Alibaba Cloud': `${SHARED_DOMAIN}(alibaba-cloud|alicloud)-`,
  'Tencent Cloud': `(${SHARED_DOMAIN}(qcloud|tke)-|service\\.cloud\\.tencent\\.com/)`,
  'Huawei Cloud': String.raw`kubernetes\.io/elb\.`,
  'Baidu Cloud': `${SHARED_DOMAIN}cce-`,
  'Yandex Cloud': String.raw`yandex\.cloud/`,
  OpenStack: `(${SHARED_DOMAIN}openstack-|loadbalancer\\.openstack\\.org/)`,
  OVHcloud: `(${SHARED_DOMAIN}ovh-|loadbalancer\\.ovhcloud\\.com/)`,
  Hetzner: String.raw`load-balancer\.hetzner\.cloud/`,
  Linode: `${SHARED_DOMAIN}linode-`,
  Scaleway: `${SHARED_DOMAIN}scw-`,
  Vultr: `${SHARED_DOMAIN}vultr-`,
  Exoscale: `${SHARED_DOMAIN}exoscale-`,
  Civo: String.raw`kubernetes\.civo\.com/`,
}).map(([provider, start]) => ({ provider, pattern: new RegExp(`^${start}`) }));

/** Loose, so that a misspelt or misplaced key still shows that the Service is meant for AWS too. */
const MENTIONS_AWS = /aws|alb\.ingress/i;

function pointsToAws({ delivery, annotations, labels, specFields }: KubernetesObject): boolean {
  const words = [...annotations.keys, ...labels.keys, specFields.get('loadBalancerClass').value ?? ''];
  return delivery !== undefined || words.some((word) => MENTIONS_AWS.test(word));
}

/** MetalLB's pools are usually in a folder of their own. One counts for all Services if nothing in the input points to AWS. */
const poolsIn = memoize((index: ObjectIndex) => {
  const pools = index.ofKind('IPAddressPool');
  const mayBeAws = pools.length === 0 || [...index.ofKind('Service'), ...index.ofKind('Ingress')].some(pointsToAws);
  return { byBatch: groupBy(pools, batchOf), forAll: mayBeAws ? undefined : pools[0] };
});

/** Undefined if anything of the Service points to AWS, as being applied by a template does. */
export function foreignSettingOf(service: Service, index: ObjectIndex): ForeignSetting | undefined {
  if (pointsToAws(service)) return undefined;
  for (const field of [service.annotations, service.labels].flatMap(fieldsIn)) {
    const found = PROVIDERS.find(({ pattern }) => pattern.test(metadataKeyOf(field)));
    if (found) return { field, provider: found.provider };
  }

  // No controller of AWS takes a fixed address there. A public one may be an Elastic IP, written in the wrong place.
  const address = cidrIn(service.loadBalancerIp.written);
  if (address && PRIVATE_SPACE.contains(AddressSet.of([address]))) {
    return { field: service.loadBalancerIp, provider: 'MetalLB or another cloud' };
  }
  const { byBatch, forAll } = poolsIn(index);
  const pool = byBatch.get(batchOf(service))?.[0] ?? forAll;
  return pool && { field: pool.specFields.get('addresses'), provider: 'MetalLB' };
}
