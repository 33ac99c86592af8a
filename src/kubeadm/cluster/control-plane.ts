import { RemovalPolicy, Size, Stack, Tags } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { BootFiles, Files } from './boot-files';
import { Machines, ClusterEnvironment } from './machines';
import { KubeadmControlPlaneOptions } from './props';

/** One control-plane member's address and etcd volume. They stay when its machine is replaced. */
interface Slot {
  readonly scope: Construct;
  readonly zone: string;
  readonly networkInterface: ec2.CfnNetworkInterface;
  readonly volume: ec2.Volume;
}

export interface SlotPlacement {
  readonly subnet: ec2.ISubnet;
  readonly volumeGeneration: number;
}

export interface ControlPlaneLaunch {
  readonly files: Files;
  readonly bucket: s3.Bucket;
  readonly apiHost: string;
  readonly apiPort: number;
  readonly secretFiles: Readonly<Record<string, secretsmanager.ISecret>>;
}

/**
 * Each slot has an address, a volume and an Auto Scaling group of exactly one machine.
 *
 * CloudFormation replaces a plain instance by creating the new one first, but two machines cannot share an address.
 * The rolling update of a group terminates the old machine first.
 */
export class ControlPlane extends Machines {
  public readonly addresses: string[];
  public readonly volumes: ec2.Volume[];
  private readonly slots: Slot[];

  constructor(
    scope: Construct,
    id: string,
    environment: ClusterEnvironment,
    placements: readonly SlotPlacement[],
    options: KubeadmControlPlaneOptions,
  ) {
    super(scope, id, 'control-plane', environment, options);
    const size = Size.gibibytes(this.gibibytes('etcdVolumeSize', options.etcdVolumeSize ?? Size.gibibytes(20)));
    this.slots = placements.map((placement, number) => this.createSlot(number, placement, size));
    this.addresses = this.slots.map(({ networkInterface }) => networkInterface.attrPrimaryPrivateIpAddress);
    this.volumes = this.slots.map(({ volume }) => volume);

    const stack = Stack.of(this);
    const arn = (resource: string, resourceName: string): string =>
      stack.formatArn({ service: 'ec2', resource, resourceName });
    this.allow(
      ['ec2:AttachVolume'],
      this.volumes.map(({ volumeId }) => arn('volume', volumeId)),
    );
    this.allow(['ec2:AttachVolume'], [arn('instance', '*')], {
      ArnEquals: { 'ec2:InstanceProfile': this.profile.instanceProfileArn },
    });
    // EC2 cannot limit these to resources.
    this.allow(['ec2:DescribeInstances', 'ec2:DescribeVolumes'], ['*']);
    this.allow(['cloudformation:DescribeStacks'], [stack.stackId]);
  }

  /** Gives each slot its Auto Scaling group. Each waits for the one before it, and the last is returned. */
  public launch({ files, bucket, apiHost, apiPort, secretFiles }: ControlPlaneLaunch): autoscaling.CfnAutoScalingGroup {
    const boot = new BootFiles(this, 'Boot', files, this.role);
    for (const secret of Object.values(secretFiles)) secret.grantRead(this.role);

    const groups = this.slots.map(({ scope, zone, networkInterface, volume }, slot) => {
      // The interface decides the subnet, so the group must name only the zone.
      const group = new autoscaling.CfnAutoScalingGroup(scope, 'Group', {
        availabilityZones: [zone],
        minSize: '1',
        maxSize: '1',
        desiredCapacity: '1',
      });
      const userData = boot.userData({
        ...this.settings(`control-plane-${slot}`, bucket, group.logicalId),
        slot,
        addresses: this.addresses,
        volume: volume.volumeId,
        apiHost,
        apiPort: `${apiPort}`,
        secretFiles: Object.entries(secretFiles).map(([path, secret]) => ({
          path,
          secret: secret.secretFullArn ?? secret.secretName,
        })),
      });
      const template = this.launchTemplate(scope, userData);
      const cfnTemplate = template.node.defaultChild as ec2.CfnLaunchTemplate;
      cfnTemplate.addPropertyOverride('LaunchTemplateData.NetworkInterfaces', [
        { DeviceIndex: 0, NetworkInterfaceId: networkInterface.ref, DeleteOnTermination: false },
      ]);
      group.launchTemplate = { launchTemplateId: template.launchTemplateId, version: template.latestVersionNumber };
      this.setRollingUpdate(group, { count: 1, minInstancesInService: 0 });
      group.node.addDependency(bucket.policy!);
      return group;
    });
    for (let slot = 1; slot < groups.length; slot++) groups[slot].node.addDependency(groups[slot - 1]);
    return groups[groups.length - 1];
  }

  private createSlot(number: number, { subnet, volumeGeneration }: SlotPlacement, size: Size): Slot {
    const scope = new Construct(this, `Slot${number}`);
    Tags.of(scope).add('Name', scope.node.path);
    const networkInterface = new ec2.CfnNetworkInterface(scope, 'Interface', {
      subnetId: subnet.subnetId,
      groupSet: [this.securityGroup.securityGroupId],
    });
    const volume = new ec2.Volume(scope, `Etcd${volumeGeneration}`, {
      availabilityZone: subnet.availabilityZone,
      size,
      encrypted: true,
      volumeType: ec2.EbsDeviceVolumeType.GP3,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    return { scope, zone: subnet.availabilityZone, networkInterface, volume };
  }
}
