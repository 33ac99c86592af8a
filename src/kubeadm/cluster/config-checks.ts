import { Stack, Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { INSTALL_DIR } from './boot-files';
import { KubeadmClusterProps } from './props';
import { PerimeterError } from '../../core/errors';
import { isInside } from '../../core/kubeadm/mounts';
import { isCleanPath } from '../../core/kubeadm/names';
import { listSome, quote } from '../../core/text';
import { warn } from '../../private/warn';
import { flagName } from '../config/extra-args';

/** Arguments on which the boot scripts, the security groups and the load balancer rely. */
const FIXED_ARGUMENTS = {
  apiServer: /^(secure-port|bind-address|advertise-address|etcd-servers)$/,
  controllerManager: /^secure-port$/,
  scheduler: /^secure-port$/,
  etcd: /^(name|data-dir|wal-dir|force-new-cluster|initial-cluster(-state)?|listen-(client|peer)-urls|(initial-)?advertise-(client|peer)-urls|enable-grpc-gateway)$/,
};

/** Refuses a configuration that is sound by itself, but cannot work in this cluster. */
export function checkConfig(scope: Construct, { config, secretFiles = {} }: KubeadmClusterProps): void {
  const where = scope.node.path;
  const refuse = (problem: string, fix: string): never => {
    throw new PerimeterError('cluster-config', { where, problem, fix });
  };
  if (!config?._props) {
    refuse('The prop "config" is missing or is not a KubeadmConfig.', 'Give new KubeadmConfig({ kubernetesVersion }).');
  }
  if (/[-+]/.test(config.kubernetesVersion)) {
    throw new PerimeterError('kubernetes-version', {
      where,
      problem: `kubernetesVersion is ${quote(config.kubernetesVersion)}, but machines install from the repository of stable releases.`,
      fix: 'Give a release without a suffix, such as 1.34.3.',
    });
  }
  if (config._props.controlPlaneEndpoint !== undefined) {
    refuse(
      'The configuration has a controlPlaneEndpoint, but nodes reach the API on loopback.',
      'Remove it. For a name of your own, use loadBalancer.aliasRecord.',
    );
  }
  for (const [component, fixed] of Object.entries(FIXED_ARGUMENTS)) {
    const options = config._props[component as keyof typeof FIXED_ARGUMENTS];
    const argument = options?.extraArgs?.find(({ name }) => fixed.test(flagName(name)));
    if (argument) {
      refuse(`${component}.extraArgs sets ${quote(argument.name)}, which the cluster decides.`, 'Remove it.');
    }
  }
  for (const [path, content] of Object.entries(config.files)) {
    if (isInside(path, INSTALL_DIR)) {
      refuse(`extraFiles has ${quote(path)}, among the boot scripts.`, `Choose a path outside ${INSTALL_DIR}.`);
    }
    refuseSecretReference(scope, path, content);
  }

  for (const path of Object.keys(secretFiles)) {
    const isTaken = [INSTALL_DIR, ...Object.keys(config.files)].some(
      (other) => isInside(path, other) || isInside(other, path),
    );
    if (isCleanPath(path) && !isTaken) continue;
    throw new PerimeterError('secret-file-invalid', {
      where,
      problem: `secretFiles has the path ${quote(path)}.`,
      fix: 'Give an absolute path at which nothing else is written.',
    });
  }
  const missing = config.requiredFiles.filter((path) => !(path in secretFiles));
  if (missing.length > 0) {
    warn(scope, {
      code: 'cluster-file-missing',
      message: `The control plane cannot start without ${listSome(missing)}. Unless the image holds them, add them to secretFiles or extraFiles.`,
    });
  }
  warn(scope, ...config._warnings);
}

function refuseSecretReference(scope: Construct, path: string, content: string): void {
  if (!Token.isUnresolved(content)) return;
  const resolved = JSON.stringify(Stack.of(scope).resolve(content));
  if (!/\{\{resolve:(secretsmanager|ssm-secure):/.test(resolved)) return;
  throw new PerimeterError('secret-in-user-data', {
    where: scope.node.path,
    problem: `${quote(path)} refers to a secret, whose value anyone who can describe the machines could then read.`,
    fix: 'Put the file in secretFiles.',
  });
}
