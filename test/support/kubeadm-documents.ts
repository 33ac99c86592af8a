/** kubeadm documents that KubeadmConfig did not write, for the checker and for the real programs that it must agree with. */

export const AUTHORIZATION_PATH = '/etc/kubernetes/pki/authorization.yaml';
export const WEBHOOK_PATH = '/etc/kubernetes/pki/webhook.conf';

/** A ClusterConfiguration whose API server has these `name=value` arguments. */
export function clusterDocument(args: string[] = [], fields: any = {}) {
  const extraArgs = args.map((pair) => ({ name: pair.split('=')[0], value: pair.slice(pair.indexOf('=') + 1) }));
  return {
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'ClusterConfiguration',
    kubernetesVersion: 'v1.34.3',
    ...fields,
    apiServer: { extraArgs, ...fields.apiServer },
  };
}

/** An AuthorizationConfiguration. A text stands for an authorizer of that type. */
export function authorizationDocument(...authorizers: (string | object)[]) {
  return {
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'AuthorizationConfiguration',
    authorizers: authorizers.map((type) => (typeof type === 'string' ? { type, name: type.toLowerCase() } : type)),
  };
}

/** A webhook that fails closed. */
export function webhookEntry(conditions: string[] = [], fields: object = {}) {
  const webhook = {
    timeout: '3s',
    subjectAccessReviewVersion: 'v1',
    failurePolicy: 'Deny',
    connectionInfo: { type: 'KubeConfigFile', kubeConfigFile: WEBHOOK_PATH },
    matchConditionSubjectAccessReviewVersion: 'v1',
    matchConditions: conditions.map((expression) => ({ expression })),
    ...fields,
  };
  return { type: 'Webhook', name: 'pam', webhook };
}

/** A cluster and the file that holds its chain. */
export function clusterWithChain(...authorizers: (string | object)[]) {
  return [clusterDocument([`authorization-config=${AUTHORIZATION_PATH}`]), authorizationDocument(...authorizers)];
}
