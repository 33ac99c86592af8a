// A custom resource runs code at deployment. The template shows the call that it makes, or at least the rights that it has.
import { parseEmbedded } from './embedded';
import { resourcesIn } from './references';
import { Resource, resourceOf } from './resource';
import { Stack } from './stack';
import { quote } from '../../../../core/text';
import { defined, groupBy, memoize } from '../../../collections';
import { isMapping, listOf, nameOf, textOf, Written } from '../../../model/data';
import { Verdict } from '../../../model/inventory';
import { at } from '../../cursor';
import { Action, changesAccess, isAccessService, isRead } from '../api-calls';
import { ACCESS_TYPES, isHarmlessService } from '../bearing';
import { TYPE } from '../types';

const ROLE = 'AWS::IAM::Role';
const POLICIES: readonly string[] = ['AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy'];

export const CALL_FIX =
  'Make the change a property of the resource itself. Or review it, and then acknowledge this finding.';

/** Undefined if it is irrelevant. */
export function customResourceVerdict(resource: Resource): Verdict | undefined {
  const listed = { kind: resource.type };
  const calls = defined([resource.properties.Create, resource.properties.Update].map(sdkCallIn));
  if (calls.length > 0) {
    const call = calls.find(changesAccess);
    if (call) {
      const cause = `This custom resource calls ${quote(call.name)}, whose effect is not judged.`;
      return { cause, fix: CALL_FIX, calls: calls.filter(changesAccess).map(spelt) };
    }
    return calls.every(isHarmless) ? undefined : listed;
  }

  const rights = rightsOf(resource);
  const allowed = rights.actions.filter(changesAccess).map(spelt);
  if (allowed.length > 0) {
    const cause = `The code of this custom resource is not read, and it may call ${quote(allowed[0])}.`;
    return { cause, fix: CALL_FIX, calls: rights.isComplete ? allowed : [...allowed, '*'] };
  }
  const [given] = rights.isComplete ? [] : resourcesIn(resource.properties, ...ACCESS_TYPES);
  if (!given) return listed;
  return {
    cause: `The code of this custom resource is not read, and it is given ${given.id}.`,
    fix: CALL_FIX,
    calls: ['*'],
  };
}

function spelt({ service, name }: Action): string {
  return `${service}:${name}`;
}

function isHarmless(action: Action): boolean {
  return (
    !changesAccess(action) && (isRead(action) || isAccessService(action.service) || isHarmlessService(action.service))
  );
}

/** As CDK's AwsCustomResource writes it, under any type name. */
function sdkCallIn(property: Written): Action | undefined {
  const call = isMapping(property) ? property : parseEmbedded(property);
  if (!isMapping(call) || call.service === undefined || call.action === undefined) return undefined;
  const service = nameOf(call.service).replace(/^@aws-sdk\/client-|-/g, '');
  return { service: service.toLowerCase(), name: nameOf(call.action) };
}

/** What the roles of its functions allow, and whether the template shows all of that. */
function rightsOf({ properties }: Resource): { actions: Action[]; isComplete: boolean } {
  const entry = resourceOf(properties.ServiceToken, TYPE.function);
  // CDK's provider framework passes the event on to functions that its environment names.
  const functions = entry ? [entry, ...resourcesIn(entry.properties.Environment, TYPE.function)] : [];
  const roles = functions.map((each) => resourceOf(each.properties.Role, ROLE));
  const rights = defined(roles).map(rightsOfRole);
  return {
    actions: rights.flatMap(({ actions }) => actions),
    isComplete: rights.length > 0 && rights.length === roles.length && rights.every(({ isComplete }) => isComplete),
  };
}

const rightsOfRole = memoize((role: Resource) => {
  const managed = listOf(role.properties.ManagedPolicyArns);
  const policies = [
    ...listOf(role.properties.Policies),
    ...(policiesByRole(role.owner).get(role) ?? []).map(({ policy }) => policy.properties),
    ...resourcesIn(managed, ...POLICIES).map(({ properties }) => properties),
  ];
  const names = policies
    .flatMap((policy) => listOf(at(policy, 'PolicyDocument', 'Statement')))
    .filter((statement) => at(statement, 'Effect') !== 'Deny')
    .flatMap((statement) => listOf(at(statement, 'Action') ?? '*'))
    .map((action) => textOf(action) ?? '*');
  const isShown = (arn: Written) =>
    resourceOf(arn, ...POLICIES) ?? /AWSLambda\w+ExecutionRole|ReadOnly/.test(nameOf(arn));
  return {
    actions: names.map((action): Action => {
      const [service, name = ''] = action.split(':');
      return { service: service.toLowerCase(), name };
    }),
    isComplete: !names.includes('*') && managed.every(isShown),
  };
});

const policiesByRole = memoize((stack: Stack) => {
  const resources = defined(Array.from(stack.section('Resources').keys(), (logicalId) => stack.resource(logicalId)));
  const attachments = resources
    .filter(({ type }) => POLICIES.includes(type))
    .flatMap((policy) => resourcesIn(policy.properties.Roles, ROLE).map((role) => ({ role, policy })));
  return groupBy(attachments, ({ role }) => role);
});
