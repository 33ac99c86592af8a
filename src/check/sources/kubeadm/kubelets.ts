import { argumentsIn } from './clusters';
import { documentsOf, soleDocument } from './documents';
import { GO_FALSE, GO_TRUE } from '../../../core/controllers';
import { groupBy } from '../../collections';
import { Kubelet } from '../../model/kubeadm';
import { mapValue } from '../../model/value';
import { Cursor } from '../cursor';
import { Manifest } from '../manifest';
import { cursorOn } from '../manifest-cursor';

/** One for each node's arguments, with the KubeletConfiguration of its file, and one for each configuration that has no node. */
export function kubeletsIn(documents: readonly Manifest[]): Kubelet[] {
  return [...groupBy(documents, ({ file }) => file).values()].flatMap((inFile) => {
    const nodes = documentsOf(inFile, 'InitConfiguration', 'JoinConfiguration');
    const shared = soleDocument(inFile, 'KubeletConfiguration');
    // Nodes that join later get the configuration without these arguments, so it counts by itself too.
    const bare = documentsOf(inFile, 'KubeletConfiguration').map((configuration) => kubeletOf(configuration));
    return [...nodes.map((node) => kubeletOf(shared ?? node, node)), ...bare];
  });
}

/** The defaults are those of a configuration file, which kubeadm always writes. The bare kubelet's are open. */
function kubeletOf(configuration: Manifest, node?: Manifest): Kubelet {
  const flags = node ? flagsOf(node) : new Map<string, Cursor>();
  const setting = (flag: string, ...path: string[]) => flags.get(flag) ?? cursorOn(configuration).at(...path);
  return {
    address: setting('address', 'address').text('0.0.0.0'),
    allowsAnonymous: mapValue(
      setting('anonymous-auth', 'authentication', 'anonymous', 'enabled').text('false'),
      truthOf,
    ),
    authorizationMode: setting('authorization-mode', 'authorization', 'mode').text('Webhook'),
    readOnlyPort: setting('read-only-port', 'readOnlyPort').number(0),
  };
}

function truthOf(text: string): boolean | undefined {
  return GO_TRUE.includes(text) || (GO_FALSE.includes(text) ? false : undefined);
}

/** The last argument of a name wins. */
function flagsOf(node: Manifest): Map<string, Cursor> {
  const document = cursorOn(node);
  const { written, path } = document.at('nodeRegistration', 'kubeletExtraArgs');
  return new Map(
    argumentsIn(written, path).map(({ name, path: place }) => {
      const value = Array.isArray(written) ? document.at(...place, 'value') : document.at(...place);
      return [name, value.named(`--${name}`)];
    }),
  );
}
