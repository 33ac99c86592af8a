import { createHash } from 'node:crypto';
import { CfnResource, Stack, Token } from 'aws-cdk-lib';
import type { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { PerimeterError } from '../core/errors';
import { quote } from '../core/text';

interface Administrator {
  readonly arn: string;
  /** The same for one principal however it is named, and free of tokens. */
  readonly key: string;
}

export interface AdministratorProps {
  readonly administrators?: iam.IPrincipal[];
  readonly administratorsById?: { [id: string]: iam.IPrincipal };
  readonly mastersRole?: iam.IRole;
}

export function administratorsOf({
  administrators = [],
  administratorsById = {},
  mastersRole,
}: AdministratorProps): iam.IPrincipal[] {
  return [...administrators, ...Object.values(administratorsById), ...(mastersRole ? [mastersRole] : [])];
}

export function requireAdministrator(props: AdministratorProps, where: string): void {
  if (administratorsOf(props).length > 0) return;
  throw new PerimeterError('administrator-required', {
    where,
    problem: "The cluster has no administrator. Its creator is CloudFormation's role, so no person could use it.",
    fix: 'Name at least one IAM role or user in "administrators".',
  });
}

/** Gives each administrator one access entry, since EKS allows a principal no second. */
export function grantAdministrators(cluster: eks.Cluster, props: AdministratorProps): void {
  const resolved = (arn: string) => JSON.stringify(cluster.stack.resolve(arn));
  const granted = new Set(
    cluster.node
      .findAll()
      .filter(isAccessEntry)
      .map(({ principalArn }) => resolved(principalArn)),
  );
  if (props.mastersRole) granted.add(identify(props.mastersRole, cluster).key);

  const grant = (principal: iam.IPrincipal, id?: string) => {
    const { arn, key } = identify(principal, cluster);
    if (granted.has(key) || granted.has(resolved(arn))) return;
    granted.add(key).add(resolved(arn));
    cluster.grantClusterAdmin(id ?? `Administrator${createHash('sha256').update(key).digest('hex').slice(0, 8)}`, arn);
  };
  for (const [id, principal] of Object.entries(props.administratorsById ?? {})) grant(principal, id);
  for (const principal of props.administrators ?? []) grant(principal);
}

/** By its type, since the class would load a second copy of every EKS resource. */
function isAccessEntry(construct: IConstruct): construct is CfnAccessEntry {
  return CfnResource.isCfnResource(construct) && construct.cfnResourceType === 'AWS::EKS::AccessEntry';
}

/** The key sets the entry's logical ID. Moving a principal to another ID fails the update, so the key follows the principal. */
function identify(principal: iam.IPrincipal, cluster: eks.Cluster): Administrator {
  const refuse = (problem: string, fix: string) =>
    new PerimeterError('invalid-administrator', { where: cluster.node.path, problem, fix });
  const { roleArn, userArn, arn: plainArn } = (principal ?? {}) as Partial<iam.IRole & iam.IUser & iam.ArnPrincipal>;
  const arn = roleArn ?? userArn ?? plainArn;
  if (arn === undefined) {
    throw refuse(
      `The administrator ${quote(String(principal))} is not an IAM role or user.`,
      'Name a role that they can assume.',
    );
  }

  const [, service, account, resource] = /:(iam|sts)::([^:]*):(.+)$/.exec(arn) ?? [];
  if (
    resource === undefined
      ? !Token.isUnresolved(arn)
      : service !== 'iam' || !/^(role(?!\/aws-service-role\/)|user)\//.test(resource)
  ) {
    throw refuse(
      `EKS gives no access entry to ${quote(arn)}.`,
      'Name an IAM role or user: not an account, a group, a session or a service-linked role.',
    );
  }
  if (resource !== undefined && !Token.isUnresolved(resource)) {
    const isForeign = !Token.isUnresolved(account) && account !== cluster.stack.account;
    return { arn, key: `${isForeign ? account : ''}:${resource.replace(/\/.*\//, '/')}` };
  }
  if (Construct.isConstruct(principal)) return { arn, key: pathInStack(principal, cluster.stack) };
  throw refuse(
    "An administrator's ARN is a token, which gives its access entry no stable ID.",
    'Name it in "administratorsById".',
  );
}

/** A path that survives a renamed stage, and a renamed stack where the principal is in the cluster's. */
function pathInStack(principal: Construct, clusterStack: Stack): string {
  const stack = Stack.of(principal);
  return `${stack === clusterStack ? '' : stack.node.id}${principal.node.path.slice(stack.node.path.length)}`;
}
