import { Rule } from '../rule';

export const noClusterEndpoint: Rule = {
  id: 'no-cluster-endpoint',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'Both endpoints of an EKS cluster are off.',
  explanation:
    'The private endpoint is off by default, so turning the public one off is not enough to make a cluster private.',
  remedy: 'Set `EndpointPrivateAccess` to true.',
  check: ({ aws }) =>
    aws.clusters
      .filter(({ publicAccess, privateAccess }) => publicAccess === false && privateAccess === false)
      .map(({ resource }) => ({
        subject: resource,
        message: 'The public endpoint is off, and the private one is not on.',
        fix: 'Set EndpointPrivateAccess to true.',
      })),
};
