import { Duration, Stack, Token, Tokenization } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Construct } from 'constructs';
import { PassthroughSpec, TlsSpec } from './api-listener';
import { listenerPolicyName } from './listener-tls';
import { IDLE_TIMEOUT } from '../core/load-balancing';
import { fingerprint } from '../private/fingerprint';
import { secondsWithin } from '../private/numbers';

type Forwarding = Required<Pick<elbv2.NetworkListenerProps, 'loadBalancer' | 'defaultTargetGroups'>>;

export function addPassthroughListener(
  scope: Construct,
  { port, idleTimeout }: PassthroughSpec,
  forwarding: Forwarding,
): elbv2.NetworkListener {
  const bounds = IDLE_TIMEOUT.network;
  const seconds = secondsWithin(
    scope.node.path,
    `idleTimeout of port ${port}`,
    idleTimeout ?? Duration.seconds(bounds.default),
    bounds,
  );
  const listener = new elbv2.NetworkListener(scope, `Listener${port}`, {
    ...forwarding,
    port,
    protocol: elbv2.Protocol.TCP,
  });
  listener.setAttribute('tcp.idle_timeout.seconds', Tokenization.stringifyNumber(seconds));
  return listener;
}

export function addTlsListener(scope: Construct, spec: TlsSpec, forwarding: Forwarding): elbv2.NetworkListener {
  const listener = new elbv2.NetworkListener(scope, `Listener${spec.port}`, {
    ...forwarding,
    port: spec.port,
    protocol: elbv2.Protocol.TLS,
    certificates: [spec.certificate],
    sslPolicy: listenerPolicyName(scope, spec, 'network') as elbv2.SslPolicy,
    alpnPolicy: spec.alpnPolicy ?? elbv2.AlpnPolicy.NONE,
  });
  const additional = new Map(
    spec.additionalCertificates?.map((certificate) => [certificate.certificateArn, certificate]),
  );
  additional.delete(spec.certificate.certificateArn);
  // One at a time: CDK numbers them by position, so removing one would detach another.
  for (const certificate of additional.values()) {
    listener.addCertificates(`Certificate${suffixOf(scope, certificate)}`, [certificate]);
  }
  return listener;
}

/** A stable suffix for a logical ID: a hash of the ARN or, if that is a token, of the certificate's construct path. */
function suffixOf(scope: Construct, { certificateArn, node }: acm.ICertificate): string {
  const ownStack = `${Stack.of(scope).node.path}/`;
  const path = node.path.startsWith(ownStack) ? node.path.slice(ownStack.length) : `/${node.path}`;
  return fingerprint(Token.isUnresolved(certificateArn) ? path : certificateArn);
}
