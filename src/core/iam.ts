/** How the name of each role that IAM Identity Center makes starts. */
export const IDENTITY_CENTER_PREFIX = 'AWSReservedSSO_';

/** A part of such a role's ARN from which its path was left out, as `Role.fromRoleName` does. No role has that ARN. */
export const IDENTITY_CENTER_WITHOUT_PATH = `:role/${IDENTITY_CENTER_PREFIX}`;

/** The path holds Identity Center's Region, or none, so it cannot be worked out from the name. */
export const GIVE_ROLE_PATH =
  'Give its whole ARN, with the path /aws-reserved/sso.amazonaws.com/..., as "aws iam get-role --role-name NAME" prints it.';
