// What the two rules about `aws-auth` share.
import { IdentityMapping } from '../../model/aws-auth';
import { identityOf, isUnresolved, listOf, nameOf, Reference, Written } from '../../model/data';
import { AwsAuth } from '../../model/kubernetes';

export const NODES_GROUP = 'system:nodes';

/** Whether it is where EKS reads it. A file may leave its namespace to kubectl. */
export function isInEffect({ namespace, delivery }: AwsAuth): boolean {
  const isInNamespace =
    (namespace.value ?? (delivery && !namespace.written ? 'default' : 'kube-system')) === 'kube-system';
  return isInNamespace && delivery?.cluster.authenticationMode !== 'API';
}

/** What follows the account in an ARN, such as `role/admin`. A part that a deployment fills in is shown by its name. */
export function resourceIn(arn: Written): string | undefined {
  return /^arn:(?:(?:\$\{[^}]*\}|[^:])*:){4}(.*)$/.exec(nameOf(arn))?.[1];
}

/** Equal for two ways to write one role. Role names are unique in an account, whatever their path and case. */
export function roleKey(arn: Written): string {
  if (arn instanceof Reference) return arn.subject.address;
  return resourceIn(arn)?.split('/').at(-1)!.toLowerCase() ?? identityOf(arn);
}

export function mayBeForNodes({ groups }: IdentityMapping): boolean {
  return listOf(groups.written).some((group) => isUnresolved(group) || nameOf(group) === NODES_GROUP);
}
