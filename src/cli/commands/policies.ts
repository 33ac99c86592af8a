import { Command, Option } from 'commander';
import { JSON_VERSION, jsonText } from '../../check/report/json';
import { columns } from '../../check/report/style';
import { LOAD_BALANCER_NAMES, LoadBalancerType } from '../../core/load-balancing';
import {
  matchingPolicies,
  policiesFor,
  selectPolicy,
  TLS_VERSIONS,
  TlsPolicyFacts,
  TlsRequirements,
  TlsVersion,
  weakCiphers,
} from '../../core/tls';
import { formatOption, repeatable } from '../options';
import { Terminal } from '../terminal';

interface PoliciesOptions {
  readonly type: LoadBalancerType;
  readonly minimumVersion?: string;
  readonly fips?: boolean;
  readonly postQuantum?: boolean;
  readonly cipher?: string[];
  readonly format: string;
}

export function addPoliciesCommand(program: Command, terminal: Terminal): void {
  program
    .command('policies')
    .summary('list the TLS security policies of load balancers')
    .description(
      'Lists the TLS security policies of a type of load balancer. With any filter, it lists those that ' +
        'TlsPolicy.satisfying chooses from, its choice first; a filter that is left out then has its default.',
    )
    .addOption(
      new Option('--type <type>', 'the type of load balancer')
        .choices(Object.keys(LOAD_BALANCER_NAMES))
        .default('network'),
    )
    .addOption(
      new Option('--minimum-version <version>', 'the oldest protocol that the policy accepts; 1.2 by default').choices(
        TLS_VERSIONS.map(versionNumber),
      ),
    )
    .option('--fips', 'only policies that use the FIPS 140 validated module; none of them by default')
    .option('--post-quantum', 'only policies with post-quantum key exchange')
    .option('--no-post-quantum', 'only policies without it')
    .option('--cipher <name>', 'a cipher that the policy must have, by its OpenSSL name; repeatable', repeatable)
    .addOption(formatOption(['table', 'json']))
    .action((options: PoliciesOptions) => {
      const policies = policiesMatching(options);
      terminal.out(options.format === 'json' ? policiesJson(policies) : policiesTable(policies, terminal));
    });
}

function versionNumber(version: TlsVersion): string {
  return version === TlsVersion.TLS_1_0 ? '1.0' : version.slice('TLSv'.length);
}

function policiesMatching({ type, minimumVersion, fips, postQuantum, cipher }: PoliciesOptions): TlsPolicyFacts[] {
  const requirements: TlsRequirements = {
    minimumVersion: TLS_VERSIONS.find((version) => versionNumber(version) === minimumVersion),
    fips,
    postQuantum,
    requiredCiphers: cipher,
  };
  if (Object.values(requirements).every((value) => value === undefined)) return policiesFor(type);
  const chosen = selectPolicy('kube-perimeter policies', requirements, type);
  return [chosen, ...matchingPolicies(requirements, policiesFor(type)).filter((policy) => policy !== chosen)];
}

function policiesTable(policies: readonly TlsPolicyFacts[], terminal: Terminal): string {
  const rows = policies.map(({ name, protocols, ciphers, fips, postQuantum }) => [
    name,
    protocols.map(versionNumber).join(' '),
    String(ciphers.length),
    String(weakCiphers(ciphers).length),
    fips ? 'yes' : 'no',
    postQuantum ? 'yes' : 'no',
  ]);
  return `${columns(['POLICY', 'TLS', 'CIPHERS', 'WEAK', 'FIPS', 'POST-QUANTUM'], rows, terminal).join('\n')}\n`;
}

function policiesJson(policies: readonly TlsPolicyFacts[]): string {
  return jsonText({
    version: JSON_VERSION,
    policies: policies.map(({ name, protocols, ciphers, fips, postQuantum }) => ({
      name,
      protocols,
      ciphers,
      weakCiphers: weakCiphers(ciphers),
      fips,
      postQuantum,
    })),
  });
}
