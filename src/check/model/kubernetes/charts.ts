import { apiGroupOf, objectNameOf } from './objects';
import { BALANCER_SETTING } from './patches';
import { CHART_TYPE } from './types';
import { quote } from '../../../core/text';
import { Inputs, Subject, Unread } from '../../read/inputs';
import { at, isFields, isList, Maybe, nameOf } from '../values';

/** Ingress controllers whose charts make a LoadBalancer Service unless told otherwise. */
const BALANCED_BY_DEFAULT = /(^|\/)(ingress-nginx|nginx-ingress|traefik|kong|contour)$/;
const OTHER_SERVICE_TYPE = /"type":\s*"(ClusterIP|NodePort)"/;

/** Flux's and Argo CD's objects that install a chart. */
const RELEASES = ['helm.toolkit.fluxcd.io HelmRelease', 'argoproj.io Application'];

/** The Helm releases that, by their chart's name or their values, make a load balancer, and the listeners that are added to Gateways. */
export function unseenBalancers({ resources, manifests }: Inputs): Unread[] {
  const charts = resources
    .filter(({ type }) => type === CHART_TYPE)
    .flatMap((subject) =>
      chart(subject, nameOf(subject.properties.Chart ?? subject.properties.Release), nameOf(subject.properties.Values)),
    );
  const releases = manifests
    .filter((each) => RELEASES.includes(`${apiGroupOf(each)} ${each.kind}`))
    .flatMap((subject) => {
      const { spec } = subject.body;
      return chart(
        subject,
        nameOf(at(spec, 'chart', 'spec', 'chart') ?? at(spec, 'source', 'chart') ?? objectNameOf(subject)),
        textIn(spec),
      );
    });
  const listenerSets = manifests
    .filter((each) => /^X?ListenerSet$/.test(each.kind) && apiGroupOf(each).startsWith('gateway.networking.'))
    .map((subject) => ({
      subject,
      content: textIn(subject.body.spec),
      cause: 'It adds listeners to a Gateway, and those are not judged.',
      fix: 'They admit whoever the Gateway does. Check their ports and TLS yourself.',
    }));
  return [...charts, ...releases, ...listenerSets];
}

/** As JSON spells it, with the values that stand in YAML text spelt likewise. */
function textIn(value: Maybe): string {
  if (isList(value)) return value.map(textIn).join();
  if (isFields(value)) {
    return Object.entries(value)
      .map(([key, field]) => `"${key}":${textIn(field)}`)
      .join();
  }
  return `"${nameOf(value).replace(/\btype: *["']?(\w+)/g, '"type":"$1"')}"`;
}

function chart(subject: Subject, name: string, values: string): Unread[] {
  if (!BALANCER_SETTING.test(values) && !(BALANCED_BY_DEFAULT.test(name) && !OTHER_SERVICE_TYPE.test(values))) {
    return [];
  }
  return [
    {
      subject,
      content: values,
      cause: `The Helm chart ${quote(name)} is likely to make a load balancer, and its manifests are not in the input.`,
      fix: 'Check the output of "helm template" with the same values.',
    },
  ];
}
