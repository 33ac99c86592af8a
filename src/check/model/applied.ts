import { CHART_TYPE, PATCH_TYPE } from './kubernetes/types';
import { Inputs } from '../read/inputs';

const results = new WeakSet<Inputs>();

/** The inputs once a deployment has applied its patches and installed its charts. Doing it again changes nothing. */
export function asApplied<Read extends Inputs>(read: Read): Read {
  const usesKubernetes =
    read.manifests.length > 0 || read.resources.some(({ type }) => type === PATCH_TYPE || type === CHART_TYPE);
  if (results.has(read) || !usesKubernetes) return read;
  /* eslint-disable @typescript-eslint/no-require-imports -- most templates need neither */
  const { withPatches } = require('./kubernetes/patches') as typeof import('./kubernetes/patches');
  const { unseenBalancers } = require('./kubernetes/charts') as typeof import('./kubernetes/charts');
  /* eslint-enable @typescript-eslint/no-require-imports */
  const { manifests, unread } = withPatches(read);
  const inputs = { ...read, manifests, unread: [...read.unread, ...unread, ...unseenBalancers(read)] };
  results.add(inputs);
  return inputs;
}
