apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    acknowledged.cdk-kube-perimeter/weak-tls: ''
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
    service.beta.kubernetes.io/aws-load-balancer-ssl-cert: arn:aws:acm:eu-west-1:123456789012:certificate/web
    service.beta.kubernetes.io/aws-load-balancer-ssl-ports: '443'
    service.beta.kubernetes.io/aws-load-balancer-attributes: load_balancing.cross_zone.enabled=true
spec:
  type: LoadBalancer
  loadBalancerClass: service.k8s.aws/nlb
  loadBalancerSourceRanges: [44.10.20.0/24]
  selector: { app: web }
  ports:
    - { name: https, port: 443, targetPort: 8080, protocol: TCP }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: alb }
spec:
  controller: ingress.k8s.aws/alb
  parameters: { apiGroup: elbv2.k8s.aws, kind: IngressClassParams, name: alb }
---
apiVersion: elbv2.k8s.aws/v1beta1
kind: IngressClassParams
metadata: { name: alb }
spec: { scheme: internet-facing, inboundCIDRs: [44.10.20.0/24] }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: site
  annotations:
    alb.ingress.kubernetes.io/listen-ports: '[{"HTTP": 80}, {"HTTPS": 443}]'
    alb.ingress.kubernetes.io/group.name: shop
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 443 } } } }
---
apiVersion: v1
kind: List
items:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: GatewayClass
    metadata: { name: alb }
    spec: { controllerName: gateway.k8s.aws/alb }
  - apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: { name: edge }
    spec:
      gatewayClassName: alb
      infrastructure:
        parametersRef: { group: gateway.k8s.aws, kind: LoadBalancerConfiguration, name: edge }
      listeners: [{ name: http, protocol: HTTP, port: 80 }]
  - apiVersion: gateway.k8s.aws/v1beta1
    kind: LoadBalancerConfiguration
    metadata: { name: edge }
    spec: { scheme: internet-facing, sourceRanges: [44.10.20.0/24] }
