import { atField, warningUnless } from './field-violation';
import { annotationKey, CONTROLLERS } from '../../../core/controllers';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { isSet, labelOf, statement, within } from '../../model/kubernetes/field';
import { serviceAnnotation } from '../../model/kubernetes/service-owner';
import { textOf } from '../../model/values';
import { Rule } from '../rule';

const TLS_TARGET_PORTS = ['https', '443', '8443', String(API_SERVER_PORT)];

export const plaintextToPods: Rule = {
  id: 'plaintext-to-pods',
  group: 'Locked out',
  severity: 'error',
  summary: "A Service's load balancer terminates TLS, and sends plaintext to pods that expect TLS.",
  explanation:
    'On a Network Load Balancer, only the exact value `ssl` of `aws-load-balancer-backend-protocol` encrypts the traffic again. ' +
    '`https`, which a Classic Load Balancer takes, is ignored.\n\n' +
    `With no such annotation, a target port that is usually TLS (${TLS_TARGET_PORTS.join(', ')}) is a note.`,
  remedy: 'Set the annotation to `ssl`, or point the port at one where the pods speak plaintext.',
  *check({ kubernetes }) {
    for (const { manifest, controller, ports } of kubernetes.services) {
      const secured = ports.filter(({ terminatesTls }) => terminatesTls);
      if (!controller || secured.length === 0) continue;
      const backend = serviceAnnotation(manifest, 'backend-protocol');
      const text = textOf(backend.value) ?? '';
      if (CONTROLLERS[controller].balancer === 'nlb' && text !== 'ssl' && /^(https|ssl|tls)$/i.test(text.trim())) {
        const message = `${statement(backend)}, which a Network Load Balancer ignores, so the pods get plaintext.`;
        yield atField(backend, { message, fix: 'Set it to ssl.', severity: warningUnless(controller !== 'auto-mode') });
      }
      if (isSet(backend)) continue;
      for (const target of secured
        .map(({ field }) => within(field, 'targetPort'))
        .filter(({ value }) => TLS_TARGET_PORTS.includes(textOf(value) ?? ''))) {
        yield atField(target, {
          message: `${statement(target)}, where pods usually speak TLS, but the load balancer sends plaintext.`,
          fix: `If they do, set ${annotationKey('backend-protocol')} to ssl, or change ${labelOf(target)}.`,
          severity: 'note',
        });
      }
    }
  },
};
