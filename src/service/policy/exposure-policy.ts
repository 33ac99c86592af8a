import { PolicySpec, PolicySettings } from './cel';
import { classParametersPolicy, gatewayConfigurationPolicy, ingressPolicy, NAMESPACE_NAME_LABEL } from './ingresses';
import { servicePolicy } from './services';
import { Access } from '../../access/access';
import { Allowlist } from '../../access/allowlist';
import { fitListQuota } from '../../access/quota';
import { resolveAccess, ResolvedAccess } from '../../access/resolve';
import { AddressSet } from '../../core/addresses';
import { PerimeterError, Warning, warningText } from '../../core/errors';
import { quote } from '../../core/text';
import { requireKnownName, requireList } from '../names';
import { plainYaml } from '../plain-yaml';

/** Props of an `ExposurePolicy`. */
export interface ExposurePolicyProps {
  /**
   * What the names of the Kubernetes objects start with.
   *
   * @default "kube-perimeter"
   */
  readonly name?: string;

  /**
   * The namespaces in which anything may be public.
   *
   * @default - none
   */
  readonly exemptNamespaces?: string[];

  /**
   * Admits a public load balancer whose source ranges all lie within these. It needs Kubernetes 1.31.
   *
   * @default - nothing public is admitted
   */
  readonly allowPublicFrom?: Allowlist[];

  /**
   * Whether to admit everything, with a warning to the client and a note in the audit log, as a first step in a running cluster.
   *
   * @default false
   */
  readonly warnOnly?: boolean;

  /**
   * The Ingress classes of Auto Mode and the Load Balancer Controller, whose annotations the policy judges.
   *
   * @default ["alb"]
   */
  readonly albIngressClasses?: string[];

  /**
   * The Ingress classes that you know to be internal, such as that of a proxy behind an internal Service.
   *
   * A class of the Load Balancer Controller belongs in `albIngressClasses`, even with internal parameters: an Ingress that names it
   * in the annotation `kubernetes.io/ingress.class` does not get them.
   *
   * @default - none
   */
  readonly internalIngressClasses?: string[];
}

const API_VERSION = 'admissionregistration.k8s.io/v1';

/**
 * The API server limits the cost of a CEL expression,
 * and ours compares each range of an object with each allowed range.
 */
const MAX_RANGES = 500;

/** Admission policies that deny every Service, Ingress and class parameters object that cannot be proven internal. */
export class ExposurePolicy {
  /** What the names of the Kubernetes objects start with. */
  public readonly name: string;

  /** What cannot be judged at synthesis. Nothing prints these. */
  public readonly warnings: string[];

  /** @internal */
  public readonly _warnings: readonly Warning[];

  private readonly where: string;
  private readonly settings: PolicySettings;
  private readonly warnOnly: boolean;
  private readonly allowed?: ResolvedAccess;

  constructor(props: ExposurePolicyProps = {}) {
    this.name = requireKnownName('ExposurePolicy', 'name', props.name ?? 'kube-perimeter', 'label');
    const where = `ExposurePolicy ${quote(this.name)}`;
    this.where = where;
    const names = (
      prop: 'exemptNamespaces' | 'albIngressClasses' | 'internalIngressClasses',
      kind: 'label' | 'domain',
      fallback: string[] = [],
    ) =>
      requireList(where, prop, props[prop] ?? fallback).map((name) =>
        requireKnownName(where, `An item of ${prop}`, name, kind),
      );

    if (props.allowPublicFrom !== undefined && !Array.isArray(props.allowPublicFrom)) {
      throw new PerimeterError('service-invalid-value', {
        where,
        problem: 'allowPublicFrom is not a list.',
        fix: 'Give a list, as in [Allowlist.of(range)].',
      });
    }
    this.allowed =
      props.allowPublicFrom &&
      resolveAccess(Access.internetFrom(...props.allowPublicFrom), { where, vpc: undefined, ipv6: true });
    this.settings = {
      exemptNamespaces: names('exemptNamespaces', 'label'),
      publicRanges: this.allowed ? mergedRanges(this.allowed, where) : [],
      albIngressClasses: names('albIngressClasses', 'domain', ['alb']),
      internalIngressClasses: names('internalIngressClasses', 'domain'),
    };
    this.warnOnly = props.warnOnly === true;
    this._warnings = this.allowed?.warnings ?? [];
    this.warnings = this._warnings.map(warningText);
  }

  /** The policies and their bindings, which may hold tokens. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  public toJson(): { [key: string]: any }[] {
    const specs = [
      servicePolicy(this.settings),
      ingressPolicy(this.settings),
      classParametersPolicy(this.settings),
      gatewayConfigurationPolicy(),
    ];
    return specs.flatMap((spec) => [this.policyOf(spec), this.bindingOf(spec)]);
  }

  /** The policies and their bindings as YAML. Tokens are refused. */
  public toYaml(): string {
    return plainYaml(this.where, this.toJson());
  }

  /**
   * Whether it surely denies one of our own Services.
   *
   * @internal
   */
  public _denies(namespace: string, access: ResolvedAccess): boolean {
    if (this.warnOnly || !access.internetFacing || this.settings.exemptNamespaces.includes(namespace)) return false;
    if (!this.allowed) return true;
    // An allowed range that is a token might cover the Service.
    const allKnown = this.allowed.ranges.every(({ cidr }) => cidr);
    return allKnown && !knownAddresses(this.allowed).contains(knownAddresses(access));
  }

  private policyOf({ suffix, apiGroups, resource, variables, unchanged, validations }: PolicySpec): object {
    const { exemptNamespaces } = this.settings;
    // Updates that leave exposure alone pass. Otherwise an object older than the policy could never lose its finalizer.
    const allVariables = { ...variables, unchanged: `oldObject != null && ${unchanged}` };
    return {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name: `${this.name}-${suffix}` },
      spec: {
        failurePolicy: 'Fail',
        matchConstraints: {
          // A write to the status can change annotations too.
          resourceRules: [
            {
              apiGroups: [...apiGroups],
              apiVersions: ['*'],
              operations: ['CREATE', 'UPDATE'],
              resources: [resource, `${resource}/status`],
            },
          ],
          ...(exemptNamespaces.length > 0 && {
            namespaceSelector: {
              matchExpressions: [{ key: NAMESPACE_NAME_LABEL, operator: 'NotIn', values: [...exemptNamespaces] }],
            },
          }),
        },
        variables: Object.entries(allVariables).map(([name, expression]) => ({ name, expression })),
        validations: validations.map(({ expression, message }) => ({
          expression: `variables.unchanged || (${expression})`,
          message,
          reason: 'Forbidden',
        })),
      },
    };
  }

  private bindingOf({ suffix }: PolicySpec): object {
    const name = `${this.name}-${suffix}`;
    return {
      apiVersion: API_VERSION,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata: { name },
      spec: { policyName: name, validationActions: this.warnOnly ? ['Warn', 'Audit'] : ['Deny'] },
    };
  }
}

function knownAddresses({ ranges }: ResolvedAccess): AddressSet {
  return AddressSet.of(ranges.flatMap(({ cidr }) => cidr ?? []));
}

/** Merged as far as possible, so that a range within the allowlist lies within one block. */
function mergedRanges(access: ResolvedAccess, where: string): string[] {
  if (access.prefixLists.length > 0) {
    throw new PerimeterError('unsupported-peer', {
      where,
      problem: 'allowPublicFrom names a prefix list, which the API server cannot read.',
      fix: 'Name its ranges.',
    });
  }
  fitListQuota(access.ranges, {
    where,
    limit: MAX_RANGES,
    holder: 'an admission policy',
    fix: 'Shorten allowPublicFrom.',
  });
  const tokens = access.ranges.filter(({ cidr }) => !cidr).map(({ text }) => text);
  return [...knownAddresses(access).toStrings(), ...tokens];
}
