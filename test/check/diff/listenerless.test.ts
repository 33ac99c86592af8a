import { table } from './fixture';
import { changed, from, group, maybe, NLB, OFFICE, ref } from '../aws/templates';

const SHARED = changed(NLB, { Listener: undefined, Tg: undefined });
const admitting = (...rules: object[]) => changed(SHARED, { LbGroup: group(...rules) });

describe('a load balancer whose listeners are elsewhere', () => {
  table([
    ['gains everyone', SHARED, admitting(from('0.0.0.0/0', 6443)), ['unknown'], '0.0.0.0/0 on TCP port 6443'],
    ['gains a port', SHARED, admitting(from(OFFICE, 6443), from(OFFICE, 443)), ['unknown'], 'TCP port 443'],
    ['may gain everyone', SHARED, admitting(from({ CidrIp: maybe('0.0.0.0/0', OFFICE) }, 6443)), ['unknown']],
    ['gains an unknown range', SHARED, admitting(from({ CidrIp: ref('Open') }, 6443)), ['unknown'], 'parameter Open'],
    ['gains a group from elsewhere', SHARED, changed(SHARED, { 'Lb.SecurityGroups.1': 'sg-1' }), ['unknown'], 'sg-1'],
    ['is narrowed', SHARED, admitting(from('44.10.20.0/25', 6443)), []],
  ]);
});
