// A rule that admits a security group admits whatever joins that group.
import { unique } from '../../../collections';
import { Provision } from '../../../description';
import { isList, isMapping, listOf, Written } from '../../../model/data';
import { at } from '../../cursor';
import { resourcesIn } from '../template/references';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

const ENDPOINTS: readonly string[] = [TYPE.cluster, TYPE.loadBalancer, TYPE.classicLoadBalancer];
const RULE_HOLDERS: readonly string[] = [TYPE.securityGroup, TYPE.ingressRule, TYPE.egressRule];
const GROUP_LIST = /SecurityGroup(s|Ids?)$|^Group(s|Set)$/;

/** Makes the function that gives a resource's memberships of the groups that an endpoint admits. */
export function membershipFinder(resources: readonly Resource[]): (resource: Resource) => Provision[] {
  const endpoints = resources.filter(({ kind }) => ENDPOINTS.includes(kind));
  // A cluster stands for the group that EKS makes.
  const guarding = new Set([...endpoints, ...endpoints.flatMap(({ properties }) => groupsIn(properties))]);
  const rules = resources.flatMap((resource) => {
    const { kind, properties } = resource;
    if (kind === TYPE.securityGroup && guarding.has(resource)) return listOf(properties.SecurityGroupIngress);
    const isGuarding = kind === TYPE.ingressRule && resourcesIn(properties.GroupId).some((each) => guarding.has(each));
    return isGuarding ? [properties] : [];
  });
  const sources = rules.flatMap((rule) => resourcesIn(at(rule, 'SourceSecurityGroupId')));
  const admitted = new Set(sources.filter(({ kind }) => kind === TYPE.securityGroup));

  return ({ kind, properties }) => {
    if (admitted.size === 0 || ENDPOINTS.includes(kind) || RULE_HOLDERS.includes(kind)) return [];
    return unique(groupsIn(properties))
      .filter((group) => admitted.has(group))
      .map((group) => ({
        effect: 'admits',
        key: group.reference(),
        clause: `belongs to the security group ${group.id}, which an endpoint admits`,
        path: [],
      }));
  };
}

function groupsIn(value: Written): Resource[] {
  if (isList(value)) return value.flatMap(groupsIn);
  const fields = isMapping(value) ? Object.entries(value) : [];
  return fields.flatMap(([name, field]) => (GROUP_LIST.test(name) ? resourcesIn(field) : groupsIn(field)));
}
