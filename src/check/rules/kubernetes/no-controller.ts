import { atField, warningUnless } from './field-violation';
import {
  annotationKey,
  CONTROLLER_IDS,
  ControllerId,
  CONTROLLERS,
  INGRESS_CLASS_ANNOTATION,
} from '../../../core/controllers';
import { nearest } from '../../../core/nearest';
import { ClusterSetup, setupOf } from '../../model/kubernetes/cluster';
import { annotationOf, Field, fieldOf, isSet, labelOf, statement } from '../../model/kubernetes/field';
import { apiGroupOf } from '../../model/kubernetes/objects';
import { Service } from '../../model/kubernetes/service';
import { serviceAnnotation } from '../../model/kubernetes/service-owner';
import { textOf } from '../../model/values';
import { Manifest } from '../../read/inputs';
import { Rule, Violation } from '../rule';

export const noController: Rule = {
  id: 'no-controller',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'No controller will build the load balancer that a manifest asks for.',
  explanation:
    'The object applies and stays pending, with no event. The causes are a misspelt class, `aws-load-balancer-type: external` ' +
    'without a target type, a class or API of Auto Mode in a cluster that has it off, and the annotation `kubernetes.io/ingress.class`, ' +
    'which Auto Mode does not read.\n\nIt is a warning where something outside the input may answer, such as a Load Balancer Controller ' +
    "that the cluster's own app does not install.",
  remedy: 'Name the class of a controller that the cluster runs.',
  *check({ kubernetes }) {
    for (const service of kubernetes.services) yield* ofService(service);
    for (const {
      manifest,
      setup,
      ingressClass: { controller },
    } of kubernetes.ingresses) {
      const [inSpec, inAnnotation] = [
        fieldOf(manifest, 'spec', 'ingressClassName'),
        annotationOf(manifest, INGRESS_CLASS_ANNOTATION),
      ];
      if (!isSet(inSpec) && isSet(inAnnotation) && (controller === 'auto-mode' || (setup.autoMode && !setup.chart))) {
        const message = `Its class is only in ${labelOf(inAnnotation)}, which EKS Auto Mode does not read.`;
        yield atField(inAnnotation, { message, fix: 'Set spec.ingressClassName.', severity: 'warning' });
      } else {
        yield* missing(inSpec, controller, setup);
      }
    }
    for (const { manifest } of kubernetes.gateways) {
      yield* missing(
        fieldOf(manifest, 'spec', 'gatewayClassName'),
        'load-balancer-controller',
        setupOf(kubernetes, manifest),
      );
    }
    for (const binding of kubernetes.objects.ofKind('TargetGroupBinding')) {
      yield* missing(fieldOf(binding, 'apiVersion'), controllerOfApi(binding), setupOf(kubernetes, binding));
    }
    for (const ingressClass of kubernetes.objects.ofKind('IngressClass')) {
      yield* misspelt(
        fieldOf(ingressClass, 'spec', 'controller'),
        CONTROLLER_IDS.flatMap((id) => CONTROLLERS[id].ingressController ?? []),
      );
    }
  },
};

export function controllerOfApi(manifest: Manifest): ControllerId | undefined {
  return CONTROLLER_IDS.find((id) => CONTROLLERS[id].apiVersion?.startsWith(`${apiGroupOf(manifest)}/`));
}

function* ofService({ manifest, owner, controller, rival, setup }: Service): Iterable<Violation> {
  const className = fieldOf(manifest, 'spec', 'loadBalancerClass');
  yield* misspelt(
    className,
    CONTROLLER_IDS.flatMap((id) => CONTROLLERS[id].loadBalancerClass ?? []),
  );
  yield* missing(className, controller, setup);
  if (owner !== 'nobody') return;
  const type = serviceAnnotation(manifest, 'type');
  yield atField(type, {
    message:
      `${statement(type)} with no valid target type, so neither the cloud provider nor the Load Balancer Controller claims it` +
      `${rival ? ', unless a webhook gives it a class' : ''}.`,
    fix: `Set ${annotationKey('nlb-target-type')} to ip or instance, or set spec.loadBalancerClass.`,
    severity: warningUnless(!rival),
  });
}

function* misspelt(field: Field, known: readonly string[]): Iterable<Violation> {
  const text = textOf(field.value);
  const meant = text && text.length < 100 && !known.includes(text) ? nearest(text, known, 2) : undefined;
  // The Load Balancer Controller can be told to answer another class, such as one that ends in a digit.
  if (meant) {
    yield atField(field, {
      message: `${statement(field)}, which no controller answers.`,
      fix: `Did you mean "${meant}"?`,
      severity: warningUnless(!text?.startsWith(meant)),
    });
  }
}

function* missing(
  field: Field,
  controller: ControllerId | undefined,
  { resource, autoMode, chart }: ClusterSetup,
): Iterable<Violation> {
  if (controller === 'auto-mode' && autoMode === false) {
    yield atField(field, {
      message: `It needs EKS Auto Mode, whose load balancing is off in ${resource?.id}.`,
      fix: 'Turn Auto Mode on, or use the Load Balancer Controller.',
    });
  } else if (controller === 'load-balancer-controller' && resource && !chart) {
    yield atField(field, {
      message: `It needs the AWS Load Balancer Controller, which the input does not install in ${resource.id}.`,
      fix: `${autoMode ? 'Use Auto Mode, which that cluster has, or install' : 'Install'} the controller (in CDK, the cluster's albController). If it is installed another way, acknowledge this rule.`,
      severity: 'warning',
    });
  }
}
