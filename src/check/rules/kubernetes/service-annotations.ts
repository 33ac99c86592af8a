import { AnnotationName } from '../../../core/controllers';
import { serviceAnnotation } from '../../controllers/entries';
import { ReconciledService } from '../../controllers/service';
import { isSet } from '../../model/value';

/** Whether a backend protocol asks for TLS, in whichever controller's spelling. */
export function asksForTls(backendProtocol: string): boolean {
  return /^(https|ssl|tls)$/i.test(backendProtocol.trim());
}

export function hasTlsListener({ ports }: ReconciledService): boolean {
  return ports.some(({ terminatesTls }) => terminatesTls);
}

/** Whether the controller ignores a value of this annotation that it does not know, rather than refuse it. */
export function ignoresUnknownValues(service: ReconciledService, name: AnnotationName): boolean {
  if (name === 'backend-protocol') return service.controller !== 'cloud-provider-classic' || !hasTlsListener(service);
  return name === 'type' || (name === 'internal' && isSet(serviceAnnotation(service.object, 'scheme')));
}
