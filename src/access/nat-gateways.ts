import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { elasticIpOf, Entry, rangeEntry } from './entry';
import { PerimeterError } from '../core/errors';

/** One entry for the Elastic IP of each public NAT gateway of the VPC. */
export function natGatewayEntries(vpc: ec2.IVpc): Entry[] {
  const refuse = (problem: string): never => {
    throw new PerimeterError('nat-addresses-unknown', {
      where: vpc.node.path,
      problem,
      fix: 'Name the public addresses with Allowlist.of instead.',
    });
  };

  const gateways = vpc.node
    .findAll()
    .filter(ec2.CfnNatGateway.isCfnNatGateway)
    .filter((gateway) => gateway.connectivityType !== 'private');
  if (gateways.length === 0) {
    refuse('This app creates no NAT gateway in the VPC: it is looked up or imported, has none, or uses NAT instances.');
  }
  return gateways.flatMap((gateway) =>
    [gateway.allocationId, ...(gateway.secondaryAllocationIds ?? [])].map((allocationId) => {
      const address =
        elasticIpOf(allocationId) ??
        refuse(`${gateway.node.path} uses an existing Elastic IP, whose address a template cannot read.`);
      return { ...rangeEntry(address.ref, 'Allowlist.natGatewaysOf'), label: 'NAT gateway' };
    }),
  );
}
