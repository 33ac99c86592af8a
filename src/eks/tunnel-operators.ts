import { CfnOutput, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { NAMESPACE } from '../core/errors';
import { warn } from '../private/warn';

/**
 * Identifies a tunnel's instance, whose ID changes with each replacement.
 * The value is the name of the tunnel's SSM document.
 */
export const TUNNEL_TAG = `${NAMESPACE}:tunnel`;

/**
 * Lets the operators open the tunnel.
 * The policy is created in the tunnel's stack, so that their stacks need not refer to it.
 */
export function grantOperators(tunnel: Construct, operators: readonly iam.IIdentity[], documentName: string): void {
  const policy = new iam.Policy(tunnel, 'OperatorPolicy', {
    statements: operatorStatements(Stack.of(tunnel), documentName),
  });
  const unattached = [...new Set(operators)].filter((operator) => !tryAttach(policy, operator));
  if (unattached.length === 0) return;

  const managed = new iam.ManagedPolicy(tunnel, 'ManagedOperatorPolicy', { document: policy.document });
  new CfnOutput(tunnel, 'OperatorPolicyArn', {
    value: managed.managedPolicyArn,
    description: 'Lets its holder open the tunnel',
  });
  warn(tunnel, {
    code: 'operator-policy-not-attached',
    message:
      `This stack cannot attach a policy to ${unattached.map(({ node }) => node.path).join(', ')}. ` +
      'Attach the one in the output OperatorPolicyArn yourself, for IAM Identity Center through the permission set.',
  });
}

/**
 * Attaches the policy, and returns whether that worked. CDK silently skips an identity that is immutable or in another
 * account, so this compares who holds the policy before and after.
 */
function tryAttach(policy: iam.Policy, operator: iam.IIdentity): boolean {
  // IAM Identity Center owns these roles, and IAM refuses changes to them.
  if ((operator as Partial<iam.IRole>).roleName?.startsWith('AWSReservedSSO_')) return false;
  const { roles, users, groups } = policy.node.defaultChild as iam.CfnPolicy;
  const holders = () => JSON.stringify(policy.stack.resolve([roles, users, groups]));
  const before = holders();
  operator.attachInlinePolicy(policy);
  return holders() !== before;
}

function operatorStatements(stack: Stack, documentName: string): iam.PolicyStatement[] {
  const machines = [stack.formatArn({ service: 'ec2', resource: 'instance', resourceName: '*' })];
  const isTunnel = { StringEquals: { [`ssm:resourceTag/${TUNNEL_TAG}`]: documentName } };
  const sessions = (name: string) => [stack.formatArn({ service: 'ssm', resource: 'session', resourceName: name })];
  return [
    // Without the access check, a session that names no document would open a shell.
    {
      actions: ['ssm:StartSession'],
      resources: machines,
      conditions: { ...isTunnel, BoolIfExists: { 'ssm:SessionDocumentAccessCheck': 'true' } },
    },
    {
      actions: ['ssm:StartSession'],
      resources: [stack.formatArn({ service: 'ssm', resource: 'document', resourceName: documentName })],
    },
    { actions: ['ssmmessages:OpenDataChannel'], resources: sessions('${aws:userid}-*') },
    {
      actions: ['ssm:ResumeSession', 'ssm:TerminateSession'],
      resources: sessions('*'),
      conditions: { StringLike: { 'ssm:resourceTag/aws:ssmmessages:session-id': '${aws:userid}*' } },
    },
    { actions: ['ec2:DescribeInstances'], resources: ['*'] },
    // An explicit deny, so that an operator's other policies cannot allow commands on the machine.
    { effect: iam.Effect.DENY, actions: ['ssm:SendCommand'], resources: machines, conditions: isTunnel },
  ].map((statement) => new iam.PolicyStatement(statement));
}
