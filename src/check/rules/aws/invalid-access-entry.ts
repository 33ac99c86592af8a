import { Problem, violationsOf } from './violations';
import { quote } from '../../../core/text';
import { authenticationModeOf, membersOf } from '../../model/aws/clusters';
import { TYPE } from '../../model/aws/types';
import { at, leastLength, listOf, nameOf, partsOf, textOf } from '../../model/values';
import { Resource } from '../../read/inputs';
import { Rule } from '../rule';

const RESERVED_USER_PREFIXES = ['system:', 'eks:', 'aws:', 'amazon:', 'iam:'];
const TYPES_WITHOUT_GRANTS = ['EC2_LINUX', 'EC2_WINDOWS'];

export const invalidAccessEntry: Rule = {
  id: 'invalid-access-entry',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'EKS refuses an access entry.',
  explanation:
    "Entries need the authentication mode `API` or `API_AND_CONFIG_MAP`, and CloudFormation's default is `CONFIG_MAP`. The principal " +
    'must be an IAM role or user, not a session or a service-linked role. Entries for nodes take no groups or policies. Access policies are ' +
    `EKS's own, not IAM's. A user name may not start with ${RESERVED_USER_PREFIXES.map((prefix) => `\`${prefix}\``).join(', ')}.`,
  remedy: 'Correct the entry or the cluster as the finding says.',
  *check({ aws: { catalog, clusters } }) {
    for (const cluster of clusters.filter((each) => authenticationModeOf(each) === 'CONFIG_MAP')) {
      for (const { resource } of membersOf(catalog, cluster, TYPE.accessEntry)) {
        yield {
          subject: resource,
          related: [cluster.resource],
          message: `Cluster ${cluster.resource.id} has the authentication mode CONFIG_MAP, which takes no access entries.`,
          fix: "Set the cluster's AccessConfig.AuthenticationMode to API_AND_CONFIG_MAP or API.",
        };
      }
    }
    for (const entry of catalog.ofType(TYPE.accessEntry)) yield* violationsOf(entry, problems(entry));
  },
};

function* problems({
  properties: { PrincipalArn, Username, Type, KubernetesGroups, AccessPolicies },
}: Resource): Iterable<Problem> {
  const mentions = (value: Resource['properties'][string], text: string) =>
    partsOf(value).some((part) => textOf(part)?.includes(text));
  if (mentions(PrincipalArn, ':assumed-role/') || mentions(PrincipalArn, ':federated-user/')) {
    yield [`Its principal ${quote(nameOf(PrincipalArn))} is a session.`, 'Give the ARN of the IAM role itself.'];
  } else if (mentions(PrincipalArn, ':role/aws-service-role/')) {
    yield [`Its principal ${quote(nameOf(PrincipalArn))} is a service-linked role.`, 'Use a role of your own.'];
  }
  const username = textOf(partsOf(Username)[0]);
  const prefix = RESERVED_USER_PREFIXES.find((each) => username?.startsWith(each));
  if (prefix && textOf(Type, 'STANDARD') === 'STANDARD') {
    yield [`Its Username starts with "${prefix}", which is reserved.`, 'Choose another, or leave it out.'];
  }
  if (TYPES_WITHOUT_GRANTS.includes(textOf(Type)!) && leastLength(KubernetesGroups) + leastLength(AccessPolicies) > 0) {
    yield [`Its type is ${textOf(Type)}, which takes no groups or policies.`, 'Remove them, or use the type STANDARD.'];
  }
  for (const arn of listOf(AccessPolicies)
    .map((policy) => at(policy, 'PolicyArn'))
    .filter((each) => mentions(each, ':iam::'))) {
    yield [
      `${quote(nameOf(arn))} is an IAM policy.`,
      'Use an EKS access policy: arn:aws:eks::aws:cluster-access-policy/NAME.',
    ];
  }
}
