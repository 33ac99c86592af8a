// Where a listener's actions send requests, and what its rules ask of them first.
import { targetGroupNamedBy } from './target-groups';
import { AddressSet, isWholeInternet } from '../../../../core/addresses';
import { defined, unique } from '../../../collections';
import { nameOf } from '../../../model/data';
import { Guard, ListenerRule, TargetGroup } from '../../../model/load-balancer';
import { cidrIn } from '../../../model/peer';
import { Cursor } from '../../cursor';
import { Resources } from '../resources';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

/** The conditions that the model holds, each with the property for its values. */
const CONFIG_OF = {
  'path-pattern': 'PathPatternConfig',
  'host-header': 'HostHeaderConfig',
  'http-request-method': 'HttpRequestMethodConfig',
  'source-ip': 'SourceIpConfig',
};

const FINAL_ACTIONS = ['forward', 'redirect', 'fixed-response'];

/** `serving` leaves out the groups that have a weight of 0 wherever they are named. */
export function forwardedBy(
  resources: Resources,
  actions: readonly Cursor[],
): Record<'targetGroups' | 'serving', TargetGroup[]> {
  const forwards = actions.flatMap((action) => [action, ...action.at('ForwardConfig', 'TargetGroups').items()]);
  const groupsIn = (some: Cursor[]) =>
    unique(
      some.flatMap((forward) => forward.at('TargetGroupArn').items()).map((arn) => targetGroupNamedBy(resources, arn)),
    );
  return {
    targetGroups: groupsIn(forwards),
    serving: groupsIn(forwards.filter((forward) => forward.at('Weight').number().value !== 0)),
  };
}

/** @param holders the rules of a listener, and the listener itself for its default rule */
export function listenerRulesOf(
  resources: Resources,
  holders: readonly Resource[],
  verifiesClients: boolean,
): ListenerRule[] {
  return holders.map((subject) => {
    const isDefault = subject.kind === TYPE.listener;
    const actions = subject.at(isDefault ? 'DefaultActions' : 'Actions').items();
    const conditions = subject.at('Conditions').items();
    const paths = valuesOf(conditions, 'path-pattern');
    return {
      subject,
      priority: isDefault ? Infinity : subject.at('Priority').number().value,
      targetGroups: forwardedBy(resources, actions).serving,
      guards: defined([
        ...actions.map(guardOf),
        verifiesClients ? 'client-certificate' : undefined,
        restrictsSources(valuesOf(conditions, 'source-ip')) ? 'source' : undefined,
      ]),
      paths: paths?.some((path) => path === '*' || path === '/*') ? undefined : paths,
      hosts: valuesOf(conditions, 'host-header'),
      methods: valuesOf(conditions, 'http-request-method'),
      hasOtherConditions: conditions.some(
        (condition) => !Object.hasOwn(CONFIG_OF, nameOf(condition.at('Field').written)),
      ),
    };
  });
}

function guardOf(action: Cursor): Guard | undefined {
  const type = action.at('Type').text().value ?? '';
  if (FINAL_ACTIONS.includes(type)) return undefined;
  if (type === 'jwt-validation') return 'token';
  if (!type.startsWith('authenticate-')) return 'unknown';
  const config = action.at('AuthenticateOidcConfig').or(action.at('AuthenticateCognitoConfig'));
  return config.at('OnUnauthenticatedRequest').written === 'allow' ? undefined : 'sign-in';
}

/** Undefined if there is no such condition. */
function valuesOf(conditions: readonly Cursor[], field: keyof typeof CONFIG_OF): string[] | undefined {
  const condition = conditions.find((each) => each.at('Field').written === field);
  if (!condition) return undefined;
  const lists = [condition, condition.at(CONFIG_OF[field])].flatMap((each) => [
    each.at('Values'),
    each.at('RegexValues'),
  ]);
  return lists.flatMap((list) => list.items()).map(({ written }) => nameOf(written));
}

function restrictsSources(ranges: readonly string[] | undefined): boolean {
  return ranges !== undefined && !isWholeInternet(AddressSet.of(defined(ranges.map(cidrIn))));
}
