// An Ingress of another controller than AWS's is an endpoint too. Only a proxy behind a Service that is judged accounts for it.
import { contentOf } from './unread';
import { INGRESS_CLASS_ANNOTATION } from '../../../core/controllers';
import { DEFAULT_INGRESS_CLASS_ANNOTATION } from '../../../core/controllers/alb';
import { quote } from '../../../core/text';
import { cached, groupBy, unique } from '../../collections';
import { identityOf, isMapping, nameOf, Written } from '../../model/data';
import { NotRead, Verdict } from '../../model/inventory';
import { at } from '../cursor';
import { apiGroupOf, Manifest } from '../manifest';

/** Controllers that are proxies in the cluster, which clients reach through one Service. */
const PROXY =
  /\b(?:project)?(nginx|traefik|haproxy|kong|contour|istio|apisix|ambassador|emissary|skipper|gloo|caddy|higress)/;
const OTHER_CLOUD = /\b(gce|gke|azure)\b/;
/** A class that is named for its purpose does not tell its controller, which the annotations may. */
const PURPOSE = /^(\b(internal|external|public|private|default|main|shared|ingress|class)\b|\W)*$/;

/**
 * Finds the Ingresses of a unit that no judged Service accounts for.
 * The analysis takes back those that a controller of AWS answers.
 *
 * @param all the whole input, since a class is often defined apart from its users
 */
export function unreadIngresses(all: readonly Manifest[]): (unit: readonly Manifest[]) => Map<Manifest, NotRead> {
  const classes = all.filter(({ kind }) => kind === 'IngressClass');
  const defaults = classes.filter((each) => annotationOf(each, DEFAULT_INGRESS_CLASS_ANNOTATION) === 'true');
  const defaultNames = unique(defaults.map(nameIn));
  const controllers = new Map(
    Array.from(groupBy(classes, nameIn), ([name, namesakes]) => [
      name,
      unique(namesakes.map(({ body }) => nameOf(at(body, 'spec', 'controller')))),
    ]),
  );

  const classOf = (ingress: Manifest): string => {
    const written = annotationOf(ingress, INGRESS_CLASS_ANNOTATION) ?? at(ingress.body, 'spec', 'ingressClassName');
    return nameOf(written ?? (defaultNames.length === 1 ? defaultNames[0] : ''));
  };
  const proxyOf = (ingress: Manifest, className: string): string | undefined => {
    const defined = controllers.get(className);
    if (defined) return defined.every((each) => PROXY.test(each)) ? proxyIn(defined[0]) : undefined;
    return proxyIn(PURPOSE.test(className) ? annotationKeysOf(ingress).join(' ') : className);
  };

  return (unit) => {
    const ingresses = unit.filter(isIngress);
    const serviceNames = ingresses.length > 0 ? unique(unit.filter(isBalanced).map(nameIn)).filter(proxyIn) : [];
    const served = new Map<string, boolean>();

    const verdictOn = (ingress: Manifest): Verdict | undefined => {
      const className = classOf(ingress);
      const proxy = proxyOf(ingress, className);
      const isServed = () => proxy !== undefined && serviceNames.some((name) => serves(name, proxy, className));
      if (cached(served, `${proxy} ${className}`, isServed)) return undefined;

      if (className === '') return { kind: 'Ingress without a class' };
      if (proxy ?? OTHER_CLOUD.test(className)) return { kind: `Ingress of the class ${quote(className)}` };
      return {
        cause: `The controller of the class ${quote(className)} is not known, so who can reach this Ingress is not judged.`,
        fix: 'Review what that controller publishes, and acknowledge this finding. If it is a proxy such as ingress-nginx, check its IngressClass too.',
      };
    };
    return new Map(
      ingresses.flatMap((ingress): [Manifest, NotRead][] => {
        const { subject, body } = ingress;
        const verdict = verdictOn(ingress);
        return verdict
          ? [[ingress, { subject, fingerprint: identityOf([subject.address, contentOf(body)]), ...verdict }]]
          : [];
      }),
    );
  };
}

/** A cluster may run one proxy twice, so the names of the Service and the class must agree on which it is. */
function serves(serviceName: string, proxy: string, className: string): boolean {
  const audience = /internal|external|private|public/.exec(serviceName)?.[0] ?? '';
  return className.includes(audience) && [proxy, ...className.split(/\W+/)].every((word) => serviceName.includes(word));
}

function proxyIn(text: string): string | undefined {
  return PROXY.exec(text)?.[1];
}

function isIngress({ kind }: Manifest): boolean {
  return kind === 'Ingress';
}

function isBalanced(manifest: Manifest): boolean {
  return (
    manifest.kind === 'Service' && apiGroupOf(manifest) === '' && at(manifest.body, 'spec', 'type') === 'LoadBalancer'
  );
}

function nameIn({ body }: Manifest): string {
  return nameOf(at(body, 'metadata', 'name'));
}

function annotationOf({ body }: Manifest, key: string): Written {
  return at(body, 'metadata', 'annotations', key);
}

export function annotationKeysOf({ body }: Manifest): string[] {
  const annotations = at(body, 'metadata', 'annotations');
  return isMapping(annotations) ? Object.keys(annotations) : [];
}
