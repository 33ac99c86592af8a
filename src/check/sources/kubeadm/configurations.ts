import { basename, dirname, posix, resolve } from 'node:path';
import { chainInFile, chainInFlags } from './chains';
import { adaptCluster, WrittenCluster } from './clusters';
import { documentsOf } from './documents';
import { valuesOf } from '../../../core/kubeadm/arguments';
import { CONFIG_FLAG } from '../../../core/kubeadm/authorization-flags';
import { fieldsOf, itemsOf } from '../../../core/kubeadm/fault';
import { defined, groupBy, without } from '../../collections';
import { isMapping } from '../../model/data';
import { AnonymousAccess, AuthorizerChain } from '../../model/kubeadm';
import { Value, valueFrom } from '../../model/value';
import { Manifest } from '../manifest';

/** The files of one API server, with their model. */
export interface Configuration {
  /** Absent for an AuthorizationConfiguration that no ClusterConfiguration names. */
  readonly cluster?: WrittenCluster;
  readonly chain: AuthorizerChain;
  readonly authorizationFile?: Manifest;
  readonly authenticationFile?: Manifest;
}

export function configurationsIn(manifests: readonly Manifest[]): Configuration[] {
  const byFile = groupBy(manifests, ({ file }) => file);
  const clusters = documentsOf(manifests, 'ClusterConfiguration').map((manifest) =>
    adaptCluster(manifest, byFile.get(manifest.file)!),
  );

  const authorizationFiles = documentsOf(manifests, 'AuthorizationConfiguration');
  const authorization = filesNamedBy(clusters, CONFIG_FLAG, authorizationFiles);
  const authentication = filesNamedBy(
    clusters,
    'authentication-config',
    documentsOf(manifests, 'AuthenticationConfiguration'),
  );

  const configured = clusters.map((bare) => {
    const authorizationFile = authorization.get(bare);
    const authenticationFile = authentication.get(bare);
    const cluster = {
      ...bare,
      anonymousAccess: authenticationFile && anonymousAccessIn(authenticationFile),
      hasTokenIssuers: authenticationFile && itemsOf(authenticationFile.body.jwt).length > 0,
    };
    const chain = authorizationFile
      ? { ...chainInFile(authorizationFile), subject: cluster.subject, cluster }
      : chainInFlags(cluster);
    return { cluster, chain, authorizationFile, authenticationFile };
  });
  const unnamed = without(authorizationFiles, defined([...authorization.values()]));
  return [...configured, ...unnamed.map((file) => ({ chain: chainInFile(file), authorizationFile: file }))];
}

function anonymousAccessIn({ subject, body }: Manifest): Value<AnonymousAccess> | undefined {
  const { anonymous } = body;
  if (!isMapping(anonymous)) return undefined;
  const origin = { subject, path: ['anonymous'], property: 'anonymous', isDefault: false };
  const paths = itemsOf(anonymous.conditions).map((condition) => fieldsOf(condition).path);
  return valueFrom({ origin, written: anonymous }, { isEnabled: anonymous.enabled === true, paths });
}

/**
 * The document that each cluster's flag names. A flag holds a path on a machine, so a document counts if it is in the cluster's
 * own file, or has that file name and lies nearer to this cluster than to any other that names one. A tie counts for nothing.
 */
function filesNamedBy(
  clusters: readonly WrittenCluster[],
  flag: string,
  documents: readonly Manifest[],
): Map<WrittenCluster, Manifest | undefined> {
  const claims = clusters.flatMap((cluster) => {
    const path = valuesOf(cluster.components.apiServer.args, flag).at(-1);
    return path ? placesOf(cluster.manifest, posix.basename(path)).map((place) => ({ place, cluster })) : [];
  });
  const claimsAt = groupBy(claims, ({ place }) => place);

  const found = new Map<WrittenCluster, Manifest | undefined>();
  const bestDepth = new Map<WrittenCluster, number>();
  for (const document of documents) {
    const places = placesOf(document, basename(document.file));
    const nearest = places.findIndex((place) => claimsAt.has(place));
    const depth = places.length - nearest;
    for (const { cluster } of claimsAt.get(places[nearest]) ?? []) {
      const best = bestDepth.get(cluster) ?? 0;
      if (depth >= best) found.set(cluster, depth > best ? document : undefined);
      bestDepth.set(cluster, Math.max(depth, best));
    }
  }
  return found;
}

/** A document's own file, and then a file of that name in each folder around it. */
function placesOf({ file }: Manifest, name: string): string[] {
  const places = [resolve(file)];
  for (let path = places[0]; path !== dirname(path); path = dirname(path)) places.push(`${dirname(path)}\0${name}`);
  return places;
}
