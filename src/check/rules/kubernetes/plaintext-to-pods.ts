import { atValue } from './field-violation';
import { asksForTls, hasTlsListener } from './service-annotations';
import { annotationKey, CONTROLLERS } from '../../../core/controllers';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { Rule } from '../../analysis';
import { serviceAnnotation } from '../../controllers/entries';
import { fieldName, isSet } from '../../model/value';
import { warningUnless } from '../../violations';
import { statement } from '../../wording/phrases';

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
  *check({ controllers }) {
    for (const service of controllers.services.filter(hasTlsListener)) {
      const { object, controller, ports } = service;
      const backend = serviceAnnotation(object, 'backend-protocol');
      const isNetwork = controller && CONTROLLERS[controller].balancer === 'nlb';
      if (isNetwork && backend.value !== 'ssl' && asksForTls(backend.value ?? '')) {
        yield atValue(backend, {
          message: `${statement(backend)}, which a Network Load Balancer ignores, so the pods get plaintext.`,
          fix: 'Set it to ssl.',
          severity: warningUnless(controller !== 'auto-mode'),
        });
      }
      if (isSet(backend)) continue;

      for (const { terminatesTls, targetPort } of ports) {
        if (!terminatesTls || !TLS_TARGET_PORTS.includes(targetPort.value ?? '')) continue;
        yield atValue(targetPort, {
          message: `${statement(targetPort)}, where pods usually speak TLS, but the load balancer sends plaintext.`,
          fix: `If they do, set ${annotationKey('backend-protocol')} to ssl, or change ${fieldName(targetPort)}.`,
          severity: 'note',
        });
      }
    }
  },
};
