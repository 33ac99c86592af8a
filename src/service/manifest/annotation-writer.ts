import { Duration, Token, Tokenization } from 'aws-cdk-lib';
import type { ErrorCode } from '../../core/codes';
import {
  acceptsValue,
  annotationKey,
  AnnotationName,
  Controller,
  CONTROLLER_IDS,
  ControllerId,
  CONTROLLERS,
  readersOf,
  AnnotationSupport,
  supportOf,
} from '../../core/controllers';
import { PerimeterError, Warning } from '../../core/errors';
import { Bounds, isWithin } from '../../core/limits';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { ServiceController } from '../choices';

/**
 * Collects the annotations and warnings of one Service. It refuses an annotation or a value
 * that the Service's controller would ignore, going by `SERVICE_ANNOTATIONS`.
 */
export class AnnotationWriter {
  public readonly annotations = new Map<string, string>();
  /** The prop that caused each controller annotation, for messages. */
  public readonly propByAnnotation = new Map<AnnotationName, string>();
  public readonly controller: Controller;
  private readonly warningsByMessage = new Map<string, Warning>();

  constructor(
    public readonly where: string,
    public readonly controllerId: ControllerId,
  ) {
    this.controller = CONTROLLERS[requireController(where, controllerId)];
  }

  public get warnings(): Warning[] {
    return [...this.warningsByMessage.values()];
  }

  public get isClassic(): boolean {
    return this.controller.balancer === 'classic';
  }

  public reads(name: AnnotationName): boolean {
    return supportOf(this.controllerId, name) !== undefined;
  }

  /** Writes an annotation for the prop `option`, or refuses it. */
  public set(option: string, name: AnnotationName, value: string | number | boolean): void {
    const text = typeof value === 'number' ? Tokenization.stringifyNumber(value) : String(value);
    const support = this.requireSupported(option, name);
    if (!Token.isUnresolved(value) && !acceptsValue(support, text)) {
      if (support.bounds) {
        // Extra annotations give their numbers as text.
        const number = /^\d+(\.\d+)?$/.test(text) ? Number(text) : (value as number);
        requireWithin(this.where, option, number, support.bounds);
      }
      const others = readersOf(name).filter((id) => acceptsValue(supportOf(id, name)!, text));
      if (others.length > 0) this.unsupported(`${option} ${quote(text)}`, others);
      this.refuse(
        'service-invalid-value',
        `${option} is ${quote(text)}.`,
        `Use one of ${support.choices?.join(', ')}.`,
      );
    }
    this.annotations.set(annotationKey(name), text);
  }

  /** Adds `attribute=value` to an annotation that holds a list of those. */
  public addAttribute(
    option: string,
    name: AnnotationName,
    attribute: string,
    value: string | boolean,
    key = annotationKey(name),
  ): void {
    this.requireSupported(option, name);
    if (String(value).includes(',')) {
      this.refuse(
        'service-invalid-value',
        `${option} holds ${quote(value)}, and the controller ends a value at a comma.`,
        'Leave the comma out.',
      );
    }
    const pair = `${attribute}=${value}`;
    const earlier = this.annotations.get(key);
    this.annotations.set(key, earlier === undefined ? pair : `${earlier},${pair}`);
  }

  /** A duration in seconds. If it is out of bounds, the error suggests the controllers that would accept it. */
  public seconds(
    option: string,
    duration: Duration,
    bounds: Bounds,
    boundsByController: ReadonlyMap<ControllerId, Bounds>,
  ): number {
    if (typeof duration?.toSeconds !== 'function') {
      this.refuse(
        'service-invalid-value',
        `${option} is ${quote(duration)}.`,
        'Give a Duration, as in Duration.seconds(60).',
      );
    }
    if (duration.isUnresolved()) return duration.toSeconds();
    const seconds = duration.toMilliseconds() / 1000;
    if (isWithin(seconds, bounds)) return seconds;
    const others = [...boundsByController]
      .filter(([, theirs]) => isWithin(seconds, theirs))
      .map(([id]) => `, or ${enumMemberName(id)}`);
    return this.refuse(
      'out-of-range',
      `${option} is ${seconds} seconds.`,
      `Use a whole number from ${bounds.min} to ${bounds.max} seconds${others.join('')}.`,
    );
  }

  /** Refuses a feature that this controller lacks, and suggests the `others`, which have it. */
  public unsupported(
    what: string,
    others: readonly ControllerId[] | ((controller: Controller) => boolean),
    alternative = 'Remove it',
  ): never {
    const ids = typeof others === 'function' ? CONTROLLER_IDS.filter((id) => others(CONTROLLERS[id])) : others;
    return this.refuse(
      'service-option-ignored',
      `${what} is not supported by ${this.controller.title}.`,
      `${alternative}, or use ${ids.map(enumMemberName).join(' or ')}.`,
    );
  }

  public refuse(code: ErrorCode, problem: string, fix: string): never {
    throw new PerimeterError(code, { where: this.where, problem, fix });
  }

  public warn(...warnings: Warning[]): void {
    for (const warning of warnings) this.warningsByMessage.set(warning.message, warning);
  }

  private requireSupported(option: string, name: AnnotationName): AnnotationSupport {
    const support = supportOf(this.controllerId, name) ?? this.unsupported(option, readersOf(name));
    this.propByAnnotation.set(name, option);
    const check = 'Look at the load balancer after deploying.';
    if (support.unconfirmed) {
      this.warn({
        code: 'service-option-unconfirmed',
        message: `${option} may have no effect: ${this.controller.title} is not known to read ${annotationKey(name)}. ${check}`,
      });
    } else if (support.since && this.controllerId === 'cloud-provider-nlb') {
      this.warn({
        code: 'service-option-unconfirmed',
        message: `${option} has no effect before ${support.since} of the cloud provider. ${check}`,
      });
    }
    return support;
  }
}

export function requireController(where: string, id: ControllerId): ControllerId {
  if (CONTROLLER_IDS.includes(id)) return id;
  throw new PerimeterError('service-controller-mismatch', {
    where,
    problem: `The controller is ${quote(id)}.`,
    fix: `Use ${CONTROLLER_IDS.map(enumMemberName).join(' or ')}.`,
  });
}

/** A controller as the user writes it, such as `ServiceController.AUTO_MODE`. */
export function enumMemberName(id: ControllerId): string {
  const [member] = Object.entries(ServiceController).find(([, value]) => value === id)!;
  return `ServiceController.${member}`;
}
