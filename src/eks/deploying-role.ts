import { Aws, DefaultStackSynthesizer, Stack } from 'aws-cdk-lib';

/** Whether an ARN is that of the role with which CloudFormation deploys the stack, as far as its synthesizer tells. */
export function isDeployingRole(arn: string, stack: Stack): boolean {
  if (stack.nestedStackParent) return isDeployingRole(arn, stack.nestedStackParent);
  // Not `instanceof`, which fails for another copy of CDK.
  const { cloudFormationExecutionRoleArn } = stack.synthesizer as Partial<DefaultStackSynthesizer>;
  if (!cloudFormationExecutionRoleArn) return false;

  const normalize = (text: string) =>
    text
      .slice(text.indexOf(':iam::'))
      .replaceAll('${AWS::AccountId}', stack.account)
      .replaceAll('${AWS::Region}', stack.region)
      .replaceAll(Aws.ACCOUNT_ID, stack.account)
      .replaceAll(Aws.REGION, stack.region);
  return normalize(arn) === normalize(cloudFormationExecutionRoleArn);
}
