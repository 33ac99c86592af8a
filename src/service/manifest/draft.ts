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
  Reading,
  readingOf,
} from '../../core/controllers';
import { PerimeterError, Warning } from '../../core/errors';
import { Bounds, isWithin } from '../../core/limits';
import { quote } from '../../core/text';
import { requireWithin } from '../../core/validate';
import { ServiceController } from '../choices';

/** The annotations of one Service while they are written. Each passes the table of what its controller reads. */
export class Draft {
  public readonly annotations = new Map<string, string>();
  /** The prop that asked for each annotation of the table. */
  public readonly options = new Map<AnnotationName, string>();
  public readonly controller: Controller;
  private readonly notes = new Map<string, Warning>();

  constructor(
    public readonly where: string,
    public readonly id: ControllerId,
  ) {
    this.controller = CONTROLLERS[requireController(where, id)];
  }

  public get warnings(): Warning[] {
    return [...this.notes.values()];
  }

  public get isClassic(): boolean {
    return this.controller.balancer === 'classic';
  }

  public reads(name: AnnotationName): boolean {
    return readingOf(this.id, name) !== undefined;
  }

  /** Writes an annotation for the prop `option`, or refuses it. */
  public set(option: string, name: AnnotationName, value: string | number | boolean): void {
    const text = typeof value === 'number' ? Tokenization.stringifyNumber(value) : String(value);
    const reading = this.read(option, name);
    if (!Token.isUnresolved(value) && !acceptsValue(reading, text)) {
      if (reading.bounds) {
        requireWithin(
          this.where,
          option,
          /^\d+(\.\d+)?$/.test(text) ? Number(text) : (value as number),
          reading.bounds,
        );
      }
      const others = readersOf(name).filter((id) => acceptsValue(readingOf(id, name)!, text));
      if (others.length > 0) this.unsupported(`${option} ${quote(text)}`, others);
      this.refuse(
        'service-invalid-value',
        `${option} is ${quote(text)}.`,
        `Use one of ${reading.choices?.join(', ')}.`,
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
    this.read(option, name);
    if (String(value).includes(',')) {
      this.refuse(
        'service-invalid-value',
        `${option} holds ${quote(value)}, and the controller ends a value at a comma.`,
        'Leave the comma out.',
      );
    }
    this.annotations.set(key, [this.annotations.get(key) ?? [], `${attribute}=${value}`].flat().join(','));
  }

  /** A duration in seconds. Where it is out of bounds, the refusal names the controllers whose own bounds would hold it. */
  public seconds(
    option: string,
    duration: Duration,
    bounds: Bounds,
    byController: ReadonlyMap<ControllerId, Bounds>,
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
    const others = [...byController]
      .filter(([, theirs]) => isWithin(seconds, theirs))
      .map(([id]) => `, or ${spelt(id)}`);
    return this.refuse(
      'out-of-range',
      `${option} is ${seconds} seconds.`,
      `Use a whole number from ${bounds.min} to ${bounds.max} seconds${others.join('')}.`,
    );
  }

  /** Refuses what only the `others` support. */
  public unsupported(
    what: string,
    others: readonly ControllerId[] | ((controller: Controller) => boolean),
    alternative = 'Remove it',
  ): never {
    const ids = typeof others === 'function' ? CONTROLLER_IDS.filter((id) => others(CONTROLLERS[id])) : others;
    return this.refuse(
      'service-option-ignored',
      `${what} is not supported by ${this.controller.title}.`,
      `${alternative}, or use ${ids.map(spelt).join(' or ')}.`,
    );
  }

  public refuse(code: ErrorCode, problem: string, fix: string): never {
    throw new PerimeterError(code, { where: this.where, problem, fix });
  }

  public warn(...warnings: Warning[]): void {
    for (const warning of warnings) this.notes.set(warning.message, warning);
  }

  private read(option: string, name: AnnotationName): Reading {
    const reading = readingOf(this.id, name) ?? this.unsupported(option, readersOf(name));
    this.options.set(name, option);
    const check = 'Look at the load balancer after deploying.';
    if (reading.unconfirmed) {
      this.warn({
        code: 'service-option-unconfirmed',
        message: `${option} may have no effect: ${this.controller.title} is not known to read ${annotationKey(name)}. ${check}`,
      });
    } else if (reading.since && this.id === 'cloud-provider-nlb') {
      this.warn({
        code: 'service-option-unconfirmed',
        message: `${option} has no effect before ${reading.since} of the cloud provider. ${check}`,
      });
    }
    return reading;
  }
}

export function requireController(where: string, id: ControllerId): ControllerId {
  if (CONTROLLER_IDS.includes(id)) return id;
  throw new PerimeterError('service-controller-mismatch', {
    where,
    problem: `The controller is ${quote(id)}.`,
    fix: `Use ${CONTROLLER_IDS.map(spelt).join(' or ')}.`,
  });
}

/** A controller as the user writes it. */
export function spelt(id: ControllerId): string {
  return `ServiceController.${Object.entries(ServiceController).find(([, value]) => value === id)![0]}`;
}
