import { PerimeterError } from '../core/errors';
import { GIVE_ROLE_PATH, IDENTITY_CENTER_WITHOUT_PATH } from '../core/iam';
import { quote } from '../core/text';

/** EKS and S3 both refuse a principal that does not exist. */
export function requireRolePath(where: string, arn: string): void {
  const start = arn.indexOf(IDENTITY_CENTER_WITHOUT_PATH);
  if (start < 0) return;
  throw new PerimeterError('invalid-administrator', {
    where,
    problem: `The administrator ${quote(arn.slice(start + 1))} is an IAM Identity Center role without its path, which fails the deployment.`,
    fix: GIVE_ROLE_PATH,
  });
}
