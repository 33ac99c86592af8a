import {
  IPolicyValidationContext,
  IPolicyValidationPlugin,
  PolicyValidationPluginReport,
  Stage,
  Validations,
} from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { declare, isDeclared } from './declarations';
import { isEndpoint, mark, markAcknowledged, nowAndAtSynthesis, resourcesOf } from './marks';
import { pluginReport, resourceBehind } from './plugin-report';
import { TYPE } from '../check/sources/cloudformation/types';
import { DECLARED_METADATA_KEY, DeclaredExposure } from '../core/acknowledgement';
import { NAMESPACE } from '../core/errors';

/** The part of a `ResolvedAccess` that the check holds a construct to. */
export interface DeclaredAccess {
  readonly internetFacing: boolean;
  readonly wholeInternet: boolean;
  readonly reason?: string;
  readonly ranges?: readonly { readonly text: string }[];
}

export interface SelfCheckOptions {
  /** For a construct that is an endpoint. */
  readonly access?: DeclaredAccess;
  /** Reasons by rule ID. A rule without a reason is not acknowledged. */
  readonly acknowledge?: Readonly<Record<string, string | undefined>>;
}

/** Makes an error in the construct's own resources stop the synthesis. It may be called more than once. */
export function selfCheck(construct: IConstruct, { access, acknowledge = {} }: SelfCheckOptions = {}): void {
  SelfCheck.of(construct.node.root).constructs.add(construct);
  const reasons = Object.entries(acknowledge).filter((entry): entry is [string, string] => Boolean(entry[1]));

  for (const resource of resourcesOf(construct)) declare(resource);
  nowAndAtSynthesis(construct, () => {
    const resources = resourcesOf(construct);
    for (const resource of resources) if (!isDeclared(resource)) declare(resource);
    for (const [rule, reason] of reasons) markAcknowledged(resources, rule, reason);
    if (!access) return;
    // A construct within this one has spoken for its own endpoints by now.
    const endpoints = resources.filter(
      (resource) => isEndpoint(resource) && (declarers.get(resource) ?? construct) === construct,
    );
    for (const endpoint of endpoints) {
      declarers.set(endpoint, construct);
      mark(endpoint, DECLARED_METADATA_KEY, exposureOf(access));
      if (endpoint.cfnResourceType !== TYPE.kubernetesManifest || access.wholeInternet) continue;
      declare(endpoint, { sources: access.ranges?.map(({ text }) => text) ?? [] });
    }
    if (access.reason) {
      markAcknowledged(endpoints, access.wholeInternet ? 'open-to-internet' : 'wide-allowlist', access.reason);
    }
  });
}

const declarers = new WeakMap<IConstruct, IConstruct>();

function exposureOf({ internetFacing, wholeInternet }: DeclaredAccess): DeclaredExposure {
  if (wholeInternet) return 'internet';
  return internetFacing ? 'allowlist' : 'private';
}

/** One plugin for all of an app's constructs. */
class SelfCheck implements IPolicyValidationPlugin {
  static of(root: IConstruct): SelfCheck {
    let plugin = SelfCheck.byRoot.get(root);
    if (!plugin) {
      SelfCheck.byRoot.set(root, (plugin = new SelfCheck()));
      if (Stage.isStage(root)) Validations.of(root).addPlugins(plugin);
    }
    return plugin;
  }

  private static readonly byRoot = new WeakMap<IConstruct, SelfCheck>();

  readonly name = NAMESPACE;
  readonly constructs = new Set<IConstruct>();

  validate(context: IPolicyValidationContext): PolicyValidationPluginReport {
    let own: Set<string | undefined> | undefined;
    const ownPaths = () => (own ??= new Set([...this.constructs].flatMap(resourcesOf).map(({ node }) => node.path)));
    return pluginReport(context, {
      finding: ({ severity, subject }) => severity === 'error' && ownPaths().has(resourceBehind(subject)?.path),
      // A problem with a line is about one resource, and ours are well formed.
      problem: ({ location }) => location.line === undefined,
    });
  }
}
