import { ControllerId, CONTROLLERS } from '../../core/controllers';

export function controllerTitle(controller: ControllerId | undefined): string {
  return controller ? CONTROLLERS[controller].title : 'its controller';
}
