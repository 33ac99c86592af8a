import { ADDON_WEBHOOKS, CHART_WEBHOOKS } from '../../../core/webhooks';
import { Rule } from '../../analysis';
import { podHostsOf } from '../../model/cluster';
import { KUBELET_PORT, portKey, tcp } from '../../model/traffic';
import { whyBlocked } from '../../reach/connections';
import { describeBlockage } from '../../wording/paths';
import { podHostName, trafficName } from '../../wording/phrases';

const portsIn = (table: typeof CHART_WEBHOOKS) =>
  Array.from(table, ([name, { port }]) => `${name} (${port})`).join(', ');

export const webhookUnreachable: Rule = {
  id: 'webhook-unreachable',
  group: 'Locked out',
  severity: 'warning',
  summary: 'The API server of an EKS cluster cannot reach a webhook on its nodes.',
  explanation:
    "The API server calls admission webhooks and aggregated APIs on their pods' own port. Nodes that have only a security group of their own " +
    'often admit it on 443 and 10250 alone. Calls then time out, and the objects that the webhook guards cannot be created.\n\n' +
    'The port is known, with the value that moves it, ' +
    `for the charts ${portsIn(CHART_WEBHOOKS)}, and the add-ons ${portsIn(ADDON_WEBHOOKS)}. The webhooks of other charts are not judged.`,
  remedy: "Give the nodes the cluster security group as well, or admit the control plane's group on that port.",
  *check(analysis) {
    for (const cluster of analysis.clusters) {
      for (const { subject, name, port } of cluster.webhooks) {
        // `nodes-locked-out` reports that port.
        if (port.value === KUBELET_PORT) continue;
        for (const host of podHostsOf(cluster)) {
          const blockage = whyBlocked(cluster, host, tcp(port));
          if (!blockage) continue;
          yield {
            subject: cluster.subject,
            related: [subject, host.subject],
            key: [name, portKey(port), host.subject.id],
            message: `The API server cannot call the webhook of ${name} on ${podHostName(host, cluster)}: ${describeBlockage(blockage)}.`,
            fix: `Give the nodes the cluster security group as well, or let the control plane reach them on ${trafficName(tcp(port))}.`,
          };
        }
      }
    }
  },
};
