// What runs a program in the VPC, with the endpoints that it is told of and the ways in which anyone may invoke it.
import { loadBalancerAt } from './boot-scripts';
import { APP_RUNNER_SERVICE, hostOf, SERVERLESS_FUNCTION } from './hosts';
import { defined, groupBy, memoize, unique } from '../../../collections';
import { listOf, textOf } from '../../../model/data';
import { Workload } from '../../../model/host';
import { Subject } from '../../../model/subject';
import { Resources } from '../resources';
import { referencesIn, resourcesIn } from '../template/references';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

const TASK_DEFINITION = 'AWS::ECS::TaskDefinition';
const FUNCTION_URL = 'AWS::Lambda::Url';
const HTTP_API_ROUTE = 'AWS::ApiGatewayV2::Route';
const FUNCTIONS = [TYPE.function, SERVERLESS_FUNCTION];
const FUNCTION_VERSIONS = ['AWS::Lambda::Alias', 'AWS::Lambda::Version'];

export function workloadsIn(resources: Resources): Workload[] {
  const invokers = publicInvokersIn(resources);
  const targets = resources.ofType(TYPE.targetGroup).flatMap(functionsBehind);
  const workloadsOf = (kind: Workload['kind'], some: readonly Resource[]) =>
    some.flatMap((resource) => {
      const host = hostOf(resources, resource);
      if (!host) return [];
      return {
        host,
        kind,
        knows: endpointsKnownTo(resources, resource),
        elasticIps: elasticIpsOf(resources, resource),
        publicInvokers: (invokers.get(resource) ?? []).map(({ invoker }) => invoker),
      };
    });
  return [
    ...workloadsOf('machine', resources.ofType(TYPE.instance, TYPE.autoScalingGroup)),
    ...workloadsOf('task', resources.ofType(TYPE.ecsService, APP_RUNNER_SERVICE)),
    // Nothing else reaches a function, so the others need not be evaluated.
    ...workloadsOf(
      'function',
      unique([...invokers.keys(), ...targets]).filter(({ kind }) => FUNCTIONS.includes(kind)),
    ),
  ];
}

function endpointsKnownTo(resources: Resources, resource: Resource): Subject[] {
  const definitions = resourcesIn(resource.properties, TYPE.launchTemplate, TYPE.launchConfiguration, TASK_DEFINITION);
  const programs = [resource, ...definitions].map((each) => [
    each.at('UserData').or(each.at('LaunchTemplateData', 'UserData')).written ?? null,
    ...['ContainerDefinitions', 'SourceConfiguration', 'Environment', 'Code', 'InlineCode'].map(
      (name) => each.properties[name] ?? null,
    ),
  ]);
  const endpoints = referencesIn(programs).map(
    (reference) => resourceOf(reference, TYPE.cluster) ?? loadBalancerAt(resources, reference),
  );
  return unique(defined(endpoints));
}

function elasticIpsOf(resources: Resources, instance: Resource): Resource[] {
  const linked = (type: string) =>
    resources.linksTo(instance.reference(), type, 'InstanceId').map(({ resource }) => resource);
  const associated = linked(TYPE.elasticIpAssociation).flatMap(({ properties }) =>
    resourcesIn(properties, TYPE.elasticIp),
  );
  return [...linked(TYPE.elasticIp), ...associated];
}

/** By the function or service that they invoke without asking who calls. */
const publicInvokersIn = memoize((resources: Resources) => {
  const isOpen = ({ properties }: Resource) =>
    textOf(properties.AuthType ?? properties.AuthorizationType, 'NONE') === 'NONE';
  const invocations = resources
    .ofType(FUNCTION_URL, TYPE.restApiMethod, HTTP_API_ROUTE)
    .filter((invoker) => isOpen(invoker) && !isOfPrivateApi(invoker))
    .flatMap((invoker) => functionsBehind(invoker).map((invoked) => ({ invoker, invoked })));
  const ownUrls = resources.ofType(SERVERLESS_FUNCTION, APP_RUNNER_SERVICE).filter(hasPublicUrl);
  return groupBy(
    [...invocations, ...ownUrls.map((each) => ({ invoker: each, invoked: each }))],
    ({ invoked }) => invoked,
  );
});

function hasPublicUrl(resource: Resource): boolean {
  if (resource.kind === SERVERLESS_FUNCTION) return resource.at('FunctionUrlConfig', 'AuthType').written === 'NONE';
  return (
    resource.at('NetworkConfiguration', 'IngressConfiguration', 'IsPubliclyAccessible').boolean(true).value === true
  );
}

function isOfPrivateApi({ properties }: Resource): boolean {
  const types = resourceOf(properties.RestApiId, TYPE.restApi)?.at('EndpointConfiguration', 'Types');
  return listOf(types?.written).includes('PRIVATE');
}

function functionsBehind(invoker: Resource): Resource[] {
  const integrations = [invoker, ...resourcesIn(invoker.properties, TYPE.httpApiIntegration)];
  const versions = integrations.flatMap(({ properties }) => resourcesIn(properties, ...FUNCTION_VERSIONS));
  return unique([...integrations, ...versions].flatMap(({ properties }) => resourcesIn(properties, ...FUNCTIONS)));
}
