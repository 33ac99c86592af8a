import { Duration, Token } from 'aws-cdk-lib';
import { Draft } from './draft';
import { readersOf, readingOf } from '../../core/controllers';
import { isWithin, PORTS } from '../../core/limits';
import { HEALTH_CHECK } from '../../core/load-balancing';
import { quote } from '../../core/text';
import { numberWithin } from '../../private/numbers';
import { ServiceHealthCheck } from '../options';

const USUAL_SECONDS = 10;

export function writeHealthCheck(draft: Draft, check: ServiceHealthCheck = {}): void {
  writeProbe(draft, check);
  writeTiming(draft, check);
  for (const state of ['healthy', 'unhealthy'] as const) {
    const count = check[`${state}ThresholdCount`];
    if (count !== undefined) draft.set(`healthCheck.${state}ThresholdCount`, `healthcheck-${state}-threshold`, count);
  }
}

function writeProbe(draft: Draft, { protocol: given, port, path, successCodes }: ServiceHealthCheck): void {
  const needsHttp = path !== undefined || successCodes !== undefined;
  if (given === undefined && port === undefined && !needsHttp) return;

  // All three are written, since the controllers' defaults for them depend on externalTrafficPolicy.
  const protocol: string = given ?? (needsHttp ? 'HTTP' : 'TCP');
  draft.set('healthCheck.protocol', 'healthcheck-protocol', protocol);
  draft.set(
    'healthCheck.port',
    'healthcheck-port',
    port === undefined ? 'traffic-port' : numberWithin(draft.where, 'healthCheck.port', port, PORTS),
  );
  if (!protocol.startsWith('HTTP')) {
    if (needsHttp) {
      draft.refuse(
        'service-option-ignored',
        `A ${protocol} health check has no path and no success codes.`,
        'Remove them, or use HTTP or HTTPS.',
      );
    }
    return;
  }
  if (path !== undefined && !Token.isUnresolved(path) && !/^\/[!-~]{0,1023}$/.test(path)) {
    draft.refuse(
      'invalid-health-check',
      `healthCheck.path is ${quote(path)}.`,
      'Start it with a slash, and percent-encode spaces and other characters.',
    );
  }
  draft.set('healthCheck.path', 'healthcheck-path', path ?? '/');
  if (successCodes !== undefined) {
    draft.set('healthCheck.successCodes', 'healthcheck-success-codes', requireCodes(draft, successCodes));
  }
}

function requireCodes(draft: Draft, codes: string): string {
  const bounds = HEALTH_CHECK.network.successCodes;
  const isCodes =
    /^\d{3}(-\d{3}|(,\d{3})*)$/.test(codes) &&
    String(codes)
      .split(/[-,]/)
      .every((code) => isWithin(Number(code), bounds));
  if (isCodes || Token.isUnresolved(codes)) return codes;
  return draft.refuse(
    'invalid-health-check',
    `healthCheck.successCodes is ${quote(codes)}.`,
    `Give statuses from ${bounds.min} to ${bounds.max}, as in "200,204" or "200-299".`,
  );
}

/** One of the two brings the other with it, or a controller's default could leave the timeout above the interval. */
function writeTiming(draft: Draft, check: ServiceHealthCheck): void {
  let interval = secondsOf(draft, 'interval', check.interval);
  let timeout = secondsOf(draft, 'timeout', check.timeout);
  const isKnown = (seconds?: number): seconds is number => seconds !== undefined && !Token.isUnresolved(seconds);
  if (isKnown(interval)) timeout ??= Math.min(USUAL_SECONDS, Math.floor(interval / 2));
  if (isKnown(timeout)) interval ??= Math.max(USUAL_SECONDS, timeout * 2);
  if (isKnown(interval) && isKnown(timeout) && timeout >= interval) {
    draft.refuse(
      'invalid-health-check',
      `The timeout is ${timeout} seconds and the interval ${interval}.`,
      'Keep the timeout below the interval.',
    );
  }
  if (interval !== undefined) draft.set('healthCheck.interval', 'healthcheck-interval', interval);
  if (timeout !== undefined) draft.set('healthCheck.timeout', 'healthcheck-timeout', timeout);
}

function secondsOf(draft: Draft, prop: 'interval' | 'timeout', duration: Duration | undefined): number | undefined {
  if (duration === undefined) return undefined;
  const name = `healthcheck-${prop}` as const;
  const byController = new Map(readersOf(name).map((id) => [id, readingOf(id, name)!.bounds!]));
  return draft.seconds(`healthCheck.${prop}`, duration, readingOf(draft.id, name)!.bounds!, byController);
}
