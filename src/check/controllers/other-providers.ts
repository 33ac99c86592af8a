// A file does not say which cloud it is for. A Service that speaks only to another one is taken to be for that one.
import { fieldsIn, metadataKeyOf, Service, Text } from '../model/kubernetes';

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

/** Undefined if anything points to AWS, as being applied by a template does. */
export function foreignSettingOf({ delivery, annotations, labels }: Service): ForeignSetting | undefined {
  const fields = [annotations, labels].flatMap(fieldsIn);
  if (delivery || fields.some((field) => MENTIONS_AWS.test(metadataKeyOf(field)))) return undefined;
  for (const field of fields) {
    const found = PROVIDERS.find(({ pattern }) => pattern.test(metadataKeyOf(field)));
    if (found) return { field, provider: found.provider };
  }
  return undefined;
}
