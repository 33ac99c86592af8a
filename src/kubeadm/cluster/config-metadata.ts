import { createHash } from 'node:crypto';
import { CfnResource } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { BootPlan } from './plan';
import { KUBEADM_METADATA_KEY } from '../../core/acknowledgement';
import { withTokensAs } from '../../private/tokens';
import { Authorizer } from '../config/authorizer';
import { KubeadmConfig } from '../config/kubeadm-config';

/** Outlines the configuration in a resource's `Metadata`. It travels as an asset, so a diff would otherwise see only a checksum. */
export function writeConfigMetadata(holder: IConstruct, config: KubeadmConfig, plan: BootPlan): void {
  const authorizers = config.authorization.map(({ mode, _webhook: webhook }) => ({
    type: mode,
    name: webhook?.name,
    failurePolicy: webhook?.failurePolicy,
    conditionsDigest: webhook && conditionsDigest(webhook, config),
  }));
  // An override, because plain metadata is lost if the user assigns `cfnOptions.metadata`.
  (holder.node.defaultChild as CfnResource).addOverride(`Metadata.${KUBEADM_METADATA_KEY}`, {
    kubernetesVersion: config.kubernetesVersion,
    authorizers,
    digests: digestsOf(plan),
  });
}

/** The authorizers are listed apart, and an audit policy admits nobody. */
const LEFT_OUT = /^kind: "?(AuthorizationConfiguration|Policy)"?$/m;

/** kubeadm's documents by kind, and the other files by path. A digest stands for each text but a name. */
function digestsOf({ documents, configFiles }: BootPlan): object {
  const files = Object.entries(configFiles).filter(([, text]) => !LEFT_OUT.test(text));
  const all = Object.fromEntries([...documents.map((document) => [document.kind, document]), ...files]);
  // A file with a token travels in the user data, and is compared there.
  return JSON.parse(withTokensAs(JSON.stringify(all), 'token'), (key, value) =>
    typeof value === 'string' && key !== 'name' ? createHash('sha256').update(value).digest('hex').slice(0, 16) : value,
  );
}

/** A digest, since CloudFormation could take a part of an expression for a dynamic reference. */
function conditionsDigest(
  { name, matchConditions = [] }: NonNullable<Authorizer['_webhook']>,
  { webhookExemptions }: KubeadmConfig,
): string {
  const exempting = webhookExemptions
    .filter(({ webhook }) => webhook === name)
    .flatMap(({ matchCondition }) => matchCondition ?? []);
  const conditions = [...exempting, ...matchConditions].map((condition) => condition.trim()).sort();
  return createHash('sha256').update(JSON.stringify(conditions)).digest('hex');
}
