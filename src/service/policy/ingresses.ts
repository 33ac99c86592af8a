import {
  allAllowed,
  allowlistVariable,
  annotation,
  ANNOTATION_VARIABLES,
  Guard,
  keepsIpv6Closed,
  lacksAnnotations,
  LIST_KEEPS_IPV6_CLOSED,
  literal,
  sameAnnotations,
  sameFields,
  Terms,
} from './cel';
import {
  CONTROLLERS,
  GATEWAY_CONFIGURATION_GROUP,
  INGRESS_ANNOTATION_PREFIX,
  INGRESS_CLASS_ANNOTATION,
} from '../../core/controllers';
import { listSome } from '../../core/text';

export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

const keyOf = (name: string) => INGRESS_ANNOTATION_PREFIX + name;
const [SCHEME, RANGES, GROUP, FRONTEND, FRONTEND_SCHEME] = [
  'scheme',
  'inbound-cidrs',
  'group.name',
  'enable-frontend-nlb',
  'frontend-nlb-scheme',
].map(keyOf);
const BALANCER_ATTRIBUTES = keyOf('load-balancer-attributes');
const BYPASSES = ['security-groups', 'security-group-prefix-lists'].map(keyOf);

export function ingressGuard(terms: Terms): Guard {
  const { albIngressClasses, internalIngressClasses, publicRanges } = terms;
  const allowsPublic = publicRanges.length > 0;
  const classes = [...albIngressClasses, ...internalIngressClasses];
  return {
    suffix: 'ingresses',
    apiGroups: ['networking.k8s.io'],
    resource: 'ingresses',
    variables: {
      ...ANNOTATION_VARIABLES,
      ...allowlistVariable(terms),
      classes: `[string(object.?spec.?ingressClassName.orValue("")), string(${annotation(INGRESS_CLASS_ANNOTATION)})].filter(name, name != "")`,
      isAlb: `variables.classes.exists(name, name in ${literal(albIngressClasses)})`,
    },
    unchanged: `${sameFields('ingressClassName')} && ${sameAnnotations([INGRESS_CLASS_ANNOTATION, SCHEME, RANGES, GROUP, FRONTEND, FRONTEND_SCHEME, BALANCER_ATTRIBUTES, ...BYPASSES])}`,
    demands: [
      {
        expression: `size(variables.classes) > 0 && variables.classes.all(name, name in ${literal(classes)})`,
        message: `This Ingress has no class that is known to be internal. ${classes.length > 0 ? `Set spec.ingressClassName to ${classes.join(' or ')}, or add` : 'Add'} its class to the policy.`,
      },
      {
        expression: `!variables.isAlb || ${annotation(SCHEME)} == "internal"${allowsPublic ? ` || ${allAllowed(`${annotation(RANGES)}.split(",")`)}` : ''}`,
        message:
          `This Ingress may get a public load balancer. Set the annotation ${SCHEME}: "internal".` +
          (allowsPublic ? ` Or keep ${RANGES} within ${listSome(publicRanges)}.` : ''),
      },
      {
        expression: `!variables.isAlb || ${annotation(FRONTEND)} in ["", "false"] || ${annotation(FRONTEND_SCHEME)} == "internal"`,
        message: `The Network Load Balancer in front of this Ingress may be public. Set the annotation ${FRONTEND_SCHEME}: "internal".`,
      },
      keepsIpv6Closed(BALANCER_ATTRIBUTES),
      // Also where it says internal, since class parameters within the allowlist may overrule that.
      ...(allowsPublic
        ? [
            {
              expression: `!variables.isAlb || ${lacksAnnotations(BYPASSES)}`,
              message: `Security groups and prefix lists admit sources that the policy cannot see. Remove ${BYPASSES.join(' and ')}, and use ${RANGES}.`,
            },
          ]
        : []),
    ],
  };
}

/** Class parameters overrule the annotations of every Ingress in their class. */
export function classParametersGuard(terms: Terms): Guard {
  const { exemptNamespaces, publicRanges } = terms;
  const allowsPublic = publicRanges.length > 0;
  const orExempt =
    exemptNamespaces.length > 0
      ? ` Or name one exempt namespace in spec.namespaceSelector.matchLabels, under ${NAMESPACE_NAME_LABEL}.`
      : '';
  const ranges = 'object.?spec.?inboundCIDRs.orValue([])';
  const noLists = ['prefixListsIDs', 'PrefixListsIDs']
    .map((field) => `size(object.?spec.?${field}.orValue([])) == 0`)
    .join(' && ');
  // With no scheme the Ingress decides, and where that may be public, the ranges here still replace its own.
  const harmless = allowsPublic
    ? `${noLists} && (variables.scheme == "" && size(${ranges}) == 0 || ${allAllowed(ranges)})`
    : 'variables.scheme == ""';
  return {
    suffix: 'ingress-class-params',
    apiGroups: Object.values(CONTROLLERS).flatMap(({ apiVersion }) => apiVersion?.split('/')[0] ?? []),
    resource: 'ingressclassparams',
    variables: {
      ...allowlistVariable(terms),
      scheme: 'object.?spec.?scheme.orValue("")',
      exempt: `object.?spec.?namespaceSelector.?matchLabels[?${literal(NAMESPACE_NAME_LABEL)}].orValue("") in ${literal(exemptNamespaces)}`,
    },
    unchanged: 'object.?spec == oldObject.?spec',
    demands: [
      {
        expression: `variables.scheme == "internal" || variables.exempt || ${harmless}`,
        message:
          'These parameters may make every Ingress of their class public. Set spec.scheme: internal.' +
          (allowsPublic ? ` Or keep spec.inboundCIDRs within ${listSome(publicRanges)}, with no prefix lists.` : '') +
          orExempt,
      },
      { ...LIST_KEEPS_IPV6_CLOSED, expression: `variables.exempt || ${LIST_KEEPS_IPV6_CLOSED.expression}` },
    ],
  };
}

/** A Gateway's settings merge from two of these, so ranges in one prove nothing. */
export function gatewayConfigurationGuard(): Guard {
  return {
    suffix: 'gateway-configurations',
    apiGroups: [GATEWAY_CONFIGURATION_GROUP],
    resource: 'loadbalancerconfigurations',
    variables: { scheme: 'object.?spec.?scheme.orValue("")' },
    unchanged: 'object.?spec == oldObject.?spec',
    demands: [
      {
        expression: 'variables.scheme == "internal"',
        message: 'This configuration may make a Gateway public. Set spec.scheme: internal.',
      },
      LIST_KEEPS_IPV6_CLOSED,
    ],
  };
}
