import { RemovalPolicy, Size, Stack, Tags } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { BootFiles, Files } from './boot-files';
import { Machines, Surroundings } from './machines';
import { KubeadmControlPlaneOptions } from './props';

/** A place in the control plane, which outlives the machines that fill it. */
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
 * Each slot has an address, a volume and an Auto Scaling group of exactly one machine. Replacing an instance or a group
 * would create before it deletes, and two machines cannot share an address. A rolling update terminates first.
 */
export class ControlPlane extends Machines {
  public readonly addresses: string[];
  public readonly volumes: ec2.Volume[];
  private readonly slots: Slot[];

  constructor(
    scope: Construct,
    id: string,
    surroundings: Surroundings,
    placements: readonly SlotPlacement[],
    options: KubeadmControlPlaneOptions,
  ) {
    super(scope, id, 'control-plane', surroundings, options);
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

  /** Fills the slots in order, and returns the group of the last. */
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
      const template = this.launchTemplate(
        scope,
        boot.userData({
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
        }),
      );
      (template.node.defaultChild as ec2.CfnLaunchTemplate).addPropertyOverride(
        'LaunchTemplateData.NetworkInterfaces',
        [{ DeviceIndex: 0, NetworkInterfaceId: networkInterface.ref, DeleteOnTermination: false }],
      );
      group.launchTemplate = { launchTemplateId: template.launchTemplateId, version: template.latestVersionNumber };
      this.rollOneAtATime(group, 1, 0);
      group.node.addDependency(bucket.policy!);
      return group;
    });
    groups.slice(1).forEach((group, previous) => group.node.addDependency(groups[previous]));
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
