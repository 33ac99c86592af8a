import { createHash } from 'node:crypto';
import { CfnResource } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { KUBEADM_METADATA_KEY } from '../../core/acknowledgement';
import { Authorizer } from '../config/authorizer';
import { KubeadmConfig } from '../config/kubeadm-config';

/** Lists the authorizers in a resource's `Metadata`. The configuration travels as an asset, so a diff would otherwise see only a checksum. */
export function writeAuthorizerMetadata(holder: IConstruct, config: KubeadmConfig): void {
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
  });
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
