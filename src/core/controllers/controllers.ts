/** The four programs that turn a Service into a load balancer. */
export type ControllerId = 'auto-mode' | 'load-balancer-controller' | 'cloud-provider-nlb' | 'cloud-provider-classic';

export interface Controller {
  /** As a noun phrase for messages. */
  readonly title: string;
  readonly balancer: 'nlb' | 'classic';
  /** The `spec.loadBalancerClass` that it claims. The cloud provider claims only Services that have none. */
  readonly loadBalancerClass?: string;
  /** The default comes first. */
  readonly targetTypes: readonly ('instance' | 'ip')[];
  readonly protocols: readonly ('TCP' | 'UDP')[];
  /** Whether one Service may have both TCP and UDP ports. */
  readonly mixesProtocols: boolean;
  /** What it does when the scheme annotation of a live Service changes. */
  readonly onSchemeChange: 'ignores' | 'deletes-then-creates' | 'unconfirmed';
  /** The API version of its TargetGroupBinding and IngressClassParams. */
  readonly apiVersion?: string;
  /** The `spec.controller` of its IngressClasses. */
  readonly ingressController?: string;
}

export const CONTROLLERS: Readonly<Record<ControllerId, Controller>> = {
  'auto-mode': {
    title: 'EKS Auto Mode',
    balancer: 'nlb',
    loadBalancerClass: 'eks.amazonaws.com/nlb',
    targetTypes: ['ip', 'instance'],
    protocols: ['TCP', 'UDP'],
    mixesProtocols: true,
    onSchemeChange: 'unconfirmed',
    apiVersion: 'eks.amazonaws.com/v1',
    ingressController: 'eks.amazonaws.com/alb',
  },
  'load-balancer-controller': {
    title: 'the AWS Load Balancer Controller',
    balancer: 'nlb',
    loadBalancerClass: 'service.k8s.aws/nlb',
    targetTypes: ['instance', 'ip'],
    protocols: ['TCP', 'UDP'],
    mixesProtocols: true,
    onSchemeChange: 'deletes-then-creates',
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    ingressController: 'ingress.k8s.aws/alb',
  },
  'cloud-provider-nlb': {
    title: "the cloud provider's NLB controller",
    balancer: 'nlb',
    targetTypes: ['instance'],
    protocols: ['TCP', 'UDP'],
    mixesProtocols: false,
    onSchemeChange: 'ignores',
  },
  'cloud-provider-classic': {
    title: "the cloud provider's Classic controller",
    balancer: 'classic',
    targetTypes: ['instance'],
    protocols: ['TCP'],
    mixesProtocols: false,
    onSchemeChange: 'ignores',
  },
};

export const CONTROLLER_IDS = Object.keys(CONTROLLERS) as ControllerId[];

export function isCloudProvider(controller: ControllerId): boolean {
  return CONTROLLERS[controller].loadBalancerClass === undefined;
}

/** Auto Mode may change a target group only if it has this tag, with the cluster's name as the value. */
export const AUTO_MODE_CLUSTER_TAG = 'eks:eks-cluster-name';
