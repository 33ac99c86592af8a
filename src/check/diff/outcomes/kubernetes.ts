import { isChanged, valueText } from './replacement';
import {
  ATTRIBUTES,
  CONTROLLERS,
  isCloudProvider,
  listenerAttributesKey,
  splitAttributes,
} from '../../../core/controllers';
import { IDLE_TIMEOUT } from '../../../core/load-balancing';
import { KubernetesEndpoint } from '../../model/kubernetes';
import { titleOf } from '../../model/kubernetes/balancer';
import { at, booleanOf, isAbsent, isFields, isOpaque, textOf } from '../../model/values';
import { Manifest } from '../../read/inputs';
import { Effect } from '../change';
import { Both, mapBoth } from '../pair';
import { objectKeyOf, placeOf } from '../subjects';

const NEW_ADDRESS = 'Its DNS name and addresses change.';
const RECREATE = 'Create a Service with another name, move the clients, then delete this one.';

/** What a controller does to the load balancer of a live object. Any one endpoint stands for its object. */
export function* controllerOutcomes(endpoints: Both<KubernetesEndpoint>): Iterable<Effect> {
  const manifests = mapBoth(endpoints, ({ balancer }) => balancer.manifest);
  if (objectKeyOf(manifests.before) !== objectKeyOf(manifests.after)) {
    yield {
      kind: 'replaced',
      message: `It takes the place of ${manifests.before.id}, and gets a load balancer of its own. ${NEW_ADDRESS}`,
    };
    return;
  }
  const clusters = mapBoth(manifests, ({ appliedBy }) => appliedBy?.properties.ClusterName);
  if (clusters.before && clusters.after && isChanged(clusters)) {
    yield {
      kind: 'replaced',
      message: `It moves from the cluster ${valueText(clusters.before)} to ${valueText(clusters.after)}. ${NEW_ADDRESS}`,
    };
    return;
  }
  yield* applierOutcomes(manifests);
  const handover =
    endpoints.after.kind === 'service' ? serviceHandover(endpoints, manifests) : classHandover(endpoints);
  if (handover) {
    yield handover;
    return;
  }
  yield* schemeOutcomes(endpoints);
  yield* droppedAttributes(endpoints, manifests);
}

/** CloudFormation creates the new resource, and then deletes the old one with all that it applied. */
function* applierOutcomes({ before: { appliedBy: old }, after: { appliedBy: now } }: Both<Manifest>): Iterable<Effect> {
  if (!old || !now || placeOf(old) === placeOf(now)) return;
  const cause = `The resource that applies it changes from ${old.logicalId} to ${now.logicalId}`;
  const fix = `Keep the logical ID ${old.logicalId} in its stack, or give the object another name too.`;
  yield booleanOf(now.properties.Overwrite)
    ? { kind: 'outage', message: `${cause}. Deleting the old one then deletes the object, and its load balancer.`, fix }
    : { kind: 'update-fails', message: `${cause}, and cannot create an object that exists.`, fix };
}

function serviceHandover({ before, after }: Both<KubernetesEndpoint>, manifests: Both<Manifest>): Effect | undefined {
  const staysLoadBalancer = Object.values(manifests).every(({ body }) => at(body, 'spec', 'type') === 'LoadBalancer');
  const classes = mapBoth(manifests, ({ body }) => at(body, 'spec', 'loadBalancerClass'));
  if (staysLoadBalancer && isChanged(classes)) {
    const [from, to] = [classes.before, classes.after].map((name) => (isAbsent(name) ? 'none' : valueText(name)));
    // A webhook may have written that very class into the live Service.
    const isSure =
      !Object.values(classes).some(isOpaque) && !(isAbsent(classes.before) && before.controller === after.controller);
    return {
      kind: isSure ? 'update-fails' : 'unknown',
      message: `spec.loadBalancerClass changes from ${from} to ${to}. The API server refuses that${isAbsent(classes.before) ? ', unless a webhook has written the same class' : ''}.`,
      fix: RECREATE,
    };
  }
  if (!before.controller || !after.controller || before.controller === after.controller) return undefined;
  const change = `It passes from ${titleOf(before.controller)} to ${titleOf(after.controller)}`;
  return isCloudProvider(before.controller) && isCloudProvider(after.controller)
    ? {
        kind: 'update-fails',
        message: `${change}. Recent versions refuse to change the type of a live load balancer.`,
        fix: RECREATE,
      }
    : {
        kind: 'replaced',
        message: `${change}, which makes a new load balancer. The old one may be left running, as open as it is.`,
        fix: RECREATE,
      };
}

function classHandover({ before, after }: Both<KubernetesEndpoint>): Effect | undefined {
  if (!before.controller || !after.controller) return undefined;
  if (before.controller === after.controller && before.balancer.type === after.balancer.type) {
    const groups = mapBoth({ before, after }, ({ balancer }) => balancer.group || undefined);
    if (!isChanged(groups)) return undefined;
    const destination = groups.after
      ? `the load balancer of group ${valueText(groups.after)}, whose other members' settings then hold`
      : 'a load balancer of its own';
    return { kind: 'replaced', message: `It moves to ${destination}. ${NEW_ADDRESS}` };
  }
  return {
    kind: 'replaced',
    message: `Its class gives it to another controller, which makes a new load balancer. ${NEW_ADDRESS}`,
  };
}

function* schemeOutcomes({ before, after }: Both<KubernetesEndpoint>): Iterable<Effect> {
  const { controller } = after;
  if (!controller) return;
  const title = titleOf(controller);
  const onChange = CONTROLLERS[controller].onSchemeChange;
  if (
    after.kind === 'service' &&
    onChange === 'deletes-then-creates' &&
    before.schemeIsStated &&
    !after.schemeIsStated
  ) {
    if (before.scheme && before.scheme !== after.scheme) {
      yield {
        kind: 'no-effect',
        message: `The scheme is removed, but ${title} keeps a live load balancer ${before.scheme}.`,
        fix: 'Write out the scheme that you want.',
      };
    }
    return;
  }
  if (before.scheme === after.scheme || !after.scheme) return;
  const change = `The scheme ${before.scheme ? `changes from ${before.scheme} to` : 'was not known, and becomes'} ${after.scheme}`;
  if (!before.scheme || onChange === 'unconfirmed') {
    const result = onChange === 'ignores' ? 'not follow' : 'be replaced';
    yield { kind: 'unknown', message: `${change}. Under ${title}, the live load balancer may ${result}.` };
  } else if (onChange === 'ignores') {
    yield {
      kind: 'no-effect',
      message: `${change}, but ${title} reads it only at creation. The live load balancer stays ${before.scheme}.`,
      fix: RECREATE,
    };
  } else {
    yield { kind: 'replaced', message: `${change}, so ${title} replaces the load balancer. ${NEW_ADDRESS}` };
    yield {
      kind: 'outage',
      message: 'The old load balancer is deleted before the new one is made, even with deletion protection.',
    };
  }
}

function* droppedAttributes({ after }: Both<KubernetesEndpoint>, manifests: Both<Manifest>): Iterable<Effect> {
  if (after.kind !== 'service' || after.controller !== 'load-balancer-controller') return;
  const { before: old, after: now } = mapBoth(manifests, ({ body }) => at(body, 'metadata', 'annotations'));
  const listeners = new Set(
    after.balancer.listeners.map(({ protocol, port }) => listenerAttributesKey(protocol ?? '', Number(port))),
  );
  for (const key of isFields(old) ? Object.keys(old).filter((each) => listeners.has(each)) : []) {
    const text = textOf(at(now, key), '');
    const left = new Set(splitAttributes(text ?? '').map(([name]) => name));
    for (const [name, value] of text === undefined
      ? []
      : splitAttributes(textOf(at(old, key)) ?? '').filter(([each]) => !left.has(each))) {
      if (name === ATTRIBUTES.idleTimeout && Number(value) === IDLE_TIMEOUT.network.default) continue;
      yield {
        kind: 'no-effect',
        message: `${name} is removed from ${key}, but the live listener keeps ${valueText(value)}.`,
        fix: 'Write out the value that you want.',
      };
    }
  }
}
