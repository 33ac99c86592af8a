import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';

export const KUBECONFIG_KEY = 'administrators/kubeconfig';

export interface StoreUsers {
  readonly controlPlane: iam.IRole;
  readonly workers: iam.IRole;
  readonly administrators: readonly iam.IRole[];
}

/**
 * The bucket that holds the CA keys, the workers' token and the kubeconfig. Its policy refuses everyone who is not named,
 * because broad read access to S3 is common and would otherwise hand out the cluster.
 */
export function createStore(scope: Construct, { controlPlane, workers, administrators }: StoreUsers): s3.Bucket {
  const bucket = new s3.Bucket(scope, 'State', {
    encryption: s3.BucketEncryption.S3_MANAGED,
    blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
    objectOwnership: s3.ObjectOwnership.BUCKET_OWNER_ENFORCED,
    enforceSSL: true,
    versioned: true,
    lifecycleRules: ['workers/', 'administrators/'].map((prefix) => ({ prefix, noncurrentVersionExpiration: Duration.days(1) })),
    removalPolicy: RemovalPolicy.RETAIN,
  });
  // The keys outlive the stack, and so must what guards them.
  bucket.policy!.applyRemovalPolicy(RemovalPolicy.RETAIN);

  const denyOthers = (sid: string, keys: string, actions: Pick<iam.PolicyStatementProps, 'actions' | 'notActions'>, roles: readonly iam.IRole[]): void => {
    bucket.addToResourcePolicy(new iam.PolicyStatement({
      sid,
      effect: iam.Effect.DENY,
      principals: [new iam.AnyPrincipal()],
      ...actions,
      resources: [bucket.arnForObjects(keys)],
      conditions: { ArnNotEquals: { 'aws:PrincipalArn': [controlPlane, ...roles].map(({ roleArn }) => roleArn) } },
    }));
  };
  const read = ['s3:GetObject'];
  denyOthers('OnlyControlPlaneWrites', '*', { notActions: read }, []);
  denyOthers('OnlyControlPlaneReadsKeys', 'control-plane/*', { actions: read }, []);
  denyOthers('OnlyNodesReadToken', 'workers/*', { actions: read }, [workers]);
  denyOthers('OnlyAdministratorsReadKubeconfig', 'administrators/*', { actions: read }, administrators);

  if (administrators.length > 0) {
    const principals = administrators.map(({ roleArn }) => new iam.ArnPrincipal(roleArn));
    bucket.addToResourcePolicy(new iam.PolicyStatement({ sid: 'Administrators', principals, actions: read, resources: [bucket.arnForObjects(KUBECONFIG_KEY)] }));
  }
  workers.addToPrincipalPolicy(new iam.PolicyStatement({ actions: read, resources: [bucket.arnForObjects('workers/*')] }));
  controlPlane.addToPrincipalPolicy(new iam.PolicyStatement({ actions: [...read, 's3:PutObject'], resources: [bucket.arnForObjects('*')] }));
  // Without this, S3 answers "denied" for an object that is merely absent.
  controlPlane.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['s3:ListBucket'], resources: [bucket.bucketArn] }));
  return bucket;
}
