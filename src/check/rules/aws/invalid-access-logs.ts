import { Problem, violationsOf } from './violations';
import { logPrefixProblem } from '../../../core/load-balancing';
import { quote } from '../../../core/text';
import { ATTRIBUTE } from '../../model/aws/attributes';
import { Catalog } from '../../model/aws/catalog';
import { balancerAttribute, LoadBalancer } from '../../model/aws/load-balancers';
import { at, booleanOf, isAbsent, listOf, resourceOf, textOf } from '../../model/values';
import { Rule } from '../rule';

export const invalidAccessLogs: Rule = {
  id: 'invalid-access-logs',
  group: 'Will not deploy',
  severity: 'error',
  summary: 'A load balancer cannot write its access logs where it is told to.',
  explanation:
    'AWS tries the bucket when logging is turned on, and fails the deployment if it cannot write. The prefix may not hold `AWSLogs`. ' +
    'An Application Load Balancer needs SSE-S3; a Network Load Balancer also takes a KMS key of your own, but not the one that AWS manages. ' +
    'A bucket that has no policy in the input is a warning.',
  remedy: "Use a bucket with SSE-S3 and a policy that lets log delivery write, as CDK's `logAccessLogs` sets up.",
  check: ({ aws }) =>
    aws.loadBalancers
      .filter((balancer) => booleanOf(balancerAttribute(balancer, ATTRIBUTE.accessLogs)))
      .flatMap((balancer) => violationsOf(balancer.resource, problems(aws.catalog, balancer))),
};

function* problems(catalog: Catalog, balancer: LoadBalancer): Iterable<Problem> {
  const prefix = textOf(balancerAttribute(balancer, ATTRIBUTE.accessLogsPrefix));
  const problem = prefix && logPrefixProblem(prefix);
  if (problem) yield [`The prefix of its access logs is ${quote(prefix)}, and it ${problem}.`, 'Change the prefix.'];

  const name = balancerAttribute(balancer, ATTRIBUTE.accessLogsBucket);
  if (isAbsent(name) || name === '') {
    yield ['Its access logs are on, and name no bucket.', `Set ${ATTRIBUTE.accessLogsBucket}.`];
  }
  const bucket = resourceOf(name, 'AWS::S3::Bucket');
  if (!bucket) return;
  const [rule] = listOf(at(bucket.properties, 'BucketEncryption', 'ServerSideEncryptionConfiguration'));
  const [algorithm, key] = ['SSEAlgorithm', 'KMSMasterKeyID'].map((field) =>
    at(rule, 'ServerSideEncryptionByDefault', field),
  );
  if (textOf(algorithm)?.startsWith('aws:kms') && (balancer.type === 'application' || isAbsent(key))) {
    yield [
      `Its log bucket ${bucket.id} is encrypted with a KMS key that log delivery cannot use.`,
      'Encrypt the bucket with SSE-S3.',
    ];
  }
  if (
    [name, bucket.properties.BucketName].every(
      (each) => !each || catalog.linksTo(each, 'AWS::S3::BucketPolicy', 'Bucket').length === 0,
    )
  ) {
    yield [
      `Its log bucket ${bucket.id} has no policy in the input.`,
      'Let log delivery write to the bucket.',
      'warning',
    ];
  }
}
