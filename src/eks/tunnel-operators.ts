import { CfnOutput, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { NAMESPACE } from '../core/errors';
import { warn } from '../private/warn';

/** Marks a tunnel's machine, whose ID changes. Its value is the name of the tunnel's document. */
export const TUNNEL_TAG = `${NAMESPACE}:tunnel`;

/** The policy stands in the tunnel's stack, so that the operators' stacks need not refer to it. */
export function grantOperators(tunnel: Construct, operators: readonly iam.IIdentity[], documentName: string): void {
  const policy = new iam.Policy(tunnel, 'OperatorPolicy', {
    statements: operatorStatements(Stack.of(tunnel), documentName),
  });
  const unattached = [...new Set(operators)].filter((operator) => !attach(policy, operator));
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

/** False for an identity that takes no policy from here. CDK passes over an immutable or foreign one in silence. */
function attach(policy: iam.Policy, operator: iam.IIdentity): boolean {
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
    // Holds even against an operator's other policies.
    { effect: iam.Effect.DENY, actions: ['ssm:SendCommand'], resources: machines, conditions: isTunnel },
  ].map((statement) => new iam.PolicyStatement(statement));
}
