import { Problem, violationsOf } from './violations';
import { Cidr, readCidr } from '../../../core/addresses';
import { listSome } from '../../../core/text';
import { Catalog } from '../../model/aws/catalog';
import { cidrOf } from '../../model/aws/ranges';
import { vpcOf } from '../../model/aws/subnets';
import { booleanOf, listOf, resourceOf, textOf } from '../../model/values';
import { Reference, Resource } from '../../read/inputs';
import { Rule } from '../rule';

const AMAZON_RESOLVER = ['AmazonProvidedDNS', '169.254.169.253', 'fd00:ec2::253'];

export const vpcDnsOff: Rule = {
  id: 'vpc-dns-off',
  group: 'Locked out',
  severity: 'error',
  summary: 'A VPC lacks the DNS settings that an EKS private endpoint needs.',
  explanation:
    'The private endpoint is found through a private hosted zone. That needs `EnableDnsSupport`, `EnableDnsHostnames`, which ' +
    "CloudFormation leaves off by default, and `AmazonProvidedDNS` among the name servers of the VPC's DHCP options.",
  remedy:
    'Turn both attributes on, and keep `AmazonProvidedDNS`. If your own servers forward to it, acknowledge this rule with that reason.',
  check: ({ aws: { catalog, clusters } }) =>
    clusters.flatMap(({ resource, subnets, privateAccess }) => {
      const vpc = vpcOf(subnets);
      return privateAccess && vpc ? violationsOf(resource, problems(catalog, vpc), [vpc]) : [];
    }),
};

function* problems(catalog: Catalog, vpc: Resource): Iterable<Problem> {
  for (const [name, byDefault] of [
    ['EnableDnsSupport', true],
    ['EnableDnsHostnames', false],
  ] as const) {
    if (booleanOf(vpc.properties[name], byDefault) !== false) continue;
    yield [
      `The private endpoint is on, but VPC ${vpc.id} has ${name} off, so nodes cannot resolve it.`,
      `Set ${name} to true on the VPC.`,
    ];
  }
  for (const { resource, doubt } of catalog.linksTo(
    new Reference(vpc),
    'AWS::EC2::VPCDHCPOptionsAssociation',
    'VpcId',
  )) {
    const options = resourceOf(resource.properties.DhcpOptionsId, 'AWS::EC2::DHCPOptions');
    const servers = listOf(options?.properties.DomainNameServers).map((server) => textOf(server));
    if (
      doubt ||
      servers.length === 0 ||
      servers.some((server) => server === undefined || isAmazonResolver(server, vpc))
    ) {
      continue;
    }
    yield [
      `The private endpoint is on, but the DHCP options of VPC ${vpc.id} name only ${listSome(servers as string[])} as name servers.`,
      'Add AmazonProvidedDNS to DomainNameServers.',
    ];
  }
}

/** The resolver also answers at the third address of the VPC's range. */
function isAmazonResolver(server: string, vpc: Resource): boolean {
  const [address, range] = [readCidr(server), cidrOf(vpc.properties.CidrBlock)];
  return (
    AMAZON_RESOLVER.includes(server) ||
    (address instanceof Cidr && range !== undefined && address.first === range.first + 2n)
  );
}
