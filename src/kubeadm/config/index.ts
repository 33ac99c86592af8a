export { Authorizer, SubjectAccessReviewVersion, WebhookAuthorizerOptions, WebhookExemption, WebhookFailurePolicy } from './authorizer';
export { KubeadmConfig } from './kubeadm-config';
export { ControlPlaneComponentOptions, ExtraArgument, ExtraVolume, HostPathType, KubeadmConfigProps, LocalEtcdOptions } from './props';
