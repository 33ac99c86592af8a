apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
controlPlaneEndpoint: 127.0.0.1:6443
networking: { podSubnet: 192.168.0.0/16 }
apiServer:
  certSANs: [api.example.com]
  extraArgs:
    - { name: authorization-config, value: /etc/kubernetes/authorization/config.yaml }
    - { name: enable-admission-plugins, value: AlwaysPullImages }
  extraVolumes:
    - {
        name: authorization,
        hostPath: /etc/kubernetes/authorization,
        mountPath: /etc/kubernetes/authorization,
        readOnly: true,
      }
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  kubeletExtraArgs: [{ name: cloud-provider, value: external }]
---
apiVersion: apiserver.config.k8s.io/v1
kind: AuthorizationConfiguration
authorizers:
  - { type: Node, name: node }
  - type: Webhook
    name: pam
    webhook:
      timeout: 3s
      subjectAccessReviewVersion: v1
      matchConditionSubjectAccessReviewVersion: v1
      failurePolicy: NoOpinion
      connectionInfo: { type: KubeConfigFile, kubeConfigFile: /etc/kubernetes/authorization/pam.yaml }
      matchConditions: [{ expression: has(request.resourceAttributes) }]
  - { type: RBAC, name: rbac }
