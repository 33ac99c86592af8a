import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { PerimeterError } from '../core/errors';

/** The VPC's private subnets, or its isolated ones if it has none. */
export function privateOrIsolatedSubnets(vpc: ec2.IVpc): ec2.SubnetSelection {
  return { subnets: vpc.privateSubnets.length > 0 ? vpc.privateSubnets : vpc.isolatedSubnets };
}

/** The selected subnets that are not public. There must be one. */
export function requireNonPublicSubnets(
  vpc: ec2.IVpc,
  selections: readonly ec2.SubnetSelection[],
  where: string,
): ec2.ISubnet[] {
  const selected = selections.flatMap((selection) => vpc.selectSubnets(selection).subnets);
  const subnets = selected.filter((subnet) => !includes(vpc.publicSubnets, subnet));
  if (subnets.length > 0) return subnets;
  throw new PerimeterError('eks-no-private-subnets', {
    where,
    problem: `No private or isolated subnet of ${vpc.node.path} is selected, and the private endpoint is reached from those.`,
    fix: 'Add private subnets to the VPC, or select them in vpcSubnets.',
  });
}

export function isolatedAmong(vpc: ec2.IVpc, subnets: readonly ec2.ISubnet[]): ec2.ISubnet[] {
  return vpc.isolatedSubnets.filter((subnet) => includes(subnets, subnet));
}

function includes(subnets: readonly ec2.ISubnet[], { subnetId }: ec2.ISubnet): boolean {
  return subnets.some((subnet) => subnet.subnetId === subnetId);
}
