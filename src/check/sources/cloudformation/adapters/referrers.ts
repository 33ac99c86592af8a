// The resources that refer to a load balancer, a listener or a link to one, and may bring it clients.
import { groupBy, memoize } from '../../../collections';
import { Reference } from '../../../model/data';
import { Resources } from '../resources';
import { referencesIn } from '../template/references';
import { Resource, resourceOf } from '../template/resource';
import { DEPLOYS_TEMPLATES } from '../template/unread-resources';
import { TYPE } from '../types';

/** Of the types that are read, those that forward to a load balancer and have no other place on a path. */
const FORWARDING_TYPES = [
  TYPE.cloudFrontVpcOrigin,
  TYPE.restApiVpcLink,
  TYPE.httpApiIntegration,
  TYPE.latticeTargetGroup,
];

/** Of those that are not read, the ones that only guard or watch it. `bearing.ts` lists the harmless rest. */
const GUARDS_OR_WATCHES =
  /^AWS::(WAFv2|WAFRegional|Shield|ARCZonalShift|InternetMonitor|Route53Recovery\w+)::|^AWS::EC2::(NetworkInsights|TrafficMirror)/;

/** A template that is deployed is judged by itself, or else reported as not read. */
function isHarmless(type: string): boolean {
  return GUARDS_OR_WATCHES.test(type) || DEPLOYS_TEMPLATES.includes(type);
}

export interface Referral {
  readonly referrer: Resource;
  readonly reference: Reference;
}

/** By the resource that is referred to. Harmless referrers are left out, and so are never evaluated. */
export const referralsIn = memoize((resources: Resources) => {
  const unfamiliar = resources.all.filter((each) => resources.isUnfamiliar(each) && !isHarmless(each.kind));
  const referrals = [...resources.ofType(...FORWARDING_TYPES), ...unfamiliar].flatMap((referrer) =>
    referencesIn(referrer.properties).map((reference): Referral => ({ referrer, reference })),
  );
  return groupBy(referrals, ({ reference }) => resourceOf(reference));
});
