// What `kubeadm join` refuses in a JoinConfiguration, whichever cluster it is for.
import { isUnresolved } from '../../model/data';
import { JoiningNode, TokenDiscovery } from '../../model/kubeadm';
import { Field, fieldName, isSet, Value, valueOr } from '../../model/value';
import { statement } from '../../wording/phrases';
import { FieldProblem } from '../kubernetes/field-violation';

const TOKEN = /^[a-z\d]{6}\.[a-z\d]{16}$/;
const CA_HASH = /^sha256:[\da-f]{64}$/i;
const CERTIFICATE_KEY = /^[\da-f]{64}$/i;

/** No message quotes a token or a key, since reports are shown to more people than the files. */
export type JoinProblem = FieldProblem & { readonly field: Field };

function isNot(form: RegExp, field: Value<string>): boolean {
  const text = valueOr(field, '');
  return text !== undefined && !form.test(text);
}

export function* inOwnFields({
  discovery,
  tokenDiscovery,
  discoveryFile,
  certificateKey,
}: JoiningNode): Iterable<JoinProblem> {
  if (isUnresolved(discovery.written)) return;
  if (isSet(tokenDiscovery) === isSet(discoveryFile)) {
    yield {
      field: discovery,
      message: `${fieldName(discovery)} has ${tokenDiscovery ? 'both a token and' : 'neither a token nor'} a file, which kubeadm join refuses.`,
      fix: 'Give exactly one of discovery.bootstrapToken and discovery.file.',
    };
  }
  if (certificateKey.value && isNot(CERTIFICATE_KEY, certificateKey)) {
    yield {
      field: certificateKey,
      message: `${fieldName(certificateKey)} is not 64 hexadecimal digits, so kubeadm join refuses it.`,
      fix: 'Use the key that "kubeadm init phase upload-certs --upload-certs" prints.',
    };
  }
  if (tokenDiscovery) yield* inTokenDiscovery(tokenDiscovery);
}

function* inTokenDiscovery({ token, endpoint, caHashes, skipsCaVerification }: TokenDiscovery): Iterable<JoinProblem> {
  if (isNot(TOKEN, token)) {
    yield {
      field: token,
      message: `${fieldName(token)} is no bootstrap token, so kubeadm join refuses it.`,
      fix: 'Use one from "kubeadm token create": 6 lower-case letters or digits, a dot, and 16 more.',
    };
  }
  if (isNot(/^(\[.*\]|[^:/]+):\d+$/, endpoint)) {
    yield {
      field: endpoint,
      message: `${isSet(endpoint) ? statement(endpoint) : `${fieldName(endpoint)} is not set`}, which kubeadm join refuses.`,
      fix: 'Give host:port, with the port and with no https://.',
    };
  }
  if (caHashes.items.length === 0 && skipsCaVerification.value === false) {
    yield {
      field: caHashes,
      message: `${fieldName(caHashes)} is empty, and kubeadm join refuses to trust a cluster without it.`,
      fix: 'Add the hash that "kubeadm token create --print-join-command" prints.',
    };
  }
  for (const hash of caHashes.items.filter((each) => isNot(CA_HASH, each))) {
    yield {
      field: hash,
      message: `${statement(hash)}, which kubeadm join cannot read as a hash.`,
      fix: 'Write sha256: and then 64 hexadecimal digits.',
    };
  }
}
