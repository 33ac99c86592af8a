import { createHash } from 'node:crypto';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { parse } from 'yaml';
import { addressOf, API_HOST, deployment, Launch, SECRET_PATH, settingsIn } from './lab/deployment';
import { Lab, Machine } from './lab/lab';
import { eventually } from './support/netns';
import { Authorizer, KubeadmClusterProps, PodNetwork, WebhookFailurePolicy } from '../../src';

const SECRET = 'the-webhooks-token';
const NETWORK = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: other-network }\n';
const RETRY_SECONDS = 300;

/** The first deployment. Its webhook fails closed and never answers, which shows that no boot depends on it. */
const before = (props?: Partial<KubeadmClusterProps>) =>
  deployment(
    {
      kubernetesVersion: '1.33.4',
      authorization: [
        Authorizer.node(),
        Authorizer.webhook({
          name: 'pam',
          url: 'https://127.0.0.1:9/authorize',
          failurePolicy: WebhookFailurePolicy.DENY,
          tokenFile: SECRET_PATH,
        }),
        Authorizer.rbac(),
      ],
    },
    props,
  );
const withNewVolume = { controlPlane: { volumeGenerations: [0, 0, 1] } };

/** The next version, with no webhook, and a pod network from the lab's own web server. */
const after = (props: Partial<KubeadmClusterProps> = withNewVolume) =>
  deployment(
    {
      kubernetesVersion: '1.34.3',
      extraFiles: { '/etc/ssl/certs/ca-certificates.crt': lab.read('/mnt/web/certificate') },
    },
    {
      podNetwork: PodNetwork.fromManifest({
        url: 'https://10.0.0.1/network.yaml',
        sha256: createHash('sha256').update(NETWORK).digest('hex'),
        ports: [ec2.Port.udp(4789)],
      }),
      ...props,
    },
  );

let lab: Lab;
let slots: Machine[];
let worker: Machine;
let uid: string;
const everyMachine: Machine[] = [];
const tokens = new Set<string>();

beforeAll(async () => {
  lab = await Lab.start();
  lab.write('/mnt/aws/secrets/pam-token', SECRET);
  lab.write('/mnt/web/network.yaml', NETWORK);
}, 600_000);
afterAll(() => lab?.stop());

/** One cluster lives through all the steps in order, so after a failure the rest fail at once. */
let failedStep: string | undefined;
function step(name: string, body: () => Promise<void>) {
  test(
    name,
    async () => {
      if (failedStep) throw new Error(`The cluster did not get past "${failedStep}".`);
      failedStep = name;
      await body();
      tokens.add(parse(lab.read('/mnt/aws/bucket/workers/join.conf')).users[0].user.token);
      failedStep = undefined;
    },
    1_800_000,
  );
}

async function launch(template: Launch) {
  const machine = await lab.launch(template);
  everyMachine.push(machine);
  return machine;
}

async function replace(slot: number, template: Launch, stackStatus = 'UPDATE_IN_PROGRESS') {
  lab.write('/mnt/aws/stack-status', stackStatus);
  await slots[slot].terminate();
  return (slots[slot] = await launch(template));
}

/** Retries, because on a busy machine any request may fail during an etcd leader election. */
const kubectl = (args: string, slot = 0) => eventually(() => slots[slot].kubectl(args), RETRY_SECONDS);
const json = async (args: string, slot = 0) => JSON.parse(await kubectl(`get ${args} --output json`, slot));
const versionOf = async (slot: number) => JSON.parse(await kubectl('get --raw /version', slot)).gitVersion;
const proxyImage = async () =>
  (await json('daemonset kube-proxy --namespace kube-system')).spec.template.spec.containers[0].image;
const volumeOf = (template: Launch) => `/mnt/aws/volumes/${settingsIn(template.userData).volume}`;
const checksum = (path: string) => lab.run('cksum', path);
const maintain = (machine: Machine) => machine.shell('/opt/kube-perimeter/bin/kube-perimeter-node maintain');

async function members(slot = 0) {
  const list = await eventually(
    () =>
      slots[slot].shell(
        'cd /etc/kubernetes/pki/etcd; curl --silent --fail --cacert ca.crt --cert peer.crt --key peer.key \
    --data \'{"linearizable": true}\' https://127.0.0.1:2379/v3/cluster/member/list',
      ),
    RETRY_SECONDS,
  );
  return JSON.parse(list).members.sort((a: any, b: any) => a.name.localeCompare(b.name));
}

/** Expects three voting etcd members, and the same stored object from every API server. */
async function expectWholeCluster() {
  expect((await members()).map(({ name, isLearner }: any) => [name, isLearner])).toEqual(
    [0, 1, 2].map((slot) => [`control-plane-${slot}`, undefined]),
  );
  for (const slot of [0, 1, 2]) expect((await json('configmap written-first', slot)).metadata.uid).toBe(uid);
}

/** Expects a boot that fails the deployment, says why in the log group, and leaves the volume as it was. */
async function expectRefusedBoot(
  slot: number,
  template: Launch,
  cause: string,
  damage?: (volume: string) => Promise<unknown>,
) {
  lab.write('/mnt/aws/stack-status', 'UPDATE_IN_PROGRESS');
  await slots[slot].terminate();
  await lab.released(volumeOf(template));
  await damage?.(volumeOf(template));
  const contents = await checksum(volumeOf(template));
  slots[slot] = await launch(template);
  expect(await slots[slot].signal()).toBe('FAILURE');
  expect(slots[slot].log).toContain(cause);
  expect(await checksum(volumeOf(template))).toBe(contents);
}

/** Runs kubectl with the published kubeconfig, whose server name the certificate must hold. */
function asAdministrator(args: string) {
  const kubeconfig = '/mnt/aws/bucket/administrators/kubeconfig';
  const { hostname } = new URL(parse(lab.read(kubeconfig)).clusters[0].cluster.server);
  return slots[0].shell(
    `kubectl --kubeconfig ${kubeconfig} --server https://${addressOf(1)}:6443 --tls-server-name ${hostname} ${args} 2>&1 || true`,
  );
}

step('three machines that boot together make one cluster, and a worker joins through its proxy', async () => {
  const template = before();
  lab.write('/mnt/aws/racers', '3');
  slots = await Promise.all(template.slots.map(launch));
  await Promise.all(slots.map((machine) => machine.healthy()));
  worker = await (await launch(template.worker)).healthy();
  await slots[0].shell('echo -e "apiVersion: v1\\nkind: ConfigMap\\nmetadata: {name: written-first}" >/run/object');
  uid = JSON.parse(await kubectl('apply --filename /run/object --output json')).metadata.uid;

  expect(slots.filter(({ log }) => log.includes('Founding the cluster'))).toHaveLength(1);
  await expectWholeCluster();
  const nodes = (await json('nodes')).items.map(({ metadata, spec }: any) => [
    metadata.name,
    spec.taints?.some(({ key }: any) => key === 'node-role.kubernetes.io/control-plane') ?? false,
  ]);
  expect(nodes).toEqual([
    ['control-plane-0', true],
    ['control-plane-1', true],
    ['control-plane-2', true],
    [worker.id, false],
  ]);
  expect(await worker.shell('grep server: /etc/kubernetes/kubelet.conf')).toContain('https://127.0.0.1:6443');
  expect((await json('daemonset kube-flannel --namespace kube-system')).metadata.name).toBe('kube-flannel');
  for (const machine of slots) {
    expect(await machine.shell('pgrep --list-full --exact etcd')).toContain('--initial-cluster-state=existing');
  }
});

step('administrators reach the webhook, and the API server reaches the kubelets', async () => {
  expect(parse(lab.read('/mnt/aws/bucket/administrators/kubeconfig')).clusters[0].cluster.server).toBe(
    `https://${API_HOST.toLowerCase()}:6443`,
  );
  await eventually(
    async () => expect(await asAdministrator('get --raw /api/v1/namespaces/default')).toContain('127.0.0.1:9'),
    RETRY_SECONDS,
  );
  expect(await kubectl(`get --raw /api/v1/nodes/${worker.id}/proxy/healthz`)).toBe('ok');
  expect(await slots[0].shell(`stat --format %a ${SECRET_PATH}; cat ${SECRET_PATH}`)).toBe(`600\n${SECRET}`);
});

step('a worker holds no CA key and no token', async () => {
  expect(await worker.shell('find /etc/kubernetes /run/kube-perimeter* -type f 2>/dev/null | sort || true')).toBe(
    '/etc/kubernetes/kubelet.conf\n/etc/kubernetes/pki/ca.crt\n',
  );
  expect(await worker.shell('cat /etc/kubernetes/kubelet.conf')).not.toContain('token');
});

step('a skipped minor version, another count and altered scripts are refused before they touch data', async () => {
  await expectRefusedBoot(
    1,
    deployment({ kubernetesVersion: '1.35.0' }).slots[1],
    'The cluster runs 1.33.4, and 1.35.0 skips a minor version. Deploy 1.34 first.',
  );
  await expectRefusedBoot(1, before({ controlPlane: { count: 5 } }).slots[1], "Restore the control plane's count");
  const template = before().slots[1];
  await expectRefusedBoot(
    1,
    { ...template, bundle: { ...template.bundle, content: `${template.bundle.content}touch /run/altered\n` } },
    'do not have the checksum',
  );
  expect(await slots[1].shell('ls /run')).not.toContain('altered');
});

step('a replaced machine resumes from its volume', async () => {
  const former = await members();
  await (await replace(1, before().slots[1], 'UPDATE_ROLLBACK_IN_PROGRESS')).healthy();
  expect(await members()).toEqual(former);
  await expectWholeCluster();
});

step('a damaged volume is never formatted, and its slot joins again on a new one', async () => {
  const former = await members();
  await expectRefusedBoot(2, before().slots[2], 'its file system cannot be read. It is untouched.', (volume) =>
    lab.run('dd', 'if=/dev/zero', `of=${volume}`, 'bs=1M', 'count=1', 'conv=notrunc'),
  );
  await (await replace(2, before(withNewVolume).slots[2])).healthy();
  expect((await members()).map(({ ID }: any, slot: number) => ID === former[slot].ID)).toEqual([true, true, false]);
  await expectWholeCluster();
});

step('all three machines are replaced at once', async () => {
  await Promise.all(slots.map((machine) => machine.terminate()));
  slots = await Promise.all(before(withNewVolume).slots.map(launch));
  await Promise.all(slots.map((machine) => machine.healthy()));
  await expectWholeCluster();
  await eventually(
    () => worker.shell('kubectl --kubeconfig /etc/kubernetes/kubelet.conf get --raw /readyz'),
    RETRY_SECONDS,
  );
});

step('an update that fails after its first machine rolls back', async () => {
  await (await replace(0, after().slots[0])).healthy();
  expect([await versionOf(0), await proxyImage(), lab.read('/mnt/aws/bucket/workers/version')]).toEqual([
    'v1.34.3',
    expect.stringMatching(/v1.33.4$/),
    '1.33.4\n',
  ]);
  await (await replace(0, before(withNewVolume).slots[0], 'UPDATE_ROLLBACK_IN_PROGRESS')).healthy();
  expect(await versionOf(0)).toBe('v1.33.4');
});

step('an update from 1.33 to 1.34 brings the new version and the new configuration', async () => {
  for (const [slot, template] of after().slots.entries()) await (await replace(slot, template)).healthy();
  for (const slot of [0, 1, 2]) expect(await versionOf(slot)).toBe('v1.34.3');
  expect(await proxyImage()).toMatch(/v1.34.3$/);
  await expectWholeCluster();
  await eventually(async () => expect(await asAdministrator('auth can-i "*" "*"')).toBe('yes\n'), RETRY_SECONDS);
  expect((await json('configmap other-network')).kind).toBe('ConfigMap');
});

step('an altered pod network fails a boot, and the timer finishes the boot once the cause is gone', async () => {
  lab.write('/mnt/web/network.yaml', NETWORK.replace('other', 'altered'));
  await slots[2].shell('rm /var/lib/kube-perimeter/booted');
  await expect(maintain(slots[2])).rejects.toThrow();
  expect(slots[2].log).toContain('does not have the checksum');
  lab.write('/mnt/web/network.yaml', NETWORK);
  await eventually(() => maintain(slots[2]), RETRY_SECONDS);
  await slots[2].shell('test -e /var/lib/kube-perimeter/booted');
  expect((await json('configmaps')).items.map(({ metadata }: any) => metadata.name)).not.toContain('altered-network');
});

step('a worker joins after the first tokens have gone, and the Node of a terminated one is removed', async () => {
  const former = worker;
  await former.terminate();
  await kubectl('delete secrets --namespace kube-system --field-selector type=bootstrap.kubernetes.io/token');
  await slots[0].shell('touch --date "25 hours ago" /var/lib/kube-perimeter/published');
  await eventually(() => maintain(slots[0]), RETRY_SECONDS);
  worker = await (await launch(after().worker)).healthy();
  expect((await json(`node ${worker.id}`)).status.nodeInfo.kubeletVersion).toBe('v1.34.3');

  // In place of the minute that the controller manager takes to notice.
  await kubectl(
    `patch node ${former.id} --subresource status --patch '{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}'`,
  );
  await eventually(() => maintain(slots[0]), RETRY_SECONDS);
  expect((await json('nodes')).items.map(({ metadata }: any) => metadata.name).slice(3)).toEqual([worker.id]);
});

step('certificates are renewed before they expire, and not earlier', async () => {
  const served =
    'openssl s_client -connect 127.0.0.1:6443 </dev/null >/run/served 2>&1 || true; openssl x509 -in /run/served';
  const schedulers = () => slots[0].shell('pgrep --exact kube-scheduler');
  await eventually(async () => {
    await maintain(slots[0]);
    await slots[0].shell('grep kubelet-client-current.pem /etc/kubernetes/kubelet.conf');
  }, RETRY_SECONDS);
  expect(slots[0].log).not.toContain('Renewing');

  const former = await schedulers();
  lab.write(
    '/mnt/aged.yaml',
    'apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\ncertificateValidityPeriod: 1440h\n',
  );
  await slots[0].shell('kubeadm certs renew apiserver --config /mnt/aged.yaml');
  await eventually(
    async () =>
      expect(await slots[0].shell(`${served} -noout -checkend ${61 * 86400} || true`)).toContain('will expire'),
    RETRY_SECONDS,
  );
  await eventually(() => maintain(slots[0]), RETRY_SECONDS);
  expect(slots[0].log).toContain('Renewing the certificates');
  await eventually(async () => expect(await schedulers()).not.toBe(former), RETRY_SECONDS);
  await eventually(() => slots[0].shell(`${served} -noout -checkend ${360 * 86400}`), RETRY_SECONDS);
  await expectWholeCluster();
});

step('a downgrade is refused, and a rollback after the whole update stays on the new version', async () => {
  const template = before(withNewVolume).slots[1];
  await expectRefusedBoot(1, template, 'The cluster runs 1.34.3, and 1.33.4 is a downgrade.');
  await (await replace(1, template, 'UPDATE_ROLLBACK_IN_PROGRESS')).healthy();
  expect(await versionOf(1)).toBe('v1.34.3');
  await expectWholeCluster();
});

step('without a quorum an empty machine founds nothing, and recover-quorum brings the cluster back', async () => {
  const recover = () => slots[0].shell('/opt/kube-perimeter/bin/kube-perimeter-node recover-quorum || true');
  expect(await recover()).toContain('there is nothing to recover');

  const template = after({ controlPlane: { volumeGenerations: [0, 1, 1] } });
  await slots[2].terminate();
  await replace(1, template.slots[1]);
  await eventually(
    () => expect(slots[1].console).toContain('Joining the cluster, which needs a quorum'),
    RETRY_SECONDS,
  );
  expect(await slots[1].shell('ls -A /etc/kubernetes/manifests 2>/dev/null || true')).toBe('');

  expect(await recover()).toContain('now the only member');
  await slots[1].healthy();
  slots[2] = await (await launch(template.slots[2])).healthy();
  expect(await slots[2].shell('ls /var/lib/etcd-volume/set-aside-*/member/wal')).toMatch(/\.wal$/m);
  await expectWholeCluster();
});

step('no machine logged a key, a token or a secret', async () => {
  for (const { console, log } of everyMachine) {
    expect(log).not.toBe('');
    // A key, in PEM or encoded once more, and kubeadm's way to print a token.
    expect(console + log).not.toMatch(/PRIVATE KEY|LS0tLS1CRUdJTi|Using token/);
    for (const secret of [SECRET, ...tokens]) expect(console + log).not.toContain(secret);
  }
  expect(everyMachine.filter(({ log }) => log.includes('Founding the cluster'))).toHaveLength(1);
});
