import { describeResources } from './descriptions';
import { CloudFormationReader } from './reader';
import { TEMPLATE_RULES } from './rules';
import { Resource } from './template/resource';
import { applierEffects, updateEffects } from './updates';
import { inlinePolicyChanges } from './updates/inline-policies';
import { alignStacks } from './updates/stacks';
import { vpcEndpointChanges } from './updates/vpc-endpoints';
import { mapBoth } from '../../pair';
import { Source } from '../source';

/** CloudFormation templates, and the cloud assemblies of CDK. */
export const cloudFormation: Source<CloudFormationReader> = {
  rules: TEMPLATE_RULES,
  open: (input) => new CloudFormationReader(input),

  align(readers, roots) {
    const aligned = alignStacks(
      mapBoth(readers, ({ templates }, side) => templates.map((source) => ({ source, root: roots[side] }))),
    );
    readers.before.templates = aligned.before;
    readers.after.templates = aligned.after;
    return aligned;
  },

  update(readers, subjects) {
    const appliers = mapBoth(subjects, ({ appliedBy }) => appliedBy);
    if (appliers.before instanceof Resource && appliers.after instanceof Resource) {
      return applierEffects({ before: appliers.before, after: appliers.after });
    }

    const { before, after } = mapBoth(readers, ({ updatable }, side) => updatable.get(subjects[side]));
    return before && after ? updateEffects({ before, after }) : [];
  },

  updateShared(subjects) {
    const resources = mapBoth(subjects, (all) => all.filter((subject) => subject instanceof Resource));
    return [...vpcEndpointChanges(resources), ...inlinePolicyChanges(resources)];
  },

  describe: (_, subjects) => describeResources(subjects.filter((subject) => subject instanceof Resource)),

  fateOfRemoved(subject) {
    return subject instanceof Resource
      ? 'CloudFormation deletes it, unless a DeletionPolicy or deletion protection keeps it'
      : undefined;
  },
};
