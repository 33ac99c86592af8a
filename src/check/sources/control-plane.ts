// kubeadm's patches and the control plane's static pods. They override the configuration that is judged.
import { basename } from 'node:path';
import { withoutComments } from './signs';
import { listSome, quote } from '../../core/text';
import { unique } from '../collections';
import { Verdict } from '../model/inventory';

const COMPONENTS = 'etcd|kube-apiserver|kube-controller-manager|kube-scheduler';

/** kubeadm finds a patch by its name: `target[suffix][+patchtype].extension`. */
const PATCH_NAME = new RegExp(`^(${COMPONENTS}|kubeletconfiguration).*\\.(json|yaml)$`);
const PATCH_OF_POD = /\bpath["']?: *["']?\/(spec|metadata)|^[{\s]{0,9}["']?spec["']?:/m;
const OTHER_KIND = /\bkind["']?: *["']?(?!Pod\b)[A-Z]/;
const RUNS_COMPONENT = new RegExp(
  `\\b(?:command|name|image)["']?:[\\s"'[-]{1,40}(?:[\\w./-]*/)?(${COMPONENTS})(?![\\w/-])`,
);

const FLAG = /(?<![\w-])--([a-z][\w-]*)/g;
/** These log, size, time or store. */
const HARMLESS_FLAG =
  /^(v|vmodule|profiling|data-dir|(log|audit|snapshot|quota|auto-compaction|max|leader-elect|kube-api|concurrent)(-.*)?|.*-(timeout|interval|period|duration|ttl|threshold))$/;
const CHANGES_COMMAND = /\b(command|args)\b/;
const KUBELET_ACCESS = /\b(authentication|authorization|readOnlyPort|address|port|tls\w+|enableDebuggingHandlers)\b/g;

export function mayHoldStaticPod(text: string): boolean {
  return /\bkind["']?: *["']?Pod\b/.test(text) && RUNS_COMPONENT.test(text);
}

/** For a file that holds no whole object. Undefined if it is no patch of kubeadm's. */
export function verdictOnPatch(file: string, text: string): Verdict | undefined {
  const [, target] = PATCH_NAME.exec(basename(file)) ?? [];
  if (!target) return undefined;
  const code = withoutComments(text);
  if (target === 'kubeletconfiguration') {
    return verdictOn('kubeadm patch', 'the kubelet', code.match(KUBELET_ACCESS) ?? []);
  }
  const isPatch = PATCH_OF_POD.test(code) && !OTHER_KIND.test(code);
  return isPatch ? verdictOn('kubeadm patch', target, settingsIn(code)) : undefined;
}

/** For a Pod, as text. Undefined if it is no part of a control plane. */
export function verdictOnPod(file: string, text: string): Verdict | undefined {
  const [, component] = RUNS_COMPONENT.exec(text) ?? [];
  // An application may run an etcd of its own.
  const isOfCluster = component !== 'etcd' || /kube-system|hostNetwork: true/.test(text) || !/\bimage:/.test(text);
  const target = isOfCluster ? (component ?? PATCH_NAME.exec(basename(file))?.[1]) : undefined;
  return target ? verdictOn('control plane Pod', target, settingsIn(text)) : undefined;
}

function settingsIn(text: string): string[] {
  const flags = Array.from(text.matchAll(FLAG), ([, name]) => name);
  // A patch can remove an argument by its position.
  const isByPosition = flags.length === 0 || /\bop["']?: *["']?(remove|replace|move)/.test(text);
  const unnamed = isByPosition && CHANGES_COMMAND.test(text) ? ['command'] : [];
  return [...flags.filter((name) => !HARMLESS_FLAG.test(name)).map((name) => `--${name}`), ...unnamed];
}

function verdictOn(kind: string, target: string, settings: readonly string[]): Verdict {
  if (settings.length === 0) return { kind };
  return {
    cause: `This ${kind} is not judged, and it sets ${listSome(unique(settings).map(quote), 4)} for ${target}.`,
    fix: 'Review whom those settings let in, and then acknowledge this finding.',
  };
}
