import { portOf } from './endpoint-violation';
import { listSome } from '../../../core/text';
import { PENDING_LOOKUP } from '../../read/inputs';
import { Rule } from '../rule';

export const unknownExposure: Rule = {
  id: 'unknown-exposure',
  group: 'Unknown',
  severity: 'note',
  summary: 'The input does not settle who can reach an endpoint.',
  explanation:
    'Something on the path is a parameter without a value, an import, or a security group or prefix list that is defined elsewhere. ' +
    'The report then lists only the sources that are sure, and the endpoint may admit more. Where a rule for every address is written, and only ' +
    'its condition or its group is unknown, this is a warning.',
  remedy: 'Give parameters with `--parameter NAME=VALUE`, and check the stacks that share resources in one run.',
  *check({ endpoints }) {
    for (const endpoint of endpoints.filter(
      ({ exposure, unknowns }) => exposure === 'unknown' || (exposure !== 'internet' && unknowns.length > 0),
    )) {
      const { subject, related, exposure, unknowns, mayBeOpenedBy } = endpoint;
      const rule = mayBeOpenedBy ? `, by a rule in ${mayBeOpenedBy.id} that admits every address` : '';
      const state =
        exposure === 'unknown' ? 'may be open to the internet' : 'may admit other sources than those listed';
      yield {
        subject,
        related,
        severity: mayBeOpenedBy && 'warning',
        message: `${portOf(endpoint)} ${state}${rule}${unknowns.length > 0 ? `: ${listSome(unknowns, 3)}` : ''}.`,
        fix: unknowns.includes(PENDING_LOOKUP)
          ? 'Run cdk synth with credentials, so that it stores the lookup in cdk.context.json.'
          : (endpoint.howToSettle ?? 'Give the missing values with --parameter, or add the files that define them.'),
      };
    }
  },
};
