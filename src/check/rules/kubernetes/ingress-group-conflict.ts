import { atField, warningUnless } from './field-violation';
import { statement } from '../../model/kubernetes/field';
import { comesWith } from '../../model/kubernetes/objects';
import { Rule } from '../rule';

export const ingressGroupConflict: Rule = {
  id: 'ingress-group-conflict',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'Two Ingresses of one group disagree on a setting of the load balancer that they share.',
  explanation:
    'A group has one scheme, one address type and one list of security groups, and for each port one protocol, one list of ' +
    'ranges and one security policy. On a conflict the controller stops updating the whole group, so a narrower list never takes effect.\n\n' +
    'It is a warning for Auto Mode, and for files in different folders, which may be meant for different clusters.',
  remedy: 'Make the two agree, or move one to another group.',
  *check({ kubernetes }) {
    for (const { manifest, conflicts, ports, ingressClass } of kubernetes.ingresses) {
      for (const { own, other, otherMember, port } of conflicts) {
        const message =
          port === undefined
            ? `${statement(own, manifest)}, but ${statement(other, manifest)}, and they share a load balancer.`
            : `It takes port ${port} for ${ports?.get(port)}, but ${otherMember.manifest.id}, in the same group, for ${otherMember.ports?.get(port)}.`;
        const isSure =
          ingressClass.controller !== 'auto-mode' &&
          !ingressClass.doubt &&
          !otherMember.ingressClass.doubt &&
          comesWith(manifest, otherMember.manifest);
        yield atField(
          own,
          { message, fix: 'Make the two agree, or move one to another group.', severity: warningUnless(isSure) },
          manifest,
        );
      }
    }
  },
};
