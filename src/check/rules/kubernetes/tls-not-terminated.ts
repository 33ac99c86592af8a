import { atField, warningUnless } from './field-violation';
import { annotationKey, isCloudProvider } from '../../../core/controllers';
import { ingressKey } from '../../../core/controllers/alb';
import { listSome, quote } from '../../../core/text';
import { fieldOf, hasEntries, isSet, labelOf } from '../../model/kubernetes/field';
import { Ingress } from '../../model/kubernetes/ingress';
import { ingressAnnotation } from '../../model/kubernetes/ingress-member';
import { Service, tlsPortEntries } from '../../model/kubernetes/service';
import { serviceAnnotation } from '../../model/kubernetes/service-owner';
import { textOf } from '../../model/values';
import { Rule, Violation } from '../rule';

export const tlsNotTerminated: Rule = {
  id: 'tls-not-terminated',
  group: 'Weak TLS',
  severity: 'error',
  summary: 'A Service or an Ingress asks for TLS, and gets a listener without it.',
  explanation:
    'No controller reports any of these. A security policy or `ssl-ports` without a certificate gives plain listeners. The cloud ' +
    'provider skips an entry of `ssl-ports` that matches no port, and does not trim spaces, so `"443, 8443"` leaves 8443 in plaintext. ' +
    'An Ingress listens on HTTP port 80 alone unless it has a certificate ARN or `listen-ports`; `spec.tls` does not change that.',
  remedy: 'Name the certificate, and list the ports by number or name with bare commas.',
  *check({ kubernetes }) {
    for (const service of kubernetes.services) yield* ofService(service);
    for (const ingress of kubernetes.ingresses) yield* ofIngress(ingress);
  },
};

function* ofService({ manifest, controller, ports }: Service): Iterable<Violation> {
  if (!controller) return;
  const listed = serviceAnnotation(manifest, 'ssl-ports');
  if (!hasEntries(serviceAnnotation(manifest, 'ssl-cert'))) {
    const field = [listed, serviceAnnotation(manifest, 'ssl-negotiation-policy')].find(hasEntries);
    if (!field) return;
    yield atField(field, {
      message: `${labelOf(field)} is set without a certificate, so no listener terminates TLS.`,
      fix: `Set ${annotationKey('ssl-cert')} to a certificate's ARN. If the pods terminate TLS themselves, remove ${labelOf(field)}.`,
    });
    return;
  }
  if (!isCloudProvider(controller) || ports.some(({ terminatesTls }) => terminatesTls === undefined)) return;
  const names = new Set(ports.flatMap((port) => port.names));
  const plain = new Set(ports.flatMap((port) => (port.terminatesTls ? [] : port.names)));
  const hasTls = ports.some(({ terminatesTls }) => terminatesTls);
  for (const entry of tlsPortEntries(textOf(listed.value, '*') ?? '*', controller)?.filter(
    (each) => each !== '' && !names.has(each),
  ) ?? []) {
    if (plain.has(entry.trim())) {
      const message = `${labelOf(listed)} has a space in ${quote(entry)}, which the cloud provider does not trim, so that port is in plaintext.`;
      yield atField(listed, { message, fix: 'Join the ports with bare commas.' });
    } else if (plain.size > 0) {
      yield atField(listed, {
        message: `${labelOf(listed)} names ${quote(entry)}, which is no port of the Service${hasTls ? '' : ', so no listener terminates TLS'}.`,
        fix: `Use a port's number or name: ${listSome([...plain].map(quote))}.`,
        severity: warningUnless(!hasTls),
      });
    }
  }
}

function* ofIngress({ manifest, ports, ingressClass }: Ingress): Iterable<Violation> {
  if (!ports || [...ports.values()].includes('HTTPS')) return;
  const tlsBlock = fieldOf(manifest, 'spec', 'tls');
  const field = [
    ...(['certificate-arn', 'ssl-policy', 'ssl-redirect'] as const).map((name) => ingressAnnotation(manifest, name)),
    tlsBlock,
  ].find(hasEntries);
  const isChosen = isSet(ingressAnnotation(manifest, 'listen-ports'));
  // One member of a group often takes port 80 only to redirect it.
  if (!field || (isChosen && isSet(ingressAnnotation(manifest, 'ssl-redirect')))) return;
  yield atField(field, {
    message: `${labelOf(field)} is set, but the Ingress listens only on HTTP port ${listSome([...ports.keys()].map(String))}.`,
    fix: `Set ${ingressKey('listen-ports')} to '[{"HTTPS": 443}]'.`,
    severity: warningUnless(!isChosen && !ingressClass.doubt && ingressClass.controller !== 'auto-mode'),
  });
}
