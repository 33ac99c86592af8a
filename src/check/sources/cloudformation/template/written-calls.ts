// A resource of any type may hold a call to AWS: a schedule, a runbook, a state machine, a build, inline code or user data.
import { CALL_FIX } from './custom-resources';
import { resourcesIn } from './references';
import { Resource } from './resource';
import { quote } from '../../../../core/text';
import { member } from '../../documents/document';
import { accessCallsIn } from '../api-calls';
import { ACCESS_TYPES } from '../bearing';

/** Text for people, which may well quote a command. */
const PROSE_PROPERTY = /(description|comment)$/i;

/** These place the resource itself in a network, and so do not say what it acts on. */
const PLACEMENT_PROPERTY = /^(SecurityGroup|Network|VpcConfig|LaunchTemplate)/;

const BASE64 = /^[A-Za-z\d+/=\s]+$/;

interface WrittenCall {
  readonly cause: string;
  readonly fix: string;
  readonly calls: readonly string[];
  /** What the call may act on. */
  readonly uses: Resource[];
}

/** @param raw the resource as it is written. Searching that spares evaluating the many that hold no call. */
export function accessCallOf(resource: Resource, raw: unknown): WrittenCall | undefined {
  const parts = [member(raw, 'Properties'), resource.metadata('AWS::CloudFormation::Init')];
  const calls = accessCallsIn(JSON.stringify(parts, runnable));
  const [operation] = calls;
  if (operation === undefined) return undefined;
  const given = Object.entries(resource.properties).filter(([name]) => !PLACEMENT_PROPERTY.test(name));
  return {
    cause: `It calls ${quote(operation)}, which may change who reaches an endpoint. The effect is not judged.`,
    fix: CALL_FIX,
    calls,
    uses: resourcesIn(Object.fromEntries(given), ...ACCESS_TYPES),
  };
}

function runnable(name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (PROSE_PROPERTY.test(name)) return undefined;
  return name === 'UserData' && BASE64.test(value) ? Buffer.from(value, 'base64').toString() : value;
}
