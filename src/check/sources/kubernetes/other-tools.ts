// Objects from which another tool makes a cluster, a load balancer or a security group, whatever their fields say.

const TOOLS: readonly { readonly tool: string; readonly group: RegExp; readonly kind: RegExp }[] = [
  { tool: 'eksctl', group: /^eksctl\.io$/, kind: /^ClusterConfig$/ },
  { tool: 'kops', group: /^kops(\.k8s\.io)?$/, kind: /^Cluster$/ },
  {
    tool: 'Cluster API',
    group: /\.cluster\.x-k8s\.io$/,
    kind: /^(AWSCluster|AWSManagedControlPlane|ROSAControlPlane|KubeadmControlPlane)(Template)?$/,
  },
  {
    tool: 'ACK',
    group: /^(eks|elbv2|ec2)\.services\.k8s\.aws$/,
    kind: /^(Cluster|LoadBalancer|Listener|Rule|SecurityGroup|NetworkACL)$/,
  },
  {
    tool: 'Crossplane',
    group: /^(eks|elb|elbv2|ec2|elasticloadbalancing)\.aws\.(m\.)?(upbound|crossplane)\.io$/,
    kind: /^(Cluster|ELB|LB|LoadBalancer|(LB)?Listener\w*|SecurityGroup\w*|NetworkACL\w*)$/,
  },
  // Its default profile has an ingress gateway.
  { tool: 'Istio', group: /^install\.istio\.io$/, kind: /^IstioOperator$/ },
];

/** The tool that makes an endpoint, or its rules, from any of these kinds in any of these groups. */
export function toolFor(groups: readonly string[], kinds: readonly string[]): string | undefined {
  const matches = ({ group, kind }: (typeof TOOLS)[number]) =>
    groups.some((each) => group.test(each)) && kinds.some((each) => kind.test(each));
  return TOOLS.find(matches)?.tool;
}
