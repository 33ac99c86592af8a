// What the API server's own TLS settings mean for the load balancer in front of it.
import { Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { TlsVersion } from '../../core/tls';
import { ListenerSpec } from '../../load-balancer/api-listener';
import { ApiHealthCheck, HealthCheckProtocol } from '../../load-balancer/health-check';
import { TlsPolicy } from '../../load-balancer/tls-policy';
import { warn } from '../../private/warn';
import { flagName } from '../config/extra-args';
import { KubeadmConfig } from '../config/kubeadm-config';

const ONLY_TLS_1_3 = 'VersionTLS13';

/** A Network Load Balancer's HTTPS probe fails against a server that speaks only TLS 1.3. */
export function healthCheckFor(config: KubeadmConfig): ApiHealthCheck | undefined {
  const mayNeedTls13 = minimumVersions(config).some((value) => value === ONLY_TLS_1_3 || Token.isUnresolved(value));
  return mayNeedTls13 ? { protocol: HealthCheckProtocol.TCP } : undefined;
}

/** A Network Load Balancer offers its targets TLS 1.3 only if the policy of some listener has it. */
export function warnIfTlsCannotConnect(scope: Construct, config: KubeadmConfig, specs: readonly ListenerSpec[]): void {
  if (!minimumVersions(config).includes(ONLY_TLS_1_3)) return;
  const tlsSpecs = specs.filter((spec) => spec.kind === 'tls');
  const policies = tlsSpecs.map(({ policy }) => TlsPolicy._resolve(policy, 'network', scope.node.path));
  const mayOfferTls13 = policies.some(({ facts }) => facts?.protocols.includes(TlsVersion.TLS_1_3) ?? true);
  if (tlsSpecs.length === 0 || mayOfferTls13) return;
  warn(scope, {
    code: 'tls-listener-cannot-connect',
    message:
      `The API server speaks only TLS 1.3, and no listener's policy has it, so port ${tlsSpecs[0].port} cannot connect to it. ` +
      'Use TlsPolicy.recommended().',
  });
}

function minimumVersions(config: KubeadmConfig): string[] {
  const args = config._props.apiServer?.extraArgs ?? [];
  return args.filter(({ name }) => flagName(name) === 'tls-min-version').map(({ value }) => value);
}
