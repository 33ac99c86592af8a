// The settings of a live cluster that EKS changes only in one direction, or only by steps.
import { propertyOf, subjectsIn } from './replacement';
import { Effect } from '../../../change';
import { unique } from '../../../collections';
import { booleanOf, isAbsent, textOf } from '../../../model/data';
import { vpcOf, zonesOf } from '../../../model/network';
import { Both, differ, mapBoth } from '../../../pair';
import { TemplateCluster } from '../adapters/clusters';
import { Resource } from '../template/resource';

const AUTHENTICATION_MODES = ['CONFIG_MAP', 'API_AND_CONFIG_MAP', 'API'];

/** EKS turns these on and off together. */
const AUTO_MODE_SWITCHES = [
  'ComputeConfig.Enabled',
  'KubernetesNetworkConfig.ElasticLoadBalancing.Enabled',
  'StorageConfig.BlockStorage.Enabled',
];

export function* refusedByEks(clusters: Both<TemplateCluster>): Iterable<Effect> {
  const resources = subjectsIn(clusters);
  yield* authenticationMode(resources);
  yield* version(resources);
  yield* subnets(clusters);
  yield* autoMode(resources);

  const egress = propertyOf(resources, 'ResourcesVpcConfig.ControlPlaneEgressMode');
  if (egress.before === 'CUSTOMER_ROUTED' && egress.after === 'AWS_MANAGED') {
    yield {
      kind: 'update-fails',
      message: 'ControlPlaneEgressMode cannot go back from CUSTOMER_ROUTED to AWS_MANAGED.',
      fix: 'Keep it as it was.',
    };
  }
}

function* authenticationMode(resources: Both<Resource>): Iterable<Effect> {
  const written = propertyOf(resources, 'AccessConfig.AuthenticationMode');
  const modes = mapBoth(written, (mode) => textOf(mode, AUTHENTICATION_MODES[0]));
  if (!differ(written) || (modes.before !== undefined && modes.before === modes.after)) return;

  const { before, after } = mapBoth(modes, (mode = '') => AUTHENTICATION_MODES.indexOf(mode));
  const rule = `EKS goes one step at a time, and one way: ${AUTHENTICATION_MODES.join(', ')}.`;
  const change = `AuthenticationMode changes from ${modes.before} to ${modes.after}.`;
  if (before < 0 || after < 0) {
    yield { kind: 'unknown', message: `AuthenticationMode changes, and is not known on one side. ${rule}` };
  } else if (isAbsent(written.after)) {
    yield {
      kind: 'unknown',
      message: `AuthenticationMode is dropped, and the cluster cannot go back from ${modes.before} to the default.`,
      fix: `Write ${modes.before} out.`,
    };
  } else if (after !== before + 1) {
    const fix = after < before ? `Keep ${modes.before}.` : `Deploy ${AUTHENTICATION_MODES[before + 1]} first.`;
    yield { kind: 'update-fails', message: `${change} ${rule}`, fix };
  } else if (modes.after === 'API') {
    yield {
      kind: 'setting',
      message: `${change} Whoever only aws-auth names loses access, nodes included, and there is no way back.`,
      fix: 'Give each of them an access entry first.',
    };
  } else {
    yield { kind: 'other', message: `${change} Access entries now count beside aws-auth.` };
  }
}

function* version(resources: Both<Resource>): Iterable<Effect> {
  const versions = mapBoth(propertyOf(resources, 'Version'), (written) => textOf(written) ?? '');
  const { before, after } = mapBoth(versions, (text) => Number(/^1\.(\d\d+)$/.exec(text)?.[1]));
  const change = `Version changes from ${versions.before} to ${versions.after}`;
  if (Math.abs(after - before) > 1) {
    yield {
      kind: 'update-fails',
      message: `${change}, and EKS moves by one minor version at a time.`,
      fix: after > before ? `Deploy 1.${before + 1} first.` : `Keep ${versions.before}.`,
    };
  } else if (after < before) {
    yield { kind: 'unknown', message: `${change}. EKS goes back only within 7 days of the upgrade.` };
  }
}

function* subnets(clusters: Both<TemplateCluster>): Iterable<Effect> {
  const fix = 'Keep a subnet in each of its zones, in its own VPC, or make a new cluster.';
  const vpcs = mapBoth(clusters, (cluster) => vpcOf(cluster.subnets)?.subject.address);
  if (vpcs.before && vpcs.after && vpcs.before !== vpcs.after) {
    yield { kind: 'update-fails', message: 'Its subnets move to another VPC, which EKS refuses.', fix };
    return;
  }
  const areComparable = zonesOf([...clusters.before.subnets, ...clusters.after.subnets]) !== undefined;
  const zones = mapBoth(clusters, (cluster) => unique(zonesOf(cluster.subnets) ?? []).sort());
  if (areComparable && zones.before.length > 0 && zones.after.length > 0 && differ(zones)) {
    const message = 'Its subnets lie in other zones than before, and EKS keeps a cluster to its first set of zones.';
    yield { kind: 'update-fails', message, fix };
  }
}

function* autoMode(resources: Both<Resource>): Iterable<Effect> {
  const switches = AUTO_MODE_SWITCHES.map((name) => mapBoth(propertyOf(resources, name), (on) => booleanOf(on, false)));
  if (switches.some(({ before, after }) => before === undefined || after === undefined)) return;
  if (switches.every(({ before, after }) => before === after)) return;

  if (unique(switches.map(({ after }) => after)).length > 1) {
    yield {
      kind: 'update-fails',
      message: 'EKS turns the compute, load balancing and block storage of Auto Mode on or off only together.',
      fix: `Give ${AUTO_MODE_SWITCHES.join(', ')} the same value.`,
    };
  } else if (!switches[0].after) {
    yield {
      kind: 'outage',
      message: 'Auto Mode is turned off, and EKS deletes the nodes and load balancers that it made.',
    };
  }
}
