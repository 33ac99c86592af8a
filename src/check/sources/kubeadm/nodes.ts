import { dirname } from 'node:path';
import type { WrittenCluster } from './clusters';
import { documentsOf } from './documents';
import { API_SERVER_PORT } from '../../../core/load-balancing';
import { groupBy } from '../../collections';
import { isAbsent, Unknown } from '../../model/data';
import { FirstNode, JoiningNode, TokenDiscovery } from '../../model/kubeadm';
import { Value } from '../../model/value';
import { Cursor } from '../cursor';
import { Manifest } from '../manifest';
import { cursorOn } from '../manifest-cursor';

/** Secrets are seldom committed. A word in capitals, such as `JOIN_TOKEN`, stands where a script puts one. */
const BLANK = /^(sha256:)?[@%#_]*[A-Z][A-Z_-]+[@%#]*(:\d+)?$/;

function filledIn(field: Cursor): Value<string> {
  const { written } = field;
  const isBlank = typeof written === 'string' && BLANK.test(written);
  return (isBlank ? field.holding(new Unknown({ kind: 'placeholder', text: written }, written)) : field).text();
}

export function texts(list: Cursor): Value<string>[] {
  return list.items().map(filledIn);
}

/** kubeadm takes 0 for no port. */
function bindPortIn(endpoint: Cursor): Value<number> {
  const port = endpoint.at('bindPort');
  return (port.written === 0 ? port.holding(undefined) : port).number(API_SERVER_PORT);
}

export function adaptFirstNode(manifest: Manifest): FirstNode {
  const document = cursorOn(manifest);
  const tokens = document.at('bootstrapTokens').items();
  return {
    subject: manifest.subject,
    name: filledIn(document.at('nodeRegistration', 'name')),
    advertiseAddress: filledIn(document.at('localAPIEndpoint', 'advertiseAddress')),
    bindPort: bindPortIn(document.at('localAPIEndpoint')),
    certificateKey: filledIn(document.at('certificateKey')),
    tokens: tokens.map((each) => ({ token: filledIn(each.at('token')), usages: texts(each.at('usages')) })),
  };
}

/** A node joins the only cluster of its file, or else of its folder. */
export function joiningNodesIn(documents: readonly Manifest[], clusters: readonly WrittenCluster[]): JoiningNode[] {
  const byFile = groupBy(clusters, ({ manifest }) => manifest.file);
  const byFolder = groupBy(clusters, ({ manifest }) => dirname(manifest.file));
  return documentsOf(documents, 'JoinConfiguration').map((manifest) => {
    const near = byFile.get(manifest.file) ?? byFolder.get(dirname(manifest.file)) ?? [];
    const document = cursorOn(manifest);
    const byToken = document.at('discovery', 'bootstrapToken');
    return {
      subject: manifest.subject,
      cluster: near.length === 1 ? near[0] : undefined,
      name: filledIn(document.at('nodeRegistration', 'name')),
      isControlPlane: !isAbsent(manifest.body.controlPlane),
      advertiseAddress: filledIn(document.at('controlPlane', 'localAPIEndpoint', 'advertiseAddress')),
      bindPort: bindPortIn(document.at('controlPlane', 'localAPIEndpoint')),
      certificateKey: filledIn(document.at('controlPlane', 'certificateKey')),
      discovery: document.at('discovery').field,
      tokenDiscovery: byToken.isSet ? tokenDiscovery(byToken) : undefined,
      discoveryFile: document.at('discovery', 'file').field,
    };
  });
}

function tokenDiscovery(discovery: Cursor): TokenDiscovery {
  const hashes = discovery.at('caCertHashes');
  return {
    ...discovery.field,
    token: filledIn(discovery.at('token')),
    endpoint: filledIn(discovery.at('apiServerEndpoint')),
    caHashes: { ...hashes.field, items: texts(hashes) },
    skipsCaVerification: discovery.at('unsafeSkipCAVerification').boolean(false),
  };
}

/** The fields that tell one machine from another, in the documents that kubeadm hands to every node. */
const MACHINE_FIELDS = {
  KubeletConfiguration: ['address', 'healthzBindAddress', 'providerID'],
  KubeProxyConfiguration: ['bindAddress', 'healthzBindAddress', 'metricsBindAddress', 'hostnameOverride'],
};

export function settingsSharedByNodes(documents: readonly Manifest[]): Value<string>[] {
  return (['KubeletConfiguration', 'KubeProxyConfiguration'] as const).flatMap((kind) =>
    documentsOf(documents, kind).flatMap((manifest) =>
      MACHINE_FIELDS[kind].map((name) => filledIn(cursorOn(manifest).at(name))),
    ),
  );
}
