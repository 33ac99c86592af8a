import { ArnFormat, CfnResource, Duration, Size, Stack } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as logs from 'aws-cdk-lib/aws-logs';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { KubeadmMachineOptions } from './props';
import { numberWithin } from '../../private/numbers';

const SIGNAL_TIMEOUT = Duration.minutes(30).toIsoString();
const VOLUME_GIB = { min: 8, max: 16384 };

/** What a group of machines shares with the rest of the cluster. */
export interface ClusterEnvironment {
  readonly vpc: ec2.IVpc;
  readonly subnets: ec2.SelectedSubnets;
  readonly logGroup: logs.ILogGroup;
  readonly sessionManager: boolean;
}

/** What control-plane machines and workers have in common: an identity, a security group, and how they launch and report. */
export abstract class Machines extends Construct {
  public readonly role: iam.Role;
  public readonly securityGroup: ec2.SecurityGroup;
  protected readonly profile: iam.InstanceProfile;

  constructor(
    scope: Construct,
    id: string,
    name: string,
    protected readonly environment: ClusterEnvironment,
    private readonly machine: KubeadmMachineOptions,
  ) {
    super(scope, id);
    const { vpc, logGroup, sessionManager } = environment;
    const stack = Stack.of(this);
    this.securityGroup = new ec2.SecurityGroup(this, 'SecurityGroup', {
      vpc,
      description: `Kubernetes ${name} machines`,
      allowAllOutbound: true,
    });
    this.role = new iam.Role(this, 'Role', { assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com') });
    this.profile = new iam.InstanceProfile(this, 'Profile', { role: this.role });

    this.allow(['cloudformation:SignalResource'], [stack.stackId]);
    this.allow(
      ['logs:CreateLogStream', 'logs:PutLogEvents'],
      [
        stack.formatArn({
          service: 'logs',
          resource: 'log-group',
          resourceName: `${logGroup.logGroupName}:log-stream:${name}*`,
          arnFormat: ArnFormat.COLON_RESOURCE_NAME,
        }),
      ],
    );
    // Not AWS's managed policy, which also reads every parameter in the account.
    if (sessionManager) {
      const channels = ['CreateControlChannel', 'CreateDataChannel', 'OpenControlChannel', 'OpenDataChannel'];
      this.allow(['ssm:UpdateInstanceInformation', ...channels.map((action) => `ssmmessages:${action}`)], ['*']);
    }
  }

  protected allow(actions: string[], resources: string[], conditions?: Record<string, unknown>): void {
    this.role.addToPrincipalPolicy(new iam.PolicyStatement({ actions, resources, conditions }));
  }

  /** The settings by which a machine finds the cluster's resources. */
  protected settings(name: string, bucket: s3.IBucket, resource: string): object {
    const { region, stackId } = Stack.of(this);
    return {
      name,
      region,
      stack: stackId,
      resource,
      bucket: bucket.bucketName,
      logGroup: this.environment.logGroup.logGroupName,
    };
  }

  protected launchTemplate(
    scope: Construct,
    userData: ec2.UserData,
    securityGroup?: ec2.ISecurityGroup,
  ): ec2.LaunchTemplate {
    const { instanceType = new ec2.InstanceType('m6i.large'), rootVolumeSize = Size.gibibytes(40) } = this.machine;
    const cpuType =
      instanceType.architecture === ec2.InstanceArchitecture.ARM_64
        ? ec2.AmazonLinuxCpuType.ARM_64
        : ec2.AmazonLinuxCpuType.X86_64;
    const volume = ec2.BlockDeviceVolume.ebs(this.gibibytes('rootVolumeSize', rootVolumeSize), {
      encrypted: true,
      volumeType: ec2.EbsDeviceVolumeType.GP3,
      deleteOnTermination: true,
    });
    return new ec2.LaunchTemplate(scope, 'LaunchTemplate', {
      instanceType,
      machineImage: this.machine.machineImage ?? ec2.MachineImage.latestAmazonLinux2023({ cpuType }),
      instanceProfile: this.profile,
      securityGroup,
      userData,
      blockDevices: [{ deviceName: '/dev/xvda', volume }],
      httpEndpoint: true,
      httpTokens: ec2.LaunchTemplateHttpTokens.REQUIRED,
      // A pod that is not on the host network is two hops from the metadata service,
      // so it cannot get the machine's credentials.
      httpPutResponseHopLimit: 1,
    });
  }

  protected gibibytes(name: string, size: Size): number {
    return size.isUnresolved()
      ? size.toGibibytes()
      : numberWithin(this.node.path, `${name} in GiB`, size.toBytes() / 2 ** 30, VOLUME_GIB);
  }

  /** Makes a deployment replace a group's machines one at a time, and wait for each to say that it is healthy. */
  protected setRollingUpdate(
    group: CfnResource,
    { count, minInstancesInService }: { count: number; minInstancesInService: number },
  ): void {
    const { HEALTH_CHECK, REPLACE_UNHEALTHY, AZ_REBALANCE, ALARM_NOTIFICATION, SCHEDULED_ACTIONS } =
      autoscaling.ScalingProcess;
    group.cfnOptions.creationPolicy = { resourceSignal: { count, timeout: SIGNAL_TIMEOUT } };
    group.cfnOptions.updatePolicy = {
      autoScalingRollingUpdate: {
        maxBatchSize: 1,
        minInstancesInService,
        minSuccessfulInstancesPercent: 100,
        waitOnResourceSignals: true,
        pauseTime: SIGNAL_TIMEOUT,
        suspendProcesses: [HEALTH_CHECK, REPLACE_UNHEALTHY, AZ_REBALANCE, ALARM_NOTIFICATION, SCHEDULED_ACTIONS],
      },
    };
    group.node.addDependency(this.role, this.securityGroup, this.environment.subnets.internetConnectivityEstablished);
  }
}
