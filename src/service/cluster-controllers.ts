import { CfnResource, Names, Stack } from 'aws-cdk-lib';
import { CfnCluster } from 'aws-cdk-lib/aws-eks';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import { Construct, IConstruct } from 'constructs';
import { requireKubectlHandler } from './kubectl-handler';
import { requireController, spelt } from './manifest/draft';
import { ControllerId, CONTROLLERS, isCloudProvider } from '../core/controllers';
import { PerimeterError } from '../core/errors';

/** The controller that acts for a construct, and what the app tells of it. */
export interface ClusterController {
  readonly id: ControllerId;
  /** The release of the Load Balancer Controller, where it is the one and CDK installs it. */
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
  const installation = installationIn(scope, cluster);
  const values = installation ? helmValuesOf(installation) : '';
  // Until its pods are ready, its webhook fails the creation of any Service.
  if (installation) scope.node.addDependency(installation);

  if (given === undefined && !installation && autoMode === undefined) {
    refuse(
      `The controllers of the cluster ${cluster.node.path} cannot be seen from here.`,
      'Set the prop "controller".',
    );
  }
  const id = requireController(
    where,
    given ?? (installation ? 'load-balancer-controller' : autoMode ? 'auto-mode' : 'cloud-provider-nlb'),
  );
  if (id === 'auto-mode' && autoMode === false) {
    refuse('Auto Mode is off in this cluster, so nothing would act.', 'Remove the prop "controller".');
  }

  const hasWebhook = installation && !/"enableServiceMutatorWebhook\\*":false/.test(values);
  const claimant = hasWebhook ? 'load-balancer-controller' : autoMode ? 'auto-mode' : undefined;
  if (isCloudProvider(id) && claimant) {
    refuse(
      `In this cluster ${CONTROLLERS[claimant].title} takes the Services that are meant for the cloud provider.`,
      `Use ${spelt(claimant)}.`,
    );
  }
  return {
    id,
    version: id === 'load-balancer-controller' ? /"tag\\*":\\*"(v\d+\.\d+\.\d+)/.exec(values)?.[1] : undefined,
  };
}

/** Unknown for an imported cluster. */
function hasAutoMode(cluster: eks.ICluster): boolean | undefined {
  const resource = cluster.node.defaultChild;
  if (!CfnCluster.isCfnCluster(resource)) return undefined;
  const enabled = Stack.of(cluster).resolve(resource.kubernetesNetworkConfig)?.elasticLoadBalancing?.enabled ?? false;
  return typeof enabled === 'boolean' ? enabled : undefined;
}

/** From the cluster's prop `albController`, or from `AlbController.create`, which gives it this ID. */
function installationIn(scope: Construct, cluster: eks.ICluster): IConstruct | undefined {
  const id = `${Names.nodeUniqueId(cluster.node)}-AlbController`;
  return (
    (cluster as eks.Cluster).albController ??
    Stack.of(cluster).node.tryFindChild(id) ??
    Stack.of(scope).node.tryFindChild(id)
  );
}

/** The chart's values as JSON, with its quotes escaped. CDK has no public way to read them. */
function helmValuesOf(installation: IConstruct): string {
  const chart = installation.node
    .findAll()
    .find((child) => CfnResource.isCfnResource(child) && child.cfnResourceType === eks.HelmChart.RESOURCE_TYPE);
  const values = (chart as { cfnProperties?: Record<string, unknown> } | undefined)?.cfnProperties?.Values;
  return JSON.stringify(Stack.of(installation).resolve(values) ?? '');
}
