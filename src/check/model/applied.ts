import { chartsWithBalancers } from './kubernetes/charts';
import { withPatches } from './kubernetes/patches';
import { Inputs } from '../read/inputs';

const results = new WeakSet<Inputs>();

/** The inputs once a deployment has applied its patches and installed its charts. Doing it again changes nothing. */
export function asApplied<Read extends Inputs>(read: Read): Read {
  if (results.has(read)) return read;
  const { manifests, unread } = withPatches(read);
  const inputs = { ...read, manifests, unread: [...read.unread, ...unread, ...chartsWithBalancers(read.resources)] };
  results.add(inputs);
  return inputs;
}
