// What each type of resource has to do with endpoints. A type that is listed nowhere is not read.
import { accessCallIn } from './api-calls';
import { SUPPORTING_TYPES, TYPE } from './types';
import { Bearing } from '../source';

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
  StepFunctions Synthetics Timestream XRay`
    .toLowerCase()
    .split(/\s+/),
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
    'AWS::EKS::PodIdentityAssociation',
    'AWS::Serverless::(Connector|Function|LayerVersion|SimpleTable|StateMachine)',
    'AWS::ServiceCatalog::(Portfolio\\w*|TagOption\\w*|\\w+Constraint)',
    // CDK's own custom resources
    'Custom::(AWSCDKCfnJson(Stringify)?|AWSCDKOpenIdConnectProvider|AWSCDK-EKS-FargateProfile|CDKBucketDeployment)',
    'Custom::(ECRAutoDeleteImages|LogRetention|S3AutoDeleteObjects|S3BucketNotifications|CrossAccountZoneDelegation)',
  ].join('|')})$`,
);

const JUDGED_TYPES = new Set<string>(Object.values(TYPE).filter((type) => !SUPPORTING_TYPES.includes(type)));

/** Whatever is given one of these may change who reaches an endpoint. */
export const ACCESS_TYPES: readonly string[] = [
  TYPE.cluster,
  TYPE.loadBalancer,
  TYPE.classicLoadBalancer,
  TYPE.listener,
  TYPE.securityGroup,
  TYPE.prefixList,
  TYPE.networkAcl,
];

/** An endpoint, its rules, or what may hold either. The other judged types matter only to one of these. */
const ENDPOINT_TYPES = new Set<string>([
  ...ACCESS_TYPES,
  TYPE.acceleratorEndpointGroup,
  TYPE.accessEntry,
  TYPE.egressRule,
  TYPE.endpointService,
  TYPE.endpointServicePermissions,
  TYPE.helmChart,
  TYPE.ingressRule,
  TYPE.kubernetesManifest,
  TYPE.kubernetesPatch,
  TYPE.listenerRule,
  TYPE.nestedStack,
  TYPE.networkAclEntry,
  TYPE.nodegroup,
  TYPE.olderCluster,
  TYPE.stackSet,
  TYPE.targetGroup,
]);

/** In YAML, in JSON, or in JSON inside a string. The type of a parameter has more parts, and does not match. */
const TYPE_FIELD = /\b([Tt])ype[\\"']* *:\s*[\\"']*(Custom::[\w@-]+|\w+::\w+::\w+(?:::MODULE)?)(?![\w:])/g;
const RESOURCES_FIELD = /\bResources[\\"']* *:/;

export function isJudged(type: string): boolean {
  return JUDGED_TYPES.has(type);
}

export function decidesAccess(type: string): boolean {
  return ENDPOINT_TYPES.has(type) || type === TYPE.route;
}

export function isFamiliar(type: string): boolean {
  const [provider, service] = type.split('::');
  const isOfHarmlessService = provider === 'AWS' && isHarmlessService(service ?? '') && !type.endsWith('::MODULE');
  return isJudged(type) || isOfHarmlessService || HARMLESS_TYPES.test(type);
}

export function isHarmlessService(name: string): boolean {
  return HARMLESS_SERVICES.has(name.toLowerCase());
}

/** What the resources in a text have to do with endpoints. The text need not be well formed. */
export function bearingOfTemplate(text: string): Bearing | undefined {
  if (!text.includes('::')) return undefined;
  const hasResources = RESOURCES_FIELD.test(text);
  // A "type" in lower case is a typing mistake in a template, and else belongs to another format.
  const fields = [...text.matchAll(TYPE_FIELD)].filter(([, initial]) => hasResources || initial === 'T');
  const types = fields.map(([, , type]) => type);
  if (types.some((type) => ENDPOINT_TYPES.has(type))) return hasResources ? 'judged' : 'foreign';
  if (!hasResources || types.length === 0) return undefined;
  return types.some((type) => isJudged(type) || !isFamiliar(type)) || accessCallIn(text) ? 'unknown' : undefined;
}
