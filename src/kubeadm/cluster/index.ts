export { KubeadmCluster } from './kubeadm-cluster';
export { FlannelOptions, PodNetwork, PodNetworkManifestOptions, PodNetworkOptions } from './pod-network';
export { KubeadmClusterProps, KubeadmControlPlaneOptions, KubeadmLoadBalancerOptions, KubeadmMachineOptions, KubeadmWorkerOptions } from './props';
