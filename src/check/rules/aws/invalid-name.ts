import { Problem, violationsOf } from './violations';
import { nameProblem } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { targetGroupsOf } from '../../model/aws/target-groups';
import { Maybe, textOf } from '../../model/values';
import { Rule } from '../rule';

const CLUSTER_NAME = /^[A-Za-z0-9][\w-]{0,99}$/;

export const invalidName: Rule = {
  id: 'invalid-name',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'AWS refuses the name of a load balancer, target group or cluster.',
  explanation:
    "Load balancers and target groups take up to 32 letters, digits and inner hyphens, and only a Classic Load Balancer's name may " +
    'start with `internal-`. A cluster takes up to 100 letters, digits, hyphens and underscores, the first a letter or digit.',
  remedy: 'Change the name, or leave it out so that CloudFormation makes one.',
  *check({ aws: { catalog, clusters, loadBalancers } }) {
    for (const { resource, type } of loadBalancers) {
      yield* violationsOf(
        resource,
        refused(resource.properties.Name ?? resource.properties.LoadBalancerName, (name) => nameProblem(name, type)),
      );
    }
    for (const { resource } of targetGroupsOf(catalog)) {
      yield* violationsOf(
        resource,
        refused(resource.properties.Name, (name) => nameProblem(name, 'target-group')),
      );
    }
    for (const { resource } of clusters) {
      const problem = 'must be 1 to 100 letters, digits, hyphens and underscores, and start with a letter or digit';
      yield* violationsOf(
        resource,
        refused(resource.properties.Name, (name) => (CLUSTER_NAME.test(name) ? undefined : problem)),
      );
    }
  },
};

function refused(value: Maybe, problemOf: (name: string) => string | undefined): Problem[] {
  const name = textOf(value);
  const problem = name && problemOf(name);
  return problem ? [[`Its name is ${quote(name)}, and it ${problem}.`, 'Change the name, or leave it out.']] : [];
}
