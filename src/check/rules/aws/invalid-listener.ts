import { listenerViolations, Problem } from './violations';
import { ALPN_POLICIES } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { Listener, listenerLabel, LoadBalancer, TLS_PROTOCOLS } from '../../model/aws/load-balancers';
import { at, isAbsent, leastLength, listOf, mayBeEmpty, textOf } from '../../model/values';
import { Rule } from '../rule';

export const invalidListener: Rule = {
  id: 'invalid-listener',
  group: 'Will not deploy',
  severity: 'error',
  summary: "A listener's certificate, security policy, ALPN or mutual TLS does not fit its protocol.",
  explanation:
    'A listener that ends TLS needs exactly one default certificate. One that does not can have no certificate and no policy: a ' +
    'policy on a `TCP` listener protects nothing. ALPN is for `TLS` listeners, and takes one value. Mutual TLS in `verify` mode needs a trust ' +
    'store, and `passthrough` mode is for Application Load Balancers.',
  remedy: 'Give the listener a certificate and a TLS protocol, or remove the TLS settings.',
  check: ({ aws }) =>
    listenerViolations(aws.loadBalancers, (listener, balancer) =>
      listener.protocol ? problems(listener, balancer) : [],
    ),
};

function* problems(listener: Listener, { type }: LoadBalancer): Iterable<Problem> {
  const { fields, protocol } = listener;
  const label = listenerLabel(listener);
  const certificate = type === 'classic' ? 'SSLCertificateId' : 'Certificates';
  const has = (name: string) => !mayBeEmpty(at(fields, name)) && at(fields, name) !== '';
  const mode = textOf(at(fields, 'MutualAuthentication', 'Mode'));

  if (!TLS_PROTOCOLS.includes(protocol)) {
    const misplaced = [
      ...[certificate, 'SslPolicy', 'AlpnPolicy'].filter(has),
      ...(mode && mode !== 'off' ? ['MutualAuthentication'] : []),
    ];
    if (misplaced.length === 0) return;
    yield [
      `${label} has ${misplaced.join(' and ')}, but does not end TLS.`,
      `Remove ${misplaced.length > 1 ? 'them' : 'it'}, or give the listener a certificate and a protocol that ends TLS.`,
      // Whether a Classic listener refuses a certificate or ignores it is unconfirmed.
      type === 'classic' ? 'warning' : undefined,
    ];
    return;
  }

  if (listOf(at(fields, certificate)).length === 0 || at(fields, certificate) === '') {
    yield [`${label} has no certificate.`, `Set ${certificate}.`];
  }
  if (leastLength(at(fields, 'Certificates')) > 1) {
    yield [
      `${label} has more than one item in Certificates.`,
      'Keep the default one, and put the others in a ListenerCertificate resource.',
    ];
  }

  const alpn = at(fields, 'AlpnPolicy');
  const unknownAlpn = listOf(alpn).find((value) => typeof value === 'string' && !ALPN_POLICIES.includes(value));
  if (has('AlpnPolicy') && protocol !== 'TLS') {
    yield [`${label} has an AlpnPolicy, which only a TLS listener takes.`, 'Remove it.'];
  } else if (unknownAlpn || leastLength(alpn) > 1) {
    yield [
      `${label} has the AlpnPolicy ${quote(unknownAlpn ?? listOf(alpn).map((value) => textOf(value)))}.`,
      `Give one of ${ALPN_POLICIES.join(', ')}.`,
    ];
  }

  if (mode === 'verify' && isAbsent(at(fields, 'MutualAuthentication', 'TrustStoreArn'))) {
    yield [`${label} verifies client certificates, but has no TrustStoreArn.`, 'Name a trust store.'];
  } else if (mode === 'passthrough' && type === 'network') {
    yield [
      `${label} has the mutual TLS mode "passthrough", which only an Application Load Balancer has.`,
      'Use "verify", or a TCP listener.',
    ];
  }
}
