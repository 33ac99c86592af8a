import { CfnParameter } from 'aws-cdk-lib';
import { OFFICE, synthesized, TARGET_GROUP, testStack } from './fixture';

function targetGroupIds(props) {
  const { stack, nlb, bothListeners } = testStack();
  const { resources } = synthesized(nlb({ listeners: bothListeners(), ...(props.call?.(null, stack) ?? props) }));
  return Object.keys(resources).filter((id) => resources[id].Type === TARGET_GROUP);
}

describe('replaceTargetGroups', () => {
  const idsWith = (props = {}) => targetGroupIds({ replaceTargetGroups: true, ...props });

  test('gives each scheme and name its own target groups', () => {
    const ids = [{}, { access: OFFICE }, { loadBalancerName: 'blue' }, { loadBalancerName: 'green' }].flatMap(idsWith);
    expect(new Set(ids).size).toBe(8);
  });

  test('keeps them through a change that is made in place, and their logical IDs are pinned', () => {
    expect(idsWith({ crossZoneEnabled: false, deletionProtection: true })).toEqual(idsWith());
    expect(idsWith()).toEqual(['ApiTcpTargetsf0a55b39F9641714', 'ApiTlsTargetsf0a55b3946592B58']);
  });

  test("takes nothing from a token's number, which differs between runs", () => {
    const props = (stack) => ({
      replaceTargetGroups: true,
      loadBalancerName: `api-${new CfnParameter(stack, 'Stage').valueAsString}`,
    });
    expect(targetGroupIds(props)).toEqual(targetGroupIds(props));
  });
});
