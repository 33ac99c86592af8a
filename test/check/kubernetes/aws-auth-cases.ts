import type { Case } from './cases';
import { applied } from './manifests';

const NO_MATCH = 'warning aws-auth-cannot-match';
const OVERWRITTEN = 'warning aws-auth-overwritten';
const IAM = 'arn:aws:iam::444455556666';
const NODE = {
  rolearn: `${IAM}:role/worker`,
  username: 'system:node:{{EC2PrivateDNSName}}',
  groups: ['system:bootstrappers', 'system:nodes'],
};

export const awsAuth = (data, namespace = 'kube-system') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'aws-auth', namespace },
  data,
});
const admin = (rolearn, more = {}) => ({ rolearn, username: 'admin', groups: ['system:masters'], ...more });
const roles = (...entries) => awsAuth({ mapRoles: JSON.stringify(entries) });
const besideNodes = (...entries) => roles(NODE, ...entries);
const users = (...entries) => awsAuth({ mapUsers: JSON.stringify(entries) });
const IN_YAML = `- rolearn: ${NODE.rolearn}\n  username: ${NODE.username}\n  groups:\n    - system:nodes\n`;
const nodegroup = (NodeRole) => ({
  resources: { Nodes: { Type: 'AWS::EKS::Nodegroup', Properties: { ClusterName: { Ref: 'Cluster' }, NodeRole } } },
});

export const AWS_AUTH: Case[] = [
  ['a role', besideNodes(admin(`${IAM}:role/admin`)), ''],
  ['in YAML', awsAuth({ mapRoles: IN_YAML, mapUsers: '' }), ''],
  ['a path', besideNodes(admin(`${IAM}:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_1`)), '', NO_MATCH],
  ['a path, and an account to fill in', besideNodes(admin('arn:aws:iam::${ACCOUNT}:role/a/admin')), '', NO_MATCH],
  ['a path, and the same role without', besideNodes(admin(`${IAM}:role/a/admin`), admin(`${IAM}:role/admin`)), ''],
  ['a user with a path', users({ userarn: `${IAM}:user/a/kim`, groups: ['view'] }), ''],
  ['placeholders', besideNodes(admin('${ADMIN_ROLE}'), admin('<role>'), admin('arn:aws:iam::${A}:role/b')), ''],
  ['a session', besideNodes(admin('arn:aws:sts::444455556666:assumed-role/admin/kim')), '', NO_MATCH],
  ['an instance profile', roles({ ...NODE, rolearn: `${IAM}:instance-profile/worker` }), '', NO_MATCH],
  ['an IAM group', users({ userarn: `${IAM}:group/admins` }), '', NO_MATCH],
  ['a wildcard', besideNodes(admin(`${IAM}:role/admin-*`)), '', NO_MATCH],
  ['an account that lacks a digit', besideNodes(admin('arn:aws:iam::44445555666:role/admin')), '', NO_MATCH],
  ['a masked account', besideNodes(admin('arn:aws:iam::4444xxxx:role/admin')), ''],
  ['a bare name', besideNodes(admin('admin')), '', NO_MATCH],
  ['keys in another case', besideNodes({ roleARN: `${IAM}:role/admin`, Groups: ['view'] }), ''],
  ['rolearn among the users', users(admin(`${IAM}:role/admin`)), '', NO_MATCH],
  ['a misspelt key', besideNodes({ rolearn: `${IAM}:role/admin`, group: ['view'] }), '', NO_MATCH],
  ['groups as text', besideNodes(admin(`${IAM}:role/admin`, { groups: 'system:masters' })), '', NO_MATCH],
  ['a misspelt group', besideNodes(admin(`${IAM}:role/admin`, { groups: ['system:master'] })), '', NO_MATCH],
  ['nodes with one name', roles({ ...NODE, username: 'system:node:worker' }), '', NO_MATCH],
  ['nodes without their group', besideNodes({ ...NODE, rolearn: `${IAM}:role/b`, groups: [] }), '', NO_MATCH],
  ['wrong indentation', awsAuth({ mapRoles: IN_YAML.replace('  groups', ' groups') }), '', NO_MATCH],
  ['entries to fill in', awsAuth({ mapRoles: `${IN_YAML}\${MORE}\n` }), ''],
  ['a list that is no string', awsAuth({ mapRoles: [NODE] }), '', NO_MATCH],
  ['a misspelt list', awsAuth({ maproles: IN_YAML }), '', NO_MATCH],
  ['another namespace', awsAuth({ mapRoles: IN_YAML }, 'default'), '', NO_MATCH],
  ['another ConfigMap', { ...awsAuth({ mapRoles: '[' }), metadata: { name: 'settings' } }, ''],

  ['two copies', [besideNodes(admin(`${IAM}:role/a`)), besideNodes(admin(`${IAM}:role/b`))], '', OVERWRITTEN],
  ['two that set different lists', [besideNodes(), users({ userarn: `${IAM}:user/kim` })], ''],
  ['two entries for one role', besideNodes(admin(NODE.rolearn)), '', OVERWRITTEN],
  ['one entry twice', besideNodes(NODE), ''],
  ['no entry for nodes', roles(admin(`${IAM}:role/admin`)), '', OVERWRITTEN],
  ["a node group's role", applied(besideNodes(), nodegroup(NODE.rolearn)), ''],
  ['one that is left out', applied(besideNodes(), nodegroup(`${IAM}:role/gpu`)), '', OVERWRITTEN],
  ['one that may be the same', applied(besideNodes(), nodegroup({ Ref: 'Open' })), ''],
];
