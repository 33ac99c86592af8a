export const ERRORS = {
  'kubernetes-version':
    'The Kubernetes version is not a full release number, is older than 1.30, or is a pre-release in a `KubeadmCluster`.',
  'kubeadm-invalid-value': 'A name, path, subnet or setting is one that kubeadm or the API server cannot use.',
  'kubeadm-needs-newer-version': 'A setting does not exist in the chosen Kubernetes version.',
  'kubeadm-secret-in-config': 'A private key or password would be written into the configuration.',
  'authorizer-chain-rejected': 'The API server would refuse to start with this chain of authorizers.',
  'webhook-invalid': 'A webhook has a URL, credentials or exemptions that cannot work.',
  'argument-invalid': 'An extra argument is malformed, or stops its component from starting.',
  'argument-owned': 'An extra argument sets what a typed prop owns.',
  'argument-repeated':
    'An extra argument is repeated on a Kubernetes version whose kubeadm keeps one value for each name.',
  'argument-drops-default': 'An extra argument would silently remove a kubeadm default that protects the cluster.',
  'file-not-mounted': 'A file that an argument names cannot be mounted where its component looks for it.',
  'proxy-invalid': 'The node-local proxy has upstreams, ports or settings that cannot work.',
};

export const WARNINGS = {
  'authorizer-chain-differs': 'The chain of authorizers is not Node, RBAC.',
  'authorizer-missing': 'The chain of authorizers lacks Node or RBAC.',
  'webhook-fails-open': 'While a webhook is down, the authorizers after it decide alone.',
  'webhook-blocks-probes': 'While a webhook is down, the API server fails its own probes.',
  'webhook-condition-unguarded': 'A match condition fails on requests that lack the attributes that it reads.',
  'webhook-in-cluster': 'A webhook is named by a Service name, which the API server is unlikely to resolve.',
  'argument-replaces-default':
    'An extra argument replaces a list that kubeadm fills, and leaves out one of its entries.',
  'argument-reordered': 'An extra argument is repeated, and kubeadm may change the order of its values.',
  'anonymous-access-unlimited': 'The Kubernetes version cannot limit anonymous requests to certain paths.',
};
