import { AwsModel, awsModel } from './aws';
import { Endpoint } from './endpoint';
import { KubernetesModel, kubernetesModel } from './kubernetes';
import { Inputs } from '../read/inputs';

/** What the inputs mean: every endpoint, and who can reach it. Rules and reports read only this. */
export interface Model {
  readonly inputs: Inputs;
  readonly aws: AwsModel;
  readonly kubernetes: KubernetesModel;
  readonly endpoints: readonly Endpoint[];
}

export function buildModel(inputs: Inputs): Model {
  const aws = awsModel(inputs);
  const kubernetes = kubernetesModel(inputs.manifests, aws.catalog);
  const endpoints: Endpoint[] = [...aws.endpoints, ...kubernetes.endpoints];
  return { inputs, aws, kubernetes, endpoints };
}
