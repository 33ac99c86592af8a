// What each type of resource has to do with endpoints. A type that is listed nowhere is not read.
import { SUPPORTING_TYPES, TYPE } from './types';

/** Services of which no resource listens for, admits or routes traffic to a cluster or a load balancer. */
const HARMLESS_SERVICES = new Set(
  `AccessAnalyzer ACMPCA AmazonMQ Amplify AppConfig AppFlow ApplicationAutoScaling ApplicationInsights APS Athena Backup
  Batch Bedrock Budgets Cassandra CDK CE CertificateManager Chatbot CloudTrail CloudWatch CodeArtifact CodeBuild
  CodeCommit CodeConnections CodeDeploy CodePipeline CodeStarConnections CodeStarNotifications Cognito Config DataSync DAX
  DirectoryService DLM DMS DocDB DynamoDB ECR ECS EFS ElastiCache Elasticsearch EMR EMRServerless Events EventSchemas FIS FSx
  Glue Grafana GuardDuty IAM IdentityStore ImageBuilder Inspector InspectorV2 IoT Kinesis KinesisAnalytics
  KinesisAnalyticsV2 KinesisFirehose KMS LakeFormation Lambda Logs Macie MemoryDB MSK MWAA Neptune Oam
  OpenSearchServerless OpenSearchService Organizations Pipes QuickSight RDS Redshift RedshiftServerless ResourceGroups
  Route53 Route53Resolver RUM S3 SageMaker Scheduler SecretsManager SecurityHub ServiceDiscovery SES Signer SNS SQS SSM SSO
  StepFunctions Synthetics Timestream XRay`.split(/\s+/),
);

/** The same, for single types of the other services. */
const HARMLESS_TYPES = new RegExp(
  `^(${[
    'AWS::ApiGateway::(Account|ApiKey|Authorizer|Deployment|Model|RequestValidator|Resource|Stage|UsagePlan(Key)?)',
    'AWS::ApiGatewayV2::(Authorizer|Deployment|Stage)',
    'AWS::AutoScaling::(LifecycleHook|ScalingPolicy|ScheduledAction|WarmPool)',
    'AWS::CloudFormation::(Macro|WaitCondition(Handle)?)',
    'AWS::CloudFront::(\\w+Policy|Function|OriginAccessControl|CloudFrontOriginAccessIdentity)',
    'AWS::EC2::(CapacityReservation|EgressOnlyInternetGateway|FlowLog|KeyPair|PlacementGroup|Volume(Attachment)?)',
    // A route to the gateway stands for its attachment.
    'AWS::EC2::VPCGatewayAttachment',
    'AWS::EKS::(Addon|FargateProfile|PodIdentityAssociation)',
    'AWS::Serverless::(Connector|Function|LayerVersion|SimpleTable|StateMachine)',
    'AWS::ServiceCatalog::(Portfolio\\w*|TagOption\\w*|\\w+Constraint)',
    // CDK's own custom resources
    'Custom::(AWSCDKCfnJson(Stringify)?|AWSCDKOpenIdConnectProvider|AWSCDK-EKS-FargateProfile|CDKBucketDeployment)',
    'Custom::(ECRAutoDeleteImages|LogRetention|S3AutoDeleteObjects|S3BucketNotifications|CrossAccountZoneDelegation)',
  ].join('|')})$`,
);

const JUDGED_TYPES = new Set<string>(Object.values(TYPE).filter((type) => !SUPPORTING_TYPES.includes(type)));

/** A `Type` field, in YAML, in JSON, or in JSON inside a string. */
const TYPE_FIELD = /\bType[\\"']*\s*:\s*[\\"']*(\w+::[\w:@-]+)/g;
const RESOURCES_FIELD = /\bResources[\\"']*\s*:/;

/** Types of parameters, which stand in a `Type` field too. */
const PARAMETER_TYPE = /^AWS::\w+::\w+::(Id|Name|KeyName|GroupName|Value)$/;

export function isJudged(type: string): boolean {
  return JUDGED_TYPES.has(type);
}

export function isFamiliar(type: string): boolean {
  const [provider, service] = type.split('::');
  return isJudged(type) || (provider === 'AWS' && HARMLESS_SERVICES.has(service)) || HARMLESS_TYPES.test(type);
}

/** The types of the resources in the text of a template, which need not be well formed. */
export function typesIn(text: string): string[] {
  if (!RESOURCES_FIELD.test(text)) return [];
  return Array.from(text.matchAll(TYPE_FIELD), ([, type]) => type).filter((type) => !PARAMETER_TYPE.test(type));
}
