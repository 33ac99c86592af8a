import { Stack, Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { TlsSpec } from './api-listener';
import { TlsPolicy } from './tls-policy';
import { PerimeterError } from '../core/errors';
import { LoadBalancerType } from '../core/load-balancing';
import { quote } from '../core/text';
import { selfCheck } from '../validation/self-check';

/** The name of a TLS listener's security policy. It also refuses a certificate from another Region. */
export function listenerPolicyName(scope: Construct, spec: TlsSpec, type: LoadBalancerType): string {
  const where = `${scope.node.path}, port ${spec.port}`;
  const { region } = Stack.of(scope);
  for (const { certificateArn } of [spec.certificate, ...(spec.additionalCertificates ?? [])]) {
    const certificateRegion = /^arn:[a-z-]+:acm:([a-z\d-]+):/.exec(certificateArn)?.[1];
    if (certificateRegion && !Token.isUnresolved(region) && certificateRegion !== region) {
      throw new PerimeterError('certificate-in-other-region', {
        where,
        problem: `The certificate ${quote(certificateArn)} is in ${certificateRegion}, and the load balancer in ${region}.`,
        fix: `Request or import one in ${region}.`,
      });
    }
  }
  const { name, reason } = TlsPolicy._resolve(spec.policy, type, where);
  selfCheck(scope, { acknowledge: { 'unknown-tls-policy': reason } });
  return name;
}
