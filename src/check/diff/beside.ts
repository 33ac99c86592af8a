// Changes to access that are not among an endpoint's sources.
import { Change } from './change';
import { Both, mapBoth, without } from './pair';
import { isManifest } from './subjects';
import { tooWideFamily } from '../../core/addresses';
import { listSome } from '../../core/text';
import { Model } from '../model';
import { keyOf } from '../model/aws/catalog';
import { allRules, ruleIdentity, securityGroupOf } from '../model/aws/security-groups';
import { TYPE } from '../model/aws/types';
import { booleanOf, identityOf, itemsOf, nameOf, resourceOf } from '../model/values';
import { Reference, Resource, Subject } from '../read/inputs';

/** The accounts and roles that may newly connect to a load balancer through its endpoint service. */
export function privateLinkChanges(models: Both<Model>): Change[] {
  const { before, after } = mapBoth(models, consumersOf);
  return [...after].flatMap(([id, { subject, consumers }]): Change[] => {
    const old = before.get(id)?.consumers ?? [];
    const gained = without(consumers, [...old, ...old.map(onAcceptance)]);
    return gained.length > 0
      ? [{ kind: 'wider', subject, message: `Gains PrivateLink consumers: ${listSome(gained)}.` }]
      : [];
  });
}

function onAcceptance(principal: string): string {
  return `${principal} (once accepted)`;
}

function consumersOf({ aws: { catalog } }: Model): Map<string, { subject: Resource; consumers: string[] }> {
  const byBalancer = new Map<string, { subject: Resource; consumers: string[] }>();
  for (const service of catalog.ofType(TYPE.endpointService)) {
    const needsAcceptance = booleanOf(service.properties.AcceptanceRequired) !== false;
    const consumers = catalog
      .linksTo(new Reference(service), TYPE.endpointServicePermissions, 'ServiceId')
      .flatMap(({ resource }) => itemsOf(resource.properties.AllowedPrincipals))
      .map(({ value }) => (needsAcceptance ? onAcceptance(nameOf(value)) : nameOf(value)));
    for (const { value } of itemsOf(service.properties.NetworkLoadBalancerArns)) {
      const subject = resourceOf(value, TYPE.loadBalancer) ?? service;
      byBalancer.set(subject.id, {
        subject,
        consumers: [...(byBalancer.get(subject.id)?.consumers ?? []), ...consumers],
      });
    }
  }
  return byBalancer;
}

const SHARED_SETTINGS = ['IngressClassParams', 'LoadBalancerConfiguration'];

/** Changed class parameters and Gateway configurations that no endpoint of the input uses. Those that do are elsewhere. */
export function sharedSettingChanges({ after }: Both<Model>, successors: ReadonlyMap<Subject, Subject>): Change[] {
  const used = new Set(after.endpoints.flatMap(({ related = [] }) => related));
  const specOf = (subject: Subject) =>
    isManifest(subject) && SHARED_SETTINGS.includes(subject.kind) ? identityOf(subject.body.spec) : undefined;
  return [...successors]
    .filter(([old, now]) => !used.has(now) && specOf(old) !== specOf(now))
    .map(([, subject]) => ({
      kind: 'unknown',
      subject,
      message: 'It changes, and the Ingresses or Gateways that it configures are not in the input.',
      fix: 'Compare those in the same run.',
    }));
}

/** New wide rules on groups that the input neither makes nor gives an endpoint. They may guard one elsewhere. */
export function outsideRuleChanges(models: Both<Model>): Change[] {
  const { before, after } = mapBoth(models, ({ aws: { catalog, clusters, loadBalancers } }) => {
    const guarding = new Set([...clusters, ...loadBalancers].flatMap(({ groups }) => groups.map(({ key }) => key)));
    return new Map(
      allRules(catalog)
        .filter(({ holder, peers }) => holder.type === TYPE.ingressRule && tooWideFamily(peers.sure))
        .flatMap((rule) => {
          const group = securityGroupOf(rule.holder.properties.GroupId ?? rule.holder.properties.GroupName ?? null);
          return group.maker || guarding.has(group.key)
            ? []
            : [[`${keyOf(group.value)} ${ruleIdentity(rule)}`, { rule, group }] as const];
        }),
    );
  });
  return [...after]
    .filter(([key]) => !before.has(key))
    .map(([, { rule, group }]) => ({
      kind: 'unknown',
      subject: rule.holder,
      message: `It newly admits ${listSome(rule.peers.sure.toStrings())} to the security group ${group.name}, whose members are not in the input.`,
      fix: 'Compare the stack that makes the group in the same run.',
    }));
}
