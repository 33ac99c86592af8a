import { ClusterSetup, Context } from './cluster';
import { annotationKeysOf, annotationOf, fieldOf, isSet } from './field';
import { Choice, objectNameOf } from './objects';
import {
  CONTROLLER_IDS,
  ControllerId,
  CONTROLLERS,
  INGRESS_ANNOTATION_PREFIX,
  INGRESS_CLASS_ANNOTATION,
} from '../../../core/controllers';
import { CONTROLLER_CHART, DEFAULT_INGRESS_CLASS_ANNOTATION } from '../../../core/controllers/alb';
import { quote } from '../../../core/text';
import { Manifest } from '../../read/inputs';
import { isAbsent, isOpaque, Maybe, nameOf, textOf } from '../values';

/** What the class of an Ingress makes of it. */
export interface IngressClass {
  readonly controller: ControllerId;
  readonly name?: string;
  /** Absent if it is not in the input. */
  readonly manifest?: Manifest;
  readonly parameters?: Manifest;
  /** Why there may be parameters that are not in the input, as a clause. */
  readonly doubt?: string;
  /** The same, for the class that the controller's chart makes, which has none unless someone gives them. */
  readonly caveat?: string;
}

/** Whether a class that is not in the input is probably one of AWS's. */
export function soundsLikeAws(className: Maybe): boolean {
  return /\b(alb|nlb)\b/i.test(textOf(className) ?? '');
}

/** Undefined for an Ingress that no controller of AWS answers, such as one of ingress-nginx, whose Service is the endpoint. */
export function classOf(context: Context, ingress: Manifest, setup: ClusterSetup): IngressClass | undefined {
  const inAnnotation = annotationOf(ingress, INGRESS_CLASS_ANNOTATION).value;
  const inSpec = fieldOf(ingress, 'spec', 'ingressClassName').value;
  const specified = context.objects.named('IngressClass', inSpec).closestTo(ingress);
  const isAutoMode = specified ? controllerOf(specified) === 'auto-mode' : !isAbsent(inSpec) && setup.autoMode;
  // The Load Balancer Controller puts the annotation first, and then loads no parameters. Auto Mode does not read it.
  const isAnnotated = !isAbsent(inAnnotation) && !isAutoMode;
  const name = isAnnotated ? inAnnotation : inSpec;
  const choice = isAbsent(name) ? defaultClasses(context) : context.objects.named('IngressClass', name);
  const manifest = choice.closestTo(ingress);
  if (
    isAnnotated &&
    (name === CONTROLLER_CHART.ingressClass || controllerOf(manifest) === 'load-balancer-controller')
  ) {
    return { controller: 'load-balancer-controller', name: textOf(name) };
  }
  if (manifest) return definedClass(context, manifest);

  const hasAnnotations = annotationKeysOf(ingress).some((key) => key.startsWith(INGRESS_ANNOTATION_PREFIX));
  if (!hasAnnotations && !soundsLikeAws(name)) return undefined;
  const controller = setup.autoMode && !setup.chart ? 'auto-mode' : 'load-balancer-controller';
  const what = isAbsent(name) ? 'the default IngressClass' : `IngressClass ${quote(nameOf(name))}`;
  const unseen = `${what} is ${choice.isAmbiguous ? 'defined more than once' : 'not in the input'}, and its parameters override annotations`;
  const isFromChart =
    controller !== 'auto-mode' &&
    !choice.isAmbiguous &&
    !setup.hasClassParameters &&
    (name ?? CONTROLLER_CHART.ingressClass) === CONTROLLER_CHART.ingressClass;
  return {
    controller,
    name: textOf(name),
    ...(isFromChart ? { caveat: setup.chart ? undefined : unseen } : { doubt: unseen }),
  };
}

function defaultClasses({ catalog, objects }: Context): Choice {
  return catalog.once(
    'default ingress classes',
    '',
    () =>
      new Choice(
        objects
          .ofKind('IngressClass')
          .filter((each) => textOf(annotationOf(each, DEFAULT_INGRESS_CLASS_ANNOTATION).value) === 'true'),
      ),
  );
}

function controllerOf(ingressClass: Manifest | undefined): ControllerId | undefined {
  const named = ingressClass && fieldOf(ingressClass, 'spec', 'controller').value;
  return CONTROLLER_IDS.find((id) => named !== undefined && CONTROLLERS[id].ingressController === named);
}

function definedClass({ objects }: Context, manifest: Manifest): IngressClass | undefined {
  const named = fieldOf(manifest, 'spec', 'controller').value;
  const common = { manifest, name: textOf(objectNameOf(manifest)) };
  if (isOpaque(named)) {
    return { ...common, controller: 'load-balancer-controller', doubt: `the controller of ${manifest.id} is unknown` };
  }
  const controller = controllerOf(manifest);
  if (!controller) return undefined;
  const reference = fieldOf(manifest, 'spec', 'parameters', 'name');
  const parameters = objects.named('IngressClassParams', reference.value).closestTo(manifest);
  const doubt = `IngressClassParams ${quote(nameOf(reference.value))}, which override annotations, are not in the input`;
  return { ...common, controller, parameters, doubt: isSet(reference) && !parameters ? doubt : undefined };
}
