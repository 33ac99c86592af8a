import * as eks from 'aws-cdk-lib/aws-eks-v2';
import { PerimeterError } from '../core/errors';

export function requireKubectlHandler(where: string, cluster: eks.ICluster): void {
  if (cluster?.kubectlProvider) return;
  throw new PerimeterError('kubectl-handler-required', {
    where,
    problem: cluster
      ? `The cluster ${cluster.node.path} has no kubectl handler, which applies manifests.`
      : 'The prop "cluster" is missing.',
    fix: 'Create the cluster with kubectlLayer or kubectlProviderOptions, or import it with kubectlProvider.',
  });
}
