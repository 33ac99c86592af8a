import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { App } from 'aws-cdk-lib';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';
import { Access, KubeadmCluster, KubeadmClusterProps, KubeadmConfig, KubeadmConfigProps } from '../../../src';
import { stackWithVpc } from '../../support/stacks';

export const API_HOST = 'Stack-Api-0123.elb.example.com';
export const SECRET_PATH = '/etc/kubernetes/pam/token';

/** What a kubelet needs to run with no cgroups of its own, and without writing a host-wide setting. */
const KUBELET = {
  cgroupDriver: 'cgroupfs',
  cgroupsPerQOS: false,
  enforceNodeAllocatable: ['none'],
  failSwapOn: false,
  protectKernelDefaults: true,
  makeIPTablesUtilChains: false,
  oomScoreAdj: 0,
  maxOpenFiles: 20000,
  evictionHard: { 'nodefs.available': '0%', 'imagefs.available': '0%' },
  imageGCHighThresholdPercent: 100,
};

/** How one kind of machine is launched. */
export interface Launch {
  readonly userData: string;
  /** The fixed address of a control-plane slot. A worker has none, and gets a new one at each launch. */
  readonly address?: string;
  readonly bundle: { key: string; content: string };
}

/** Synthesizes a cluster, and fills in its user data as CloudFormation would. */
export function deployment(config: KubeadmConfigProps, props: Partial<KubeadmClusterProps> = {}) {
  const { stack, vpc } = stackWithVpc({ maxAzs: 3 });
  new KubeadmCluster(stack, 'Cluster', {
    vpc,
    access: Access.vpcOnly(),
    config: new KubeadmConfig({ kubelet: KUBELET, etcd: { imageTag: '3.5.16-0' }, ...config }),
    secretFiles: { [SECRET_PATH]: secretsmanager.Secret.fromSecretNameV2(stack, 'Token', 'pam-token') },
    ...props,
  });
  const assembly = App.of(stack)!.synth();
  const { Resources: resources } = assembly.getStackByName('Stack').template;

  const launch = (prefix: string, address?: string): Launch => {
    const id = Object.keys(resources).find((name) => name.startsWith(`${prefix}LaunchTemplate`))!;
    const userData = evaluate(resources[id].Properties.LaunchTemplateData.UserData['Fn::Base64']);
    const key = basename(settingsIn(userData).bundleKey);
    return {
      userData,
      address,
      bundle: { key, content: readFileSync(join(assembly.directory, `asset.${key}`), 'utf8') },
    };
  };
  const count = props.controlPlane?.count ?? 3;
  return {
    slots: Array.from({ length: count }, (_, slot) => launch(`ClusterControlPlaneSlot${slot}`, addressOf(slot))),
    worker: launch('ClusterWorkers'),
  };
}

export function settingsIn(userData: string) {
  return JSON.parse(Buffer.from(/settings\.json' 644 '(.*)'/.exec(userData)![1], 'base64').toString());
}

export function addressOf(slot: number) {
  return `10.0.1.${10 + slot}`;
}

function evaluate(value: any): string {
  if (typeof value === 'string') return value;
  const [[name, argument]] = Object.entries<any>(value);
  if (name === 'Fn::Join') return argument[1].map(evaluate).join(argument[0]);
  if (name === 'Fn::Base64') return Buffer.from(evaluate(argument)).toString('base64');
  if (name === 'Ref') return argument;
  if (argument[1] === 'DNSName') return API_HOST;
  if (argument[1] === 'PrimaryPrivateIpAddress') return addressOf(Number(/Slot(\d)/.exec(argument[0])![1]));
  throw new Error(`The lab cannot evaluate ${JSON.stringify(value)}.`);
}
