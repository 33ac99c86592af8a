import { atField, warningUnless } from './field-violation';
import { ingressMisspelling, serviceMisspelling } from './spelling';
import {
  annotationKey,
  CONTROLLERS,
  EXTERNAL_DNS_PREFIXES,
  GO_FALSE,
  KOPS_DNS_ANNOTATIONS,
} from '../../../core/controllers';
import { ingressKey } from '../../../core/controllers/alb';
import { Balancer } from '../../model/kubernetes/balancer';
import { annotationOf, Field, fieldOf, isSet, keysIn, labelOf, statement, within } from '../../model/kubernetes/field';
import { textOf } from '../../model/values';
import { Rule } from '../rule';

export const internalSettingIgnored: Rule = {
  id: 'internal-setting-ignored',
  group: 'Exposed',
  severity: 'error',
  summary: 'A Service, Ingress or Gateway says internal in one place, and gets an internet-facing load balancer.',
  explanation:
    'Each controller reads its own setting. A Service without a class goes to the cloud provider, which ignores ' +
    '`aws-load-balancer-scheme` and takes an empty `aws-load-balancer-internal` for public. The Load Balancer Controller ignores ' +
    "`aws-load-balancer-internal` once a scheme is set. `IngressClassParams` override an Ingress's annotation, and a GatewayClass's " +
    "configuration overrides the Gateway's. A misspelt key, or one among the labels, is read by nobody.\n\n" +
    'An annotation for an internal DNS name changes no scheme. Alone on a public load balancer, it is a warning.',
  remedy:
    'Name the class, and say internal where that controller reads it. The cloud provider reads the scheme only when it creates the ' +
    'load balancer, so create such a Service anew. The Load Balancer Controller deletes the old load balancer before it makes the new one.',
  *check({ kubernetes }) {
    for (const balancer of kubernetes.balancers.filter(
      ({ scheme, doubt }) => scheme.value === 'internet-facing' && !doubt,
    )) {
      const { manifest, scheme } = balancer;
      const [claim] = claimsOf(balancer);
      const field = claim ?? internalName(balancer);
      if (!field) continue;
      const said = claim ? statement(claim, manifest) : `${labelOf(field)} asks for an internal DNS name`;
      const message =
        field.path.join() === scheme.field.path.join() && field.manifest === scheme.field.manifest
          ? `${said}, which the cloud provider takes for internet-facing.`
          : `${said}, but the load balancer is internet-facing: ${scheme.cause}.`;
      const orClass =
        claim && balancer.kind === 'service' && !balancer.className && !isSet(scheme.field)
          ? `, or set spec.loadBalancerClass to ${CONTROLLERS['load-balancer-controller'].loadBalancerClass} if that controller runs`
          : '';
      yield atField(
        field,
        {
          message,
          fix: `To keep it off the internet, ${scheme.howToClose}${orClass}.`,
          severity: warningUnless(Boolean(claim)),
        },
        manifest,
      );
    }
  },
};

/** The places that say internal, whether or not anyone reads them. */
function claimsOf({ manifest, related, scheme }: Balancer): Field[] {
  const saysInternal = ({ value }: Field) => textOf(value)?.trim().toLowerCase() === 'internal';
  const isClaim = (field: Field, key: string) => {
    const meant = serviceMisspelling(key)?.meant ?? ingressMisspelling(key)?.meant ?? key;
    const text = textOf(field.value);
    if (meant === annotationKey('internal')) return text !== undefined && !GO_FALSE.includes(text);
    return (meant === annotationKey('scheme') || meant === ingressKey('scheme')) && saysInternal(field);
  };
  const labels = fieldOf(manifest, 'metadata', 'labels');
  const inMetadata = [
    ...keysIn(fieldOf(manifest, 'metadata', 'annotations')).map((key) => annotationOf(manifest, key)),
    ...keysIn(labels).map((key) => within(labels, key)),
  ].filter((field) => isClaim(field, String(field.path[2])));
  // A class that leaves the choice to the Gateway states only a default.
  const inRelated = related
    .filter((each) => fieldOf(each, 'spec', 'mergingMode').value !== 'prefer-gateway')
    .map((each) => fieldOf(each, 'spec', 'scheme'))
    .filter(saysInternal);
  // An internal Application Load Balancer behind a public Network Load Balancer is asked for in so many words.
  return scheme.field.path[2] === ingressKey('frontend-nlb-scheme') ? [] : [...inMetadata, ...inRelated];
}

function internalName({ manifest, scheme }: Balancer): Field | undefined {
  const named = (keys: string[]) => keys.map((key) => annotationOf(manifest, key)).find(isSet);
  if (
    isSet(scheme.field) ||
    named([KOPS_DNS_ANNOTATIONS.external, ...EXTERNAL_DNS_PREFIXES.map((prefix) => `${prefix}hostname`)])
  ) {
    return undefined;
  }
  return named([KOPS_DNS_ANNOTATIONS.internal, ...EXTERNAL_DNS_PREFIXES.map((prefix) => `${prefix}internal-hostname`)]);
}
