import { atField } from './field-violation';
import { annotationKey, CONTROLLERS, schemeOf } from '../../../core/controllers';
import { Rule } from '../../analysis';
import { isContested } from '../../controllers/service-owner';
import { controllerTitle } from '../../wording/controllers';

export const serviceOwnerUncertain: Rule = {
  id: 'service-owner-uncertain',
  group: 'Exposed',
  severity: 'warning',
  summary:
    'A Service without a class is internal under one controller and public under another, and either may get it.',
  explanation:
    "The Load Balancer Controller's webhook claims each new LoadBalancer Service that has no class, whatever its annotations say. " +
    'One that is created before the webhook is registered, or that changes its type later, goes to the cloud provider and stays there. ' +
    'That one is public unless `aws-load-balancer-internal` is set, and takes `False` or `0` there for internal.',
  remedy:
    'Set `spec.loadBalancerClass`: the cloud provider then leaves the Service alone, and it waits for its controller. ' +
    'A class cannot be added to a live LoadBalancer Service, so create it anew.',
  *check({ controllers }) {
    for (const { object, controller, rival, settings, isRace } of controllers.services.filter(isContested)) {
      const outcomes = [controller!, rival!].map(
        (each) => `${schemeOf(each, settings).scheme} under ${controllerTitle(each)}`,
      );
      yield atField(object.type, {
        message: `It names no class${isRace ? " and does not wait for the controller's webhook" : ''}. It is ${outcomes.join(', and ')}.`,
        fix: isRace
          ? `Set spec.loadBalancerClass to ${CONTROLLERS['load-balancer-controller'].loadBalancerClass}.`
          : `Set ${annotationKey('internal')} to "true" for internal or "false" for public, and let any scheme annotation agree.`,
      });
    }
  },
};
