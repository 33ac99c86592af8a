/** Pods of a chart or an EKS add-on that the API server calls. */
export interface KnownWebhook {
  readonly port: number;
  /** The keys in its values that move it to another port. */
  readonly portKey?: readonly string[];
  /** The keys in its values that switch it off, if false. */
  readonly enabledKey?: readonly string[];
}

/** By the name of the Helm chart. */
export const CHART_WEBHOOKS: ReadonlyMap<string, KnownWebhook> = new Map([
  ['aws-load-balancer-controller', { port: 9443, portKey: ['webhookBindPort'] }],
  ['cert-manager', { port: 10250, portKey: ['webhook', 'securePort'] }],
  ['external-secrets', { port: 10250, portKey: ['webhook', 'port'], enabledKey: ['webhook', 'create'] }],
  ['gatekeeper', { port: 8443, portKey: ['controllerManager', 'port'] }],
  [
    'ingress-nginx',
    {
      port: 8443,
      portKey: ['controller', 'admissionWebhooks', 'port'],
      enabledKey: ['controller', 'admissionWebhooks', 'enabled'],
    },
  ],
  ['istiod', { port: 15017 }],
  ['keda', { port: 6443, portKey: ['service', 'portHttpsTarget'] }],
  ['kyverno', { port: 9443, portKey: ['admissionController', 'webhookServer', 'port'] }],
  ['metrics-server', { port: 10250, portKey: ['containerPort'] }],
  [
    'opentelemetry-operator',
    { port: 9443, portKey: ['manager', 'ports', 'webhookPort'], enabledKey: ['admissionWebhooks', 'create'] },
  ],
  ['prometheus-adapter', { port: 6443, portKey: ['listenPort'] }],
]);

/** By the name of the add-on. AWS moves these two off the kubelet's port. */
export const ADDON_WEBHOOKS: ReadonlyMap<string, KnownWebhook> = new Map([
  ['cert-manager', { port: 10260, portKey: ['webhook', 'securePort'] }],
  ['metrics-server', { port: 10251, portKey: ['containerPort'] }],
]);
