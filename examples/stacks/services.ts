import { KubectlV35Layer } from '@aws-cdk/lambda-layer-kubectl-v35';
import { Duration, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import {
  Access,
  Allowlist,
  ApiListener,
  ExposurePolicy,
  RestrictedEksCluster,
  SecureApiLoadBalancer,
  ServiceBackendProtocol,
  ServiceTarget,
} from 'cdk-kube-perimeter';
import { Construct } from 'constructs';

/** A cluster in which nothing turns public by accident: an internal Service, a bound one for a partner, and a policy for the rest. */
export class ServicesStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    const vpc = new ec2.Vpc(this, 'Vpc', { natGateways: 1 });
    const cluster = new RestrictedEksCluster(this, 'Cluster', {
      vpc,
      version: eks.KubernetesVersion.V1_35,
      kubectlLayer: new KubectlV35Layer(this, 'Kubectl'),
      albController: { version: eks.AlbControllerVersion.V3_2_2 },
      access: Access.vpcOnly(),
      administrators: [iam.Role.fromRoleName(this, 'Admin', 'PlatformAdmin')],
    });

    cluster.addService('Proxy', {
      name: 'proxy',
      selector: { app: 'proxy' },
      ports: [{ port: 80 }],
      access: Access.vpcOnly(),
      idleTimeout: Duration.minutes(10),
      hostnames: ['proxy.example.com'],
    });

    cluster.addManifest('Orders', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'orders' },
      spec: { selector: { app: 'orders' }, ports: [{ port: 443, targetPort: 8443 }] },
    });
    new SecureApiLoadBalancer(this, 'Orders', {
      vpc,
      access: Access.internetFrom(Allowlist.of('44.10.20.0/24')),
      targets: [
        new ServiceTarget(this, 'OrdersPods', {
          cluster,
          name: 'orders',
          port: 443,
          targetPort: 8443,
          backendProtocol: ServiceBackendProtocol.TLS,
        }),
      ],
      listeners: [ApiListener.passthrough({ port: 443 })],
    });

    cluster.addExposurePolicy(new ExposurePolicy());
  }
}
