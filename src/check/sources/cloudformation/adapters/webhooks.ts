import { membersOf } from './cluster-members';
import { ADDON_WEBHOOKS, CHART_WEBHOOKS, KnownWebhook } from '../../../../core/webhooks';
import { Webhook } from '../../../model/cluster';
import { booleanOf, isAbsent, numberOf, textOf, Written } from '../../../model/data';
import { fixedPort } from '../../../model/traffic';
import { at } from '../../cursor';
import { Resources } from '../resources';
import { parseEmbedded } from '../template/embedded';
import { Resource } from '../template/resource';
import { TYPE } from '../types';

/** The webhooks of the charts and add-ons that a cluster gets. One whose values leave its port open is left out. */
export function webhooksOf(resources: Resources, cluster: Resource): Webhook[] {
  const charts = membersOf(resources, cluster, TYPE.helmChart).flatMap((release) => {
    const { Chart, Values } = release.properties;
    // A chart may be named with its repository in front.
    return webhookOf(release, textOf(Chart)?.split('/').at(-1), Values, CHART_WEBHOOKS);
  });
  const addons = membersOf(resources, cluster, TYPE.addon).flatMap((addon) => {
    const { AddonName, ConfigurationValues } = addon.properties;
    return webhookOf(addon, textOf(AddonName), ConfigurationValues, ADDON_WEBHOOKS);
  });
  return [...charts, ...addons];
}

function webhookOf(subject: Resource, name = '', json: Written, table: ReadonlyMap<string, KnownWebhook>): Webhook[] {
  const known = table.get(name);
  if (!known) return [];
  const values = isAbsent(json) ? {} : parseEmbedded(json);
  if (values === undefined) return [];

  const { portKey, enabledKey } = known;
  const isEnabled = !enabledKey || booleanOf(at(values, ...enabledKey), true);
  const port = numberOf(portKey && at(values, ...portKey), known.port);
  return isEnabled && port !== undefined ? [{ subject, name, port: fixedPort(port) }] : [];
}
