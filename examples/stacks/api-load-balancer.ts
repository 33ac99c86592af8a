import { Duration, Stack, StackProps } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as route53 from 'aws-cdk-lib/aws-route53';
import { Access, Allowlist, ApiListener, SecureApiLoadBalancer, TlsPolicy } from 'cdk-kube-perimeter';
import { Construct } from 'constructs';

/** API servers on the internet for one office: client certificates on 6443, and tokens behind a public certificate on 443. */
export class ApiLoadBalancerStack extends Stack {
  constructor(scope: Construct, id: string, props?: StackProps) {
    super(scope, id, props);

    const vpc = new ec2.Vpc(this, 'Vpc', { maxAzs: 2 });
    const zone = new route53.PublicHostedZone(this, 'Zone', { zoneName: 'k8s.example.com' });
    const certificate = new acm.Certificate(this, 'Certificate', {
      domainName: 'api.k8s.example.com',
      validation: acm.CertificateValidation.fromDns(zone),
    });
    const controlPlane = new autoscaling.AutoScalingGroup(this, 'ControlPlane', {
      vpc,
      minCapacity: 3,
      launchTemplate: new ec2.LaunchTemplate(this, 'Machine', {
        instanceType: new ec2.InstanceType('m7i.large'),
        machineImage: ec2.MachineImage.latestAmazonLinux2023(),
        securityGroup: new ec2.SecurityGroup(this, 'ControlPlaneGroup', { vpc }),
        requireImdsv2: true,
      }),
    });

    new SecureApiLoadBalancer(this, 'Api', {
      vpc,
      // The control plane calls its own load balancer through the NAT gateways.
      access: Access.internetFrom(Allowlist.of('44.10.20.0/24'), Allowlist.natGatewaysOf(vpc)),
      targets: [controlPlane],
      listeners: [
        ApiListener.passthrough({ port: 6443, idleTimeout: Duration.hours(1) }),
        ApiListener.tls({ port: 443, certificate, policy: TlsPolicy.satisfying({ fips: true }) }),
      ],
      aliasRecord: { zone, recordName: 'api' },
    });
  }
}
