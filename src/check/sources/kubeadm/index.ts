import { Configuration, configurationsIn } from './configurations';
import { describeConfigurations } from './descriptions';
import { KUBEADM_GROUP } from '../../../core/kubeadm/versions';
import { defined } from '../../collections';
import { runRules } from '../../findings';
import { apiGroupOf, kindFinder, Manifest } from '../manifest';
import { Part, Source } from '../source';
import { newUnit } from '../units';
import { authorizerChainRejected } from './rules/authorizer-chain-rejected';
import { kubeadmConfigRejected } from './rules/kubeadm-config-rejected';
import { kubeadmFieldIgnored } from './rules/kubeadm-field-ignored';
import { KubeadmRule } from './rules/rule';

const RULES: readonly KubeadmRule[] = [authorizerChainRejected, kubeadmConfigRejected, kubeadmFieldIgnored];

const mayHoldConfiguration = kindFinder(['AuthorizationConfiguration', 'AuthenticationConfiguration']);

const CONFIGURATION = /\bapiVersion["']?: *["']?kubeadm\.k8s\.io\/|\bkind["']?: *["']?Auth\w+ationConfiguration/;

/** kubeadm's files, and those of the API server that they name. They look like manifests, so the Kubernetes source collects them. */
export const kubeadm: Source = {
  rules: RULES,
  describe: describeConfigurations,
  open: (input) => ({
    mayConcern: (text) => text.includes(KUBEADM_GROUP) || mayHoldConfiguration(text),
    bearingOf: (text) => (CONFIGURATION.test(text) ? 'judged' : undefined),
    build() {
      const { manifests } = input.clusterWork;
      const kubeadmDocuments = manifests.filter(isKubeadmDocument).map(({ subject }) => subject);
      return [{ unit: newUnit(), model: { kubeadmDocuments } }, ...configurationsIn(manifests).map(partOf)];
    },
  }),
};

function isKubeadmDocument(manifest: Manifest): boolean {
  return apiGroupOf(manifest) === KUBEADM_GROUP || manifest.kind === 'AuthorizationConfiguration';
}

/** One API server's files need nothing else, so each configuration is a unit. */
function partOf(configuration: Configuration): Part {
  const { cluster, chain } = configuration;
  return {
    unit: newUnit(),
    model: { kubeadmClusters: defined([cluster]), authorizerChains: [chain] },
    findings: runRules(RULES, configuration),
  };
}
