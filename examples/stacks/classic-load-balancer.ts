import { Annotations, Duration, Stack, StackProps } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { InstanceTarget } from 'aws-cdk-lib/aws-elasticloadbalancing';
import { Access, Allowlist, ApiListener, ClassicApiLoadBalancer, Perimeter } from 'cdk-kube-perimeter';
import { Construct } from 'constructs';

/** A private Classic Load Balancer for the VPC and a corporate network. Its TLS listener accepts nothing before TLS 1.2. */
export class ClassicLoadBalancerStack extends Stack {
  constructor(scope: Construct, id: string, props?: StackProps) {
    super(scope, id, props);

    const vpc = new ec2.Vpc(this, 'Vpc', { maxAzs: 2 });
    const certificate = new acm.Certificate(this, 'Certificate', {
      domainName: 'api.corp.example.com',
      validation: acm.CertificateValidation.fromDns(),
    });
    const controlPlane = new ec2.Instance(this, 'ControlPlane', {
      vpc,
      instanceType: new ec2.InstanceType('m7i.large'),
      machineImage: ec2.MachineImage.latestAmazonLinux2023(),
      httpTokens: ec2.HttpTokens.REQUIRED,
    });

    const api = new ClassicApiLoadBalancer(this, 'Api', {
      vpc,
      access: Access.privateFromRanges(Allowlist.of(vpc.vpcCidrBlock, '172.20.0.0/16')),
      targets: [new InstanceTarget(controlPlane)],
      listeners: [ApiListener.passthrough(), ApiListener.tls({ port: 8443, certificate })],
      idleTimeout: Duration.hours(1),
    });
    Perimeter.acknowledge(api, {
      rule: 'weak-ciphers',
      reason: 'Every Classic policy has them, and this is the strictest.',
    });

    // The TLS listener connects only if the API server takes a cipher that Kubernetes leaves off by default.
    const reason = "The API server's --tls-cipher-suites has TLS_RSA_WITH_AES_256_GCM_SHA384.";
    Annotations.of(api).acknowledgeWarning('cdk-kube-perimeter:tls-listener-cannot-connect', reason);
    Perimeter.acknowledge(api, { rule: 'no-shared-cipher', reason });
  }
}
