import { Token } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { SlotPlacement } from './control-plane';
import { KubeadmClusterProps, KubeadmControlPlaneOptions } from './props';
import { PerimeterError } from '../../core/errors';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { warn } from '../../private/warn';
import { requireKnown } from '../config/refuse';

const CONTROL_PLANE_SIZES = [1, 3, 5];
/** Instance types with fewer than the 2 CPUs and 2 GiB that kubeadm requires. */
const TOO_SMALL = /\.(nano|micro)$|^t2\.small$|^[^t].*\.medium$/;

export function selectSubnets(scope: Construct, { vpc, vpcSubnets }: KubeadmClusterProps): ec2.SelectedSubnets {
  const refuse = (problem: string, fix: string): never => {
    throw new PerimeterError('cluster-subnets', { where: scope.node.path, problem, fix });
  };
  if (!vpcSubnets && vpc.privateSubnets.length === 0) {
    refuse(
      'The VPC has no private subnets with a way out, and machines must download packages and images.',
      'Add some, or choose subnets with vpcSubnets.',
    );
  }
  const selected = vpc.selectSubnets(vpcSubnets ?? { subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS });
  // Until a VPC lookup has run, CDK gives a dummy VPC that lacks the user's subnet groups.
  if (selected.isPendingLookup) return vpc.selectSubnets({ subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS });
  if (selected.subnets.length === 0) refuse('vpcSubnets selects no subnet.', 'Select private subnets with a way out.');
  if (selected.hasPublic) {
    refuse(
      'vpcSubnets selects public subnets, where the machines, having no public address, could reach nothing.',
      'Select private subnets with a way out.',
    );
  }
  if (selected.subnets.some((subnet) => vpc.isolatedSubnets.includes(subnet))) {
    warn(scope, {
      code: 'cluster-no-egress',
      message:
        'The machines are in isolated subnets. They boot only if a route of yours reaches the package repositories, the image registries and AWS.',
    });
  }
  return selected;
}

/** Assigns the slots to availability zones, round robin. */
export function placeSlots(
  scope: Construct,
  selected: ec2.SelectedSubnets,
  options: KubeadmControlPlaneOptions,
): SlotPlacement[] {
  const where = scope.node.path;
  const generations = volumeGenerations(where, options);
  const instanceType = String(options.instanceType ?? '');
  if (!Token.isUnresolved(instanceType) && TOO_SMALL.test(instanceType)) {
    throw new PerimeterError('instance-too-small', {
      where,
      problem: `The control plane's instance type is ${quote(instanceType)}, and kubeadm requires 2 CPUs and 2 GiB.`,
      fix: 'Use t3.medium or larger.',
    });
  }

  // The first subnet of each zone.
  const zones = selected.subnets.filter(
    (subnet, _, all) => all.find((other) => other.availabilityZone === subnet.availabilityZone) === subnet,
  );
  if (!selected.isPendingLookup && Math.min(generations.length, zones.length) < 3) {
    warn(scope, {
      code: 'control-plane-zones',
      message:
        generations.length === 1
          ? 'With one control-plane machine, every update stops the API and one volume holds all data. The count cannot change later.'
          : `The control plane spans ${zones.length} zone${zones.length > 1 ? 's' : ''}, so losing one can stop it, and it cannot be moved later. Give it subnets in three; a stack without env sees only two.`,
    });
  }
  return generations.map((volumeGeneration, slot) => ({ subnet: zones[slot % zones.length], volumeGeneration }));
}

function volumeGenerations(
  where: string,
  { count = 3, volumeGenerations: given }: KubeadmControlPlaneOptions,
): number[] {
  requireKnown(where, 'controlPlane.count', count);
  if (!CONTROL_PLANE_SIZES.includes(count)) {
    throw new PerimeterError('control-plane-count', {
      where,
      problem: `controlPlane.count is ${quote(count)}.`,
      fix: 'Use 1, 3 or 5: etcd needs a majority.',
    });
  }
  if (given && given.length !== count) {
    throw new PerimeterError('control-plane-count', {
      where,
      problem: `controlPlane.volumeGenerations is ${quote(given)}, but there are ${count} slots.`,
      fix: 'Give one number for each slot; 0 is its first volume.',
    });
  }
  return (given ?? Array<number>(count).fill(0)).map((generation) =>
    requireWithin(where, 'A volume generation', generation, { min: 0, max: 9999 }),
  );
}
