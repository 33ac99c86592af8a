/** What the kubelet's probes of the API server ask for, without credentials. */
export const PROBE_PATHS: readonly string[] = ['/livez', '/readyz'];

/** The probe paths, and the one that many load balancers' health checks ask for. */
export const HEALTH_PATHS: readonly string[] = [...PROBE_PATHS, '/healthz'];

/** What `kubeadm join` reads, without credentials, to discover the cluster with a token. */
export const CLUSTER_INFO = { namespace: 'kube-public', resource: 'configmaps', name: 'cluster-info' } as const;
export const CLUSTER_INFO_PATH = `/api/v1/namespaces/${CLUSTER_INFO.namespace}/${CLUSTER_INFO.resource}/${CLUSTER_INFO.name}`;

export const ANONYMOUS_USER = 'system:anonymous';
