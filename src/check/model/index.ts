import { Endpoint } from './endpoint';
import { Inputs } from '../read/inputs';

/** What the inputs mean: every endpoint, and who can reach it. Rules and reports read only this. */
export interface Model {
  readonly inputs: Inputs;
  readonly endpoints: readonly Endpoint[];
}

export function buildModel(inputs: Inputs): Model {
  const endpoints: Endpoint[] = [];
  return { inputs, endpoints };
}
