// Parts of the input that are likely to make or change a load balancer, and whose content is elsewhere.
import { quote } from '../../../core/text';
import { isList, isMapping, nameOf, Written } from '../../model/data';
import { subjectAt, Unread } from '../../model/subject';
import { at } from '../cursor';
import { apiGroupOf, HelmRelease, Manifest, Patch } from '../manifest';

export const UNREAD_KINDS = ['HelmRelease', 'Application', 'ListenerSet', 'XListenerSet'];

/** Flux's and Argo CD's objects that install a chart. */
const RELEASES = ['helm.toolkit.fluxcd.io HelmRelease', 'argoproj.io Application'];

/** What makes or changes a load balancer, in the JSON of a patch or of a chart's values. */
const BALANCER_SETTING =
  /"LoadBalancer"|loadBalancerSourceRanges|service\.beta\.kubernetes\.io(\/|~1)(aws-)?load-balancer-|alb\.ingress\.kubernetes\.io/;

/** Ingress controllers whose charts make a LoadBalancer Service unless told otherwise. */
const BALANCED_BY_DEFAULT = /(^|\/)(ingress-nginx|nginx-ingress|traefik|kong|contour)$/;
const OTHER_SERVICE_TYPE = /"type":\s*"(ClusterIP|NodePort)"/;

export function unrenderedChart(folder: string): Unread {
  return {
    subject: subjectAt(folder, { file: folder }),
    fingerprint: 'chart',
    cause: 'A Helm chart is not YAML until it is rendered.',
    fix: 'Render it: helm template CHART | kube-perimeter check -',
  };
}

export function unreadRelease({ subject, chart, values, fingerprint }: Omit<HelmRelease, 'unit'>): Unread | undefined {
  const makesOneByDefault = BALANCED_BY_DEFAULT.test(chart) && !OTHER_SERVICE_TYPE.test(values);
  if (!makesOneByDefault && !BALANCER_SETTING.test(values)) return undefined;
  return {
    subject,
    fingerprint,
    cause: `The Helm chart ${quote(chart)} is likely to make a load balancer, and its manifests are not in the input.`,
    fix: 'Check the output of "helm template" with the same values.',
  };
}

/** For a patch of an object that is not in the input. */
export function unreadPatch({ subject, target, text, fingerprint }: Patch): Unread | undefined {
  if (!BALANCER_SETTING.test(text)) return undefined;
  return {
    subject,
    fingerprint,
    cause: `It changes the load balancer of ${target}, which is not in the input.`,
    fix: 'Check that object as a file, with the patch applied.',
  };
}

export function unreadIn(manifest: Manifest): Unread | undefined {
  const { subject, kind, body } = manifest;
  const group = apiGroupOf(manifest);
  if (RELEASES.includes(`${group} ${kind}`)) {
    const chart = nameOf(
      at(body.spec, 'chart', 'spec', 'chart') ?? at(body.spec, 'source', 'chart') ?? at(body, 'metadata', 'name'),
    );
    const values = asJsonText(body.spec);
    return unreadRelease({ subject, chart, values, fingerprint: `release ${chart} ${values}` });
  }
  if (!/^X?ListenerSet$/.test(kind) || !group.startsWith('gateway.networking.')) return undefined;
  return {
    subject,
    fingerprint: `listeners ${asJsonText(body.spec)}`,
    cause: 'It adds listeners to a Gateway, and those are not judged.',
    fix: 'They admit whoever the Gateway does. Check their ports and TLS yourself.',
  };
}

/** Keys and values as JSON spells them. Argo CD holds values as YAML text, whose `type:` is spelt likewise. */
function asJsonText(value: Written): string {
  if (isList(value)) return value.map(asJsonText).join();
  if (!isMapping(value)) return `"${nameOf(value).replace(/\btype: *["']?(\w+)/g, '"type":"$1"')}"`;
  const fields = Object.entries(value).map(([key, field]) => `"${key}":${asJsonText(field)}`);
  return fields.join();
}
