import { knownPort } from './ports';
import { PerimeterError } from '../core/errors';
import { API_SERVER_PORT } from '../core/load-balancing';

/** A target that is not an API server says so with this member. */
export interface ServiceBackend {
  readonly _backend: { readonly port: number; readonly tls: boolean };
}

/** What the targets of one load balancer serve. */
export interface Backend {
  readonly apiServer: boolean;
  readonly port: number;
  readonly tls: boolean;
}

function serviceOf(target?: object): ServiceBackend['_backend'] | undefined {
  return (target as Partial<ServiceBackend> | undefined)?._backend;
}

/** The first target decides. With none yet, API servers are expected. */
export function backendOf(where: string, firstTarget: object | undefined, targetPort: number | undefined): Backend {
  const service = serviceOf(firstTarget);
  if (!service) {
    return { apiServer: true, tls: true, port: knownPort(where, 'targetPort', targetPort ?? API_SERVER_PORT) };
  }
  if (targetPort !== undefined && targetPort !== service.port) {
    throw new PerimeterError('load-balancer-option-ignored', {
      where,
      problem: `targetPort is ${targetPort}, but a Service's own port, here ${service.port}, decides where traffic goes.`,
      fix: 'Remove targetPort.',
    });
  }
  return { apiServer: false, ...service };
}

export function requireSameBackend(where: string, backend: Backend, target: object): void {
  const service = serviceOf(target);
  if (backend.apiServer ? !service : service?.port === backend.port && service.tls === backend.tls) return;
  throw new PerimeterError('invalid-targets', {
    where,
    problem: `The load balancer is set up for ${backend.apiServer ? 'API servers' : `a Service on port ${backend.port}`}, and this target serves something else.`,
    fix: 'Give a ServiceTarget a load balancer of its own, and name it in the prop "targets".',
  });
}
