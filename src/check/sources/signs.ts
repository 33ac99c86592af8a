// Text that points to an endpoint, in a format that is not read.
// A sign only raises what is not read from a mention in the coverage to a warning, so a missing one hides nothing.
import { lineFinder } from '../../core/lines';

export interface Sign {
  readonly text: string;
  readonly line: number;
}

/** What stands between a key and its value: in YAML, HCL, a command line, JSON, or JSON inside a string. */
const IS = String.raw`[\\"']{0,4} {0,40}[:=] {0,40}[\\"'[]{0,4}`;
/** The same, up to the first item of a list of ranges. */
const LISTS_RANGE = String.raw`[\\"']{0,4}[:= ][\s\\"'[={-]{0,80}[\d$<]`;

const BALANCER_SETTINGS = [
  // Not a label in a Prometheus query.
  String.raw`(?!(?<=[{,] ?)type=)(type|expose|strategy|value)${IS}load_?balancer(service)?(?![\w./:-])`,
  String.raw`enable\w{0,20}LoadBalancer${IS}true`,
  String.raw`loadBalancer:\s{1,80}enabled: true`,
  String.raw`load_?balancer_?source_?ranges${LISTS_RANGE}`,
  String.raw`kubernetes\\{0,4}\.io(/|~1)(aws-)?load-balancer-[\w-]+`,
  String.raw`alb\\{0,4}\.ingress\\{0,4}\.kubernetes`,
  String.raw`class(_?name)?${IS}alb\b`,
  String.raw`scheme${IS}internet-facing`,
];

const CLUSTER_SETTINGS = [String.raw`endpoint_?public_?access${IS}true`, `public_?access_?cidrs${LISTS_RANGE}`];

const TERRAFORM_TYPES =
  'eks_cluster|[ae]?lb|a?lb_listener(_rule)?|security_group(_rule)?|vpc_security_group_ingress_rule|network_acl(_rule)?';

const RESOURCES = [
  // Terraform's source, plans and modules
  String.raw`(resource |"type": ?)"aws_(${TERRAFORM_TYPES})"|"aws_(${TERRAFORM_TYPES})": ?\{`,
  String.raw`terraform-aws-(modules/)?(eks|alb|elb|security-group)(/aws)?(\.git)?["?]`,
  // Pulumi YAML, and Ansible
  String.raw`type${IS}(aws(x|-native)?:(eks|[ae]?lb|elasticloadbalancing\w*|ec2)|eks)[\w/:]{0,40}:(Cluster|\w*LoadBalancer|SecurityGroup\w*)`,
  String.raw`\.aws\.(eks_cluster|elb_\w+_lb|ec2_security_group):`,
  // Programs of Pulumi and the CDKs
  String.raw`\b(eks|[ae]?lb|elbv2)\.(New|Cfn)?(Cluster|(Application|Network)?LoadBalancer)\(`,
  String.raw`\b(Restricted)?EksCluster\(|ApiLoadBalancer\(|ServiceType\.LOAD_BALANCER`,
  // Commands
  String.raw`\beksctl create cluster|\bkops create cluster|\baws eks (create-cluster|update-cluster-config)`,
  String.raw`\baws elb(v2)? (create|modify|set)-[\w-]+|\baws ec2 authorize-security-group-ingress`,
];

/** A language has endless ways to put a value in a field, so there the value alone is the sign. */
const IN_CODE = [
  // Not in a comparison, a union of types, a key or a metric's dimensions.
  String.raw`(?<!([=!]=|\||ELB".{0,80}) ?)["'](LoadBalancer|internet-facing)["'](?!:| ?=)`,
  String.raw`Service_?Type\W{0,2}LoadBalancer\b`,
  String.raw`(load_?balancer_?source_?ranges|public_?access_?cidrs)\w{0,8}[^\n\d]{1,30}["']\d`,
  String.raw`(endpoint_?public_?access)\W{1,8}(Some )?true`,
  String.raw`\bkind\W{1,8}(Ingress|Gateway)["']|\b(ingress|gateway)(\.new\(|::)|[.#](Ingress|Gateway) ?[&{(]`,
  String.raw`\bresource\.aws_(${TERRAFORM_TYPES})(\.[\w-]+)? ?=|\baws_(${TERRAFORM_TYPES})\+?: ?[{\w]`,
];

const SIGN = new RegExp([...BALANCER_SETTINGS, ...CLUSTER_SETTINGS, ...RESOURCES].join('|'), 'i');
const SIGN_IN_CODE = new RegExp([SIGN.source, ...IN_CODE].join('|'), 'i');

/** Every sign has one of these words, and most files have none. They are far quicker to look for. */
const KEYWORD = /balancer|eks|[ae]lb|[_:]lb|group|network_acl|internet-facing|public_?access|kops/i;

const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;

/** A command that only looks, up to the next command. A selector picks what is there, whatever the command. */
const QUERY =
  /\b(?:(?:kubectl|oc)(?: +-[\w-]+(?:[= ][^\s|;&]+)?){0,6} +(?:get|describe|wait|logs)|[ef]?grep) [^\n|;&)`]*|field[-_]?selectors?\W{1,20}[\w.,=!-]+/gi;

/** Every line keeps its number. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT_LINE, '');
}

/**
 * The first sign outside comments and queries.
 *
 * @param isCode whether it is written in a configuration language, such as Jsonnet
 */
export function signIn(text: string, isCode = false): Sign | undefined {
  if (!isCode && !KEYWORD.test(text)) return undefined;
  const code = withoutComments(text).replace(QUERY, (query) => query.replace(/.+/g, ''));
  const match = (isCode ? SIGN_IN_CODE : SIGN).exec(code);
  if (!match) return undefined;
  // A match may start or end inside a word.
  const [before] = /[\w.]*$/.exec(code.slice(Math.max(0, match.index - 40), match.index))!;
  const rest = /\w$/.test(match[0]) ? code.slice(match.index + match[0].length) : '';
  const [after] = /^[\w./-]{0,40}/.exec(rest)!;
  const words = (before + match[0] + after).replace(/[\\"'[(]/g, '').replace(/\s+/g, ' ');
  return { text: words, line: lineFinder(code)(match.index) };
}
