import { AddressSet, Cidr, PUBLIC_SPACE } from './addresses';

export const EKS_API_PORT = 443;

/** The VPC endpoint services, after `com.amazonaws.<region>.`, that each part of a cluster needs where it has no route to the internet. */
export const EKS_ENDPOINT_SERVICES = {
  nodes: ['ec2', 'ecr.api', 'ecr.dkr', 's3'],
  /** IAM roles for service accounts, and Pod Identity. */
  podCredentials: ['sts', 'eks-auth'],
  /** CDK's handler reads the cluster and signs a token; its framework function invokes it and replies through S3. */
  kubectlHandler: ['eks', 'sts', 'lambda', 's3'],
  loadBalancerController: ['elasticloadbalancing'],
} as const;

/**
 * Whether a block of `PublicAccessCidrs` lies in reserved address space, which includes the documentation ranges.
 * EKS refuses a block that is `reserved`. Whether it accepts one that only `encloses` a reserved range is unconfirmed,
 * except for /0, which it accepts.
 */
export function reservedOverlap(cidr: Cidr): 'none' | 'encloses' | 'reserved' {
  const addresses = AddressSet.of([cidr]);
  if (cidr.prefixLength === 0 || PUBLIC_SPACE.contains(addresses)) return 'none';
  return PUBLIC_SPACE.overlaps(addresses) ? 'encloses' : 'reserved';
}
