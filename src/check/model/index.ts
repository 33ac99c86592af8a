import { asApplied } from './applied';
import { AwsModel, awsModel } from './aws';
import { Endpoint } from './endpoint';
import type { KubernetesModel } from './kubernetes';
import { Inputs } from '../read/inputs';

/** What the inputs mean: every endpoint, and who can reach it. Rules and reports read only this. */
export interface Model {
  readonly inputs: Inputs;
  readonly aws: AwsModel;
  readonly kubernetes: KubernetesModel;
  readonly endpoints: readonly Endpoint[];
}

export function buildModel(read: Inputs): Model {
  const inputs = asApplied(read);
  const aws = awsModel(inputs);
  let built: KubernetesModel | undefined;
  // Loaded on demand: most templates hold no manifest.
  const kubernetes = () =>
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    (built ??= (require('./kubernetes') as typeof import('./kubernetes')).kubernetesModel(
      inputs.manifests,
      aws.catalog,
    ));
  return {
    inputs,
    aws,
    endpoints: [...aws.endpoints, ...(inputs.manifests.length > 0 ? kubernetes().endpoints : [])],
    get kubernetes() {
      return kubernetes();
    },
  };
}
