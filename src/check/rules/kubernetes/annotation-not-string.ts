import { atField } from './field-violation';
import { quote } from '../../../core/text';
import { labelOf, nonTextAnnotationsOf } from '../../model/kubernetes/field';
import { isList } from '../../model/values';
import { Rule } from '../rule';

export const annotationNotString: Rule = {
  id: 'annotation-not-string',
  group: 'Silently ignored',
  severity: 'error',
  summary: "An annotation's value is a number, a boolean, a list or a mapping.",
  explanation:
    'YAML reads an unquoted `10`, `true` or `on` as something other than text. Current kubectl refuses the object. Older tools drop ' +
    '**all** its annotations without a word, so an idle timeout of `10` takes `aws-load-balancer-internal` with it, and the load balancer ' +
    'is public. The exposure of an endpoint that depends on those annotations is reported as unknown.',
  remedy: 'Quote the value. In a Helm template, pipe it through `quote`.',
  *check({ kubernetes }) {
    const balancers = new Map(kubernetes.balancers.map((balancer) => [balancer.manifest, balancer]));
    for (const manifest of kubernetes.objects.ofKind(
      'Service',
      'Ingress',
      'IngressClass',
      'Gateway',
      'GatewayClass',
      'TargetGroupBinding',
    )) {
      const scheme = balancers.get(manifest)?.scheme;
      const isAtStake =
        scheme?.value === 'internal' && scheme.field.manifest === manifest && scheme.field.value !== undefined;
      const loss = isAtStake ? `, ${labelOf(scheme.field)} among them, which can make the load balancer public` : '';
      for (const field of nonTextAnnotationsOf(manifest)) {
        const { value } = field;
        const what =
          typeof value !== 'object' ? `the ${typeof value} ${value}` : isList(value) ? 'a list' : 'a mapping';
        yield atField(field, {
          message: `${labelOf(field)} is ${what}, not a string. kubectl refuses the object, and older tools drop every annotation${loss}.`,
          fix:
            typeof value === 'object' ? 'Write it as one quoted string.' : `Put it in quotes: ${quote(String(value))}.`,
        });
      }
    }
  },
};
