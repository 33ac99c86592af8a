export * from './access';
export * from './load-balancer';
export * from './eks';
export * from './service';
export * from './kubeadm';
export * from './validation';
