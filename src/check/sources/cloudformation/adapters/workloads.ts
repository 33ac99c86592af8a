// What runs a program in the VPC, with the endpoints that it is told of and the ways in which anyone may invoke it.
import { loadBalancerAt } from './boot-scripts';
import { clusterNamedBy } from './cluster-members';
import { APP_RUNNER_SERVICE, BUILD_PROJECT, hostOf, SERVERLESS_FUNCTION } from './hosts';
import { defined, groupBy, memoize, unique, without } from '../../../collections';
import { listOf, textOf, Written } from '../../../model/data';
import { Workload } from '../../../model/host';
import { Subject } from '../../../model/subject';
import { Resources } from '../resources';
import { leavesOf, referencesIn, resourcesIn } from '../template/references';
import { Resource, resourceOf } from '../template/resource';
import { TYPE } from '../types';

const TASK_DEFINITION = 'AWS::ECS::TaskDefinition';
const FUNCTION_URL = 'AWS::Lambda::Url';
const HTTP_API_ROUTE = 'AWS::ApiGatewayV2::Route';
const FUNCTIONS = [TYPE.function, SERVERLESS_FUNCTION];
const FUNCTION_VERSIONS = ['AWS::Lambda::Alias', 'AWS::Lambda::Version'];
const ROLE = 'AWS::IAM::Role';
const INSTANCE_PROFILE = 'AWS::IAM::InstanceProfile';
const KUBERNETES_CLIENT = /\b(kubectl|helm|helmfile|update-kubeconfig|eks get-token)\b/;

export function workloadsIn(resources: Resources): Workload[] {
  const invokers = publicInvokersIn(resources);
  const functions = resources.ofType(...FUNCTIONS);
  const workloadsOf = (kind: Workload['kind'], some: readonly Resource[]) =>
    some.flatMap((resource) => {
      const host = hostOf(resources, resource);
      if (!host) return [];
      return {
        host,
        kind,
        knows: endpointsKnownTo(resources, resource),
        calls: clustersCalledBy(resources, resource),
        elasticIps: elasticIpsOf(resources, resource),
        publicInvokers: (invokers.get(resource) ?? []).map(({ invoker }) => invoker),
      };
    });
  return [
    ...workloadsOf('machine', resources.ofType(TYPE.instance, TYPE.autoScalingGroup)),
    ...workloadsOf('task', resources.ofType(TYPE.ecsService, APP_RUNNER_SERVICE)),
    ...workloadsOf('function', without(functions, functions.flatMap(providerFunctionsOf))),
    ...workloadsOf('build', resources.ofType(BUILD_PROJECT)),
  ];
}

/** The entry of CDK's provider framework with its handler, such as the kubectl handler. They run only during a deployment. */
function providerFunctionsOf(entry: Resource): Resource[] {
  const handler = resourceOf(entry.at('Environment', 'Variables', 'USER_ON_EVENT_FUNCTION_ARN').written, TYPE.function);
  return handler ? [entry, handler] : [];
}

const definitionsOf = memoize((resource: Resource) => [
  resource,
  ...resourcesIn(resource.properties, TYPE.launchTemplate, TYPE.launchConfiguration, TASK_DEFINITION),
]);

function programsOf(resource: Resource): Written {
  return definitionsOf(resource).map((each) => [
    each.at('UserData').or(each.at('LaunchTemplateData', 'UserData')).written ?? null,
    ...['ContainerDefinitions', 'SourceConfiguration', 'Source', 'Environment', 'Code', 'InlineCode'].map(
      (name) => each.properties[name] ?? null,
    ),
  ]);
}

function endpointsKnownTo(resources: Resources, resource: Resource): Subject[] {
  const endpoints = referencesIn(programsOf(resource)).map(
    (reference) => resourceOf(reference, TYPE.cluster) ?? loadBalancerAt(resources, reference),
  );
  return unique(defined(endpoints));
}

function clustersCalledBy(resources: Resources, resource: Resource): Subject[] {
  const programs = programsOf(resource);
  const runsClient = leavesOf(programs).some((leaf) => KUBERNETES_CLIENT.test(textOf(leaf) ?? ''));
  // The name alone may be for a tag, a metric or a call to EKS itself.
  const given = referencesIn(programs).filter(({ attribute }) => runsClient || attribute === 'Endpoint');

  const entries = rolesOf(resource)
    .flatMap((role) => resources.linksTo(role.reference('Arn'), TYPE.accessEntry, 'PrincipalArn'))
    .map((link) => link.resource)
    .filter(({ properties }) => textOf(properties.Type, 'STANDARD') === 'STANDARD');
  return unique(
    defined([
      ...given.map((reference) => resourceOf(reference, TYPE.cluster)),
      ...entries.map((entry) => clusterNamedBy(resources, entry, entry.properties.ClusterName)),
    ]),
  );
}

function rolesOf(resource: Resource): Resource[] {
  const definitions = definitionsOf(resource);
  const profiles = definitions.flatMap(({ properties }) => resourcesIn(properties, INSTANCE_PROFILE));
  return [...definitions, ...profiles].flatMap(({ properties: { Role, Roles, ServiceRole, TaskRoleArn } }) =>
    [Role, Roles, ServiceRole, TaskRoleArn].flatMap((value) => resourcesIn(value, ROLE)),
  );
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
