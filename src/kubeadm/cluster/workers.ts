import { Lazy } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { BootFiles, Files } from './boot-files';
import { Machines, ClusterEnvironment } from './machines';
import { KubeadmWorkerOptions } from './props';

const NAME = 'worker';

export class Workers extends Machines {
  constructor(
    scope: Construct,
    id: string,
    environment: ClusterEnvironment,
    private readonly count: number,
    options: KubeadmWorkerOptions,
  ) {
    super(scope, id, NAME, environment, options);
  }

  public launch(files: Files, bucket: s3.IBucket): autoscaling.AutoScalingGroup {
    const { vpc } = this.environment;
    const { subnets } = this.environment.subnets;
    // The user data names the group, which does not exist yet because it needs that user data.
    const logicalId: string = Lazy.string({ produce: () => resource.logicalId });
    const userData = new BootFiles(this, 'Boot', files, this.role).userData(this.settings(NAME, bucket, logicalId));
    const group = new autoscaling.AutoScalingGroup(this, 'Group', {
      vpc,
      vpcSubnets: { subnets },
      launchTemplate: this.launchTemplate(this, userData, this.securityGroup),
      minCapacity: this.count,
      // Room for a new worker to be healthy before an old one goes.
      maxCapacity: this.count + 1,
    });
    const resource = group.node.defaultChild as autoscaling.CfnAutoScalingGroup;
    // Without a desired capacity, lowering the count would leave one machine too many.
    // CDK warns if it is set as a prop.
    resource.desiredCapacity = `${this.count}`;
    this.setRollingUpdate(resource, { count: this.count, minInstancesInService: this.count });
    return group;
  }
}
