import { atField } from './field-violation';
import { isCloudProvider } from '../../../core/controllers';
import { isSet, statement } from '../../model/kubernetes/field';
import { Rule } from '../rule';

export const schemeNotStated: Rule = {
  id: 'scheme-not-stated',
  group: 'Exposed',
  severity: 'warning',
  summary: "A load balancer takes its scheme from a controller's default, or from another Ingress.",
  explanation:
    'The Load Balancer Controller defaults to internal, but `--default-load-balancer-scheme` changes that for the whole cluster, ' +
    "and a Service that loses its annotation keeps the scheme that it had. Auto Mode's guide only implies its default. The exposure is " +
    "therefore unknown, unless the same app installs the controller's chart with that default left alone.\n\n" +
    'An Ingress without a scheme becomes internet-facing as soon as another of its group says so.',
  remedy: 'State the scheme on each Service and Ingress, or in the parameters of its class.',
  *check({ kubernetes }) {
    for (const { manifest, controller, scheme, doubt } of kubernetes.balancers) {
      if (doubt || !controller || isCloudProvider(controller)) continue;
      const { field } = scheme;
      if (!isSet(scheme.field) && scheme.value === undefined) {
        yield atField(
          field,
          { message: `It may be internet-facing: ${scheme.cause}.`, fix: `If it is private, ${scheme.howToClose}.` },
          manifest,
        );
      } else if (
        scheme.value === 'internet-facing' &&
        field.manifest.kind === 'Ingress' &&
        field.manifest !== manifest
      ) {
        const message = `It names no scheme, and shares a load balancer with another Ingress: ${statement(field, manifest)}.`;
        yield {
          subject: manifest,
          message,
          fix: 'State the scheme here too. If it is private, move it to another group.',
        };
      }
    }
  },
};
