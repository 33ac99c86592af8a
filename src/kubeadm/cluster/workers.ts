import { Lazy } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { BootFiles, Files } from './boot-files';
import { Machines, Surroundings } from './machines';
import { KubeadmWorkerOptions } from './props';

const NAME = 'worker';

export class Workers extends Machines {
  constructor(
    scope: Construct,
    id: string,
    surroundings: Surroundings,
    private readonly count: number,
    options: KubeadmWorkerOptions,
  ) {
    super(scope, id, NAME, surroundings, options);
  }

  public launch(files: Files, bucket: s3.IBucket): autoscaling.AutoScalingGroup {
    const {
      vpc,
      subnets: { subnets },
    } = this.surroundings;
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
    // Set here because CDK warns of its own prop. Without it, a lower count would leave a machine too many.
    resource.desiredCapacity = `${this.count}`;
    this.rollOneAtATime(resource, this.count, this.count);
    return group;
  }
}
