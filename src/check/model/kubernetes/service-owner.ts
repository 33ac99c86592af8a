import { ClusterSetup, Context, waitsFor } from './cluster';
import { annotationOf, entriesIn, Field, fieldOf, settingOf } from './field';
import {
  annotationKey,
  AnnotationName,
  CONTROLLER_IDS,
  ControllerId,
  EXPOSURE_ANNOTATIONS,
  isCloudProvider,
  Owner,
  ownerOf,
  ServiceSettings,
  SOURCE_RANGES_ANNOTATION,
  UNSETTLED,
} from '../../../core/controllers';
import { Manifest } from '../../read/inputs';

/** Which controller a Service gets. */
export interface Ownership {
  readonly owner: Owner;
  /** The owner, if it is one of the four. */
  readonly controller?: ControllerId;
  /** Who gets it instead, in a cluster with or without a webhook that writes a class. */
  readonly rival?: ControllerId;
  /** Whether the input itself leaves the choice between the two to timing. */
  readonly isRace?: boolean;
}

export function serviceAnnotation(manifest: Manifest, name: AnnotationName): Field {
  return annotationOf(manifest, annotationKey(name));
}

export function settingsOf(manifest: Manifest): ServiceSettings {
  const keys = [...EXPOSURE_ANNOTATIONS.map(annotationKey), SOURCE_RANGES_ANNOTATION];
  return {
    type: settingOf(fieldOf(manifest, 'spec', 'type').value),
    loadBalancerClass: settingOf(fieldOf(manifest, 'spec', 'loadBalancerClass').value),
    annotations: Object.fromEntries(keys.map((key) => [key, settingOf(annotationOf(manifest, key).value)])),
    loadBalancerSourceRanges: entriesIn(fieldOf(manifest, 'spec', 'loadBalancerSourceRanges')).map(
      (range) => settingOf(range) ?? UNSETTLED,
    ),
  };
}

function asController(owner: Owner): ControllerId | undefined {
  return CONTROLLER_IDS.find((id) => id === owner);
}

export function ownershipOf(
  { catalog }: Context,
  manifest: Manifest,
  settings: ServiceSettings,
  setup: ClusterSetup,
): Ownership {
  const owner = ownerOf(settings);
  const controller = asController(owner);
  if (settings.type !== 'LoadBalancer' || settings.loadBalancerClass !== undefined) return { owner, controller };

  const lbc = { owner: 'load-balancer-controller', controller: 'load-balancer-controller' } as const;
  if (owner === lbc.owner && (!setup.autoMode || setup.chart)) return lbc;
  if (setup.autoMode) return { owner: 'auto-mode', controller: 'auto-mode' };
  if (setup.resource && setup.autoMode === undefined) return { owner: 'unknown' };
  if (setup.hasServiceWebhook) {
    return waitsFor(manifest, setup.chart, catalog) ? lbc : { ...lbc, rival: controller, isRace: true };
  }
  const mayHaveWebhook = !setup.resource && (!controller || isCloudProvider(controller));
  return { owner, controller, rival: mayHaveWebhook ? lbc.controller : undefined };
}
