// Generated Kubernetes manifests.
const { address, times } = require('./common');

const loadBalancerService = (index) => `apiVersion: v1
kind: Service
metadata:
  name: web-${index}
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  loadBalancerClass: eks.amazonaws.com/nlb
  loadBalancerSourceRanges: [${address(index)}]
  ports:
    - port: 443
`;

const clusterIpService = (name) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app.kubernetes.io/name: ${name}
  ports:
    - name: http
      port: 80
      targetPort: 8080
`;

const deployment = (name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels:
    app.kubernetes.io/name: ${name}
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: ${name}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ${name}
    spec:
      serviceAccountName: ${name}
      containers:
        - name: app
          image: registry.example.com/${name}:1.4.2
          ports:
            - containerPort: 8080
          envFrom:
            - configMapRef:
                name: ${name}
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8080
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
`;

const configMap = (name) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
  LOG_LEVEL: info
  application.properties: |
${times(20, (index) => `    feature.flag${index}.enabled=true\n`).join('')}`;

const schemaProperty = (index) => `                setting${index}:
                  description: One of the settings that the operator passes on to the workload that it manages.
                  type: string
`;

const customResourceDefinition = (name) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.${name}.example.com
spec:
  group: ${name}.example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
${times(80, schemaProperty).join('')}`;

/** What a chart might render: workloads, of which every third has a load balancer. */
function manifestFile(workloads) {
  const objectsOf = (index) => {
    const name = `web-${index}`;
    return [deployment(name), configMap(name), index % 3 === 0 ? loadBalancerService(index) : clusterIpService(name)];
  };
  return times(workloads, objectsOf).flat().join('---\n');
}

module.exports = {
  clusterIpService,
  configMap,
  customResourceDefinition,
  deployment,
  loadBalancerService,
  manifestFile,
};
