// Calls to AWS that may change who reaches an endpoint, and the ways in which a text spells one.

export interface Action {
  /** In lower case, and without the prefix or dashes of an SDK's package. */
  readonly service: string;
  readonly name: string;
}

const SERVICE = '(?:eks|ec2|elb(?:v2)?|elasticloadbalancing(?:v2)?|globalaccelerator)';
const ACCESS_SERVICE = new RegExp(`^${SERVICE}$`);
const READS = /^(describe|list|get|search|wait|accessKubernetesApi)/i;

/** What those services manage that decides nobody's access. */
const HARMLESS_OBJECT = new RegExp(
  [
    'tag|addon|insight|podIdentity|kubeconfig|runJob|updateNodegroup|clusterVersion',
    'ebs|volume|snapshot|image|keyPair|flowLog|capacityReservation|metadata|serialConsole|creditSpecification',
    '(create|delete|attach|detach)NetworkInterface|privateIp|(start|stop|reboot|terminate)Instances',
  ].join('|'),
  'i',
);

export function isAccessService(service: string): boolean {
  return ACCESS_SERVICE.test(service);
}

export function isRead({ name }: Action): boolean {
  return READS.test(name);
}

/** An operation that is not known to be harmless does. */
export function changesAccess(action: Action): boolean {
  return isAccessService(action.service) && !isRead(action) && !HARMLESS_OBJECT.test(action.name);
}

/** These tell an operation from the other words of a script. */
const VERB =
  '(?:accept|add|apply|associate|attach|authorize|configure|create|delete|deregister|detach|disable|disassociate|edit|' +
  'enable|grant|modify|new|register|remove|replace|reset|restore|revoke|set|unregister|update)';

/** A method's name does not show its service, so in a program only these objects tell its calls from all others. */
const OBJECT =
  '(?:access_?(?:entry|policy)|address|cluster_?config|endpoint_?group|instance_?attribute|ip_?address_?type|listener|' +
  'load_?balancer|(?:managed_?)?prefix_?list|network_?acl|network_?interface_?attribute|route|rule|security_?group|subnet|' +
  'target|vpc)';

const OPERATION = String.raw`${VERB}_?${OBJECT}\w{0,40}`;
const SERVICE_FIELD = String.raw`\bservice(?:Name)? ?: ?(?:@aws-sdk/client-)?${SERVICE}(?![\w.-])`;
const OPERATION_FIELD = String.raw`\b(?:api|action|operation) ?: ?(\w+)(?![\w:*])`;

/**
 * @param cue something that every match holds. Most texts lack it, and the pattern is slow to compile.
 * @param pattern captures the operation
 */
const spelling = (cue: RegExp, pattern: string) => ({ cue, pattern: new RegExp(pattern, 'gi') });

const NAMES_SERVICE_FIELD = new RegExp(SERVICE_FIELD, 'i');

/** None matches a policy's "eks:UpdateClusterConfig", or the bare name in an event pattern. */
const SPELLINGS = [
  // The AWS CLI, as a line or as a list of arguments
  spelling(
    new RegExp(String.raw`\s${SERVICE}\s`, 'i'),
    String.raw`\baws\b[^]{0,120}?\s${SERVICE}\s(?:- |--[\w-]+[ =]\S+ ){0,4}(${VERB}-[a-z\d-]+)(?![a-z\d-])(?![^\n]{0,200}source-dest-check)`,
  ),
  spelling(/eksctl/i, String.raw`\beksctl (?:utils )?(${VERB}[ -](?:cluster|public-access|accessentry)[a-z-]*)`),
  // PowerShell
  spelling(/-(eks|ec2|elb|gacl)\w/i, String.raw`\b(${VERB}-(?:EKS|EC2|ELB2?|GACL)${OBJECT}\w*)`),
  // The integrations of Step Functions, EventBridge Scheduler and API Gateway
  spelling(/:(aws-sdk|states):/i, String.raw`(?::aws-sdk|:states::):${SERVICE}:(\w+)`),
  spelling(/:action\//i, String.raw`:${SERVICE}:action/(\w+)`),
  // A step of a runbook, and whatever else names the two side by side
  spelling(NAMES_SERVICE_FIELD, String.raw`${SERVICE_FIELD}[^]{0,200}?${OPERATION_FIELD}`),
  spelling(NAMES_SERVICE_FIELD, String.raw`${OPERATION_FIELD}\s${SERVICE_FIELD}`),
  // A method of an SDK's client, a command or request object, and the Query API
  spelling(/\.\w+ ?\(/, String.raw`\.(${OPERATION}) ?\(`),
  spelling(/(command|request|input) ?[({.]/i, String.raw`\b(${OPERATION})(?:Command|Request|Input) ?[({.]`),
  spelling(/action=/i, String.raw`\bAction=(${OPERATION})`),
];

const NAMES_SERVICE = /eks|ec2|elb|elastic.?load.?balancing|global.?accelerator/i;

/** From the start of a line or of a JSON string, to the end of either. */
const COMMENT = /(^[ \t]*(- )?|")(#|\/\/).*?(?=\\{0,8}"[,\]}]|$)/gm;

export function accessCallIn(text: string): string | undefined {
  return accessCallsIn(text).at(0);
}

/** The operations in a text that may change access, as they are spelt there. The text may be JSON, even inside JSON. */
export function accessCallsIn(text: string): string[] {
  if (!NAMES_SERVICE.test(text)) return [];
  const words = text
    .replace(/\\{1,8}[nr]/g, '\n')
    .replace(COMMENT, '')
    .replace(/\\{1,8}\n|\\{1,8}t|[\\"',[\]]/g, ' ')
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '));
  const operations = SPELLINGS.filter(({ cue }) => cue.test(words)).flatMap(({ pattern }) =>
    Array.from(words.matchAll(pattern), ([, operation]) => operation),
  );
  return operations.filter((operation) => {
    const name = operation.replace(/[-_]/g, '');
    return !READS.test(name) && !HARMLESS_OBJECT.test(name);
  });
}
