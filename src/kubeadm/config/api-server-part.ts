import { ExtraArgument } from './props';
import { Warning } from '../../core/errors';
import { Mapping } from '../../core/kubeadm/fault';
import { NamedFile } from '../../core/kubeadm/mounts';

/** The folder of the API server's files. It is mounted whole, so that the server sees a file that is replaced. */
export const API_SERVER_FOLDER = '/etc/kubernetes/apiserver';

/** What authentication or authorization adds to the API server's configuration. */
export interface ApiServerPart {
  readonly args: readonly ExtraArgument[];
  /** Configuration files, by their path on the machine. */
  readonly documents: Readonly<Record<string, Mapping>>;
  /** Files that the documents name. */
  readonly namedFiles: readonly NamedFile[];
  readonly warnings: readonly Warning[];
}
