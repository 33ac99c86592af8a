import { CfnResource, Names, Stack } from 'aws-cdk-lib';
import { CfnCluster } from 'aws-cdk-lib/aws-eks';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import { Construct, IConstruct } from 'constructs';
import { requireKubectlHandler } from './kubectl-handler';
import { enumMemberName, requireController } from './manifest/annotation-writer';
import { ControllerId, CONTROLLERS, isCloudProvider } from '../core/controllers';
import { PerimeterError } from '../core/errors';

/** The controller that will handle a Service or a TargetGroupBinding. */
export interface ClusterController {
  readonly id: ControllerId;
  /** The release of the Load Balancer Controller, if that is the controller and CDK installs it. */
  readonly version?: string;
}

/** Picks or checks the controller, and makes `scope` wait for the Load Balancer Controller wherever CDK installs one. */
export function useController(
  scope: Construct,
  cluster: eks.ICluster,
  given: ControllerId | undefined,
): ClusterController {
  const where = scope.node.path;
  requireKubectlHandler(where, cluster);
  const refuse = (problem: string, fix: string): never => {
    throw new PerimeterError('service-controller-mismatch', { where, problem, fix });
  };
  const autoMode = hasAutoMode(cluster);
  const albController = findAlbController(scope, cluster);
  const values = albController ? helmValuesOf(albController) : '';
  // Until its pods are ready, its webhook fails the creation of any Service.
  if (albController) scope.node.addDependency(albController);

  if (given === undefined && !albController && autoMode === undefined) {
    refuse(
      `The controllers of the cluster ${cluster.node.path} cannot be seen from here.`,
      'Set the prop "controller".',
    );
  }
  const builtIn = autoMode ? 'auto-mode' : 'cloud-provider-nlb';
  const detected = albController ? 'load-balancer-controller' : builtIn;
  const id = requireController(where, given ?? detected);
  if (id === 'auto-mode' && autoMode === false) {
    refuse('Auto Mode is off in this cluster, so nothing would act.', 'Remove the prop "controller".');
  }

  const hasWebhook = albController && !/"enableServiceMutatorWebhook\\*":false/.test(values);
  // The webhook and Auto Mode each write their class into a Service that has none, so the cloud provider ignores it.
  if (isCloudProvider(id) && (hasWebhook || autoMode)) {
    const claimant = hasWebhook ? 'load-balancer-controller' : 'auto-mode';
    refuse(
      `In this cluster ${CONTROLLERS[claimant].title} takes the Services that are meant for the cloud provider.`,
      `Use ${enumMemberName(claimant)}.`,
    );
  }
  const imageTag = /"tag\\*":\\*"(v\d+\.\d+\.\d+)/.exec(values)?.[1];
  return { id, version: id === 'load-balancer-controller' ? imageTag : undefined };
}

/** Unknown for an imported cluster. */
function hasAutoMode(cluster: eks.ICluster): boolean | undefined {
  const resource = cluster.node.defaultChild;
  if (!CfnCluster.isCfnCluster(resource)) return undefined;
  const enabled = Stack.of(cluster).resolve(resource.kubernetesNetworkConfig)?.elasticLoadBalancing?.enabled ?? false;
  return typeof enabled === 'boolean' ? enabled : undefined;
}

/**
 * The Load Balancer Controller that CDK installs,
 * through the prop `albController` or through `AlbController.create`.
 */
function findAlbController(scope: Construct, cluster: eks.ICluster): IConstruct | undefined {
  // The construct ID that `AlbController.create` uses.
  const id = `${Names.nodeUniqueId(cluster.node)}-AlbController`;
  return (
    (cluster as eks.Cluster).albController ??
    Stack.of(cluster).node.tryFindChild(id) ??
    Stack.of(scope).node.tryFindChild(id)
  );
}

/** The chart's values as JSON, with its quotes escaped. CDK has no public way to read them. */
function helmValuesOf(albController: IConstruct): string {
  const chart = albController.node
    .findAll()
    .find((child) => CfnResource.isCfnResource(child) && child.cfnResourceType === eks.HelmChart.RESOURCE_TYPE);
  const values = (chart as { cfnProperties?: Record<string, unknown> } | undefined)?.cfnProperties?.Values;
  return JSON.stringify(Stack.of(albController).resolve(values) ?? '');
}
