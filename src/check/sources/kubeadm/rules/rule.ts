import { RuleOn } from '../../../rule';
import { Configuration } from '../configurations';

/** A rule about what kubeadm or the API server refuses, or drops, in its files. */
export type KubeadmRule = RuleOn<Configuration>;
