import type { Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { check } from '../../src/check';
import { Reading, readPaths, readTexts } from '../../src/check/sources';
import { Resource } from '../../src/check/sources/cloudformation/template/resource';
import { describeUncertainty } from '../../src/check/wording/uncertainty';

/** A template or manifest as an object, several manifests as an array, the text of a file, or any construct of a CDK app. */
export type CheckInput = object | string | IConstruct;

function isConstruct(input: any): input is IConstruct {
  return typeof input?.node?.findAll === 'function';
}

/** A construct stands for its whole app. An input that cannot be read fails the test. */
function read(input: CheckInput, parameters: Record<string, string> = {}) {
  const options = { parameters: new Map(Object.entries(parameters)) };
  const reading = isConstruct(input)
    ? readPaths([(input.node.root as Stage).synth().directory], options)
    : readTexts(
        typeof input === 'string' ? { 'input.yaml': input } : { 'input.json': JSON.stringify(input, undefined, 1) },
        options,
      );
  expect(reading.problems).toEqual([]);
  return reading;
}

/** What the sources made of the files, before any rule. */
export function contentsIn(reading: Reading) {
  return {
    resources: reading.link().filter((subject) => subject instanceof Resource),
    manifests: reading.input.clusterWork.manifests.map(({ subject, body }) => ({ ...subject, body })),
    unread: reading.build().flatMap(({ model }) => model.unread ?? []),
    problems: reading.problems,
  };
}

export function contentsOf(input: CheckInput, parameters?: Record<string, string>) {
  return contentsIn(read(input, parameters));
}

/** The model, its endpoints and the findings of every rule. */
export function checked(input: CheckInput, parameters?: Record<string, string>) {
  const reading = read(input, parameters);
  return { ...check(reading), reading };
}

/** Why an evaluated value is unknown, as a report says it. */
export function reasonFor(value: any) {
  return value && describeUncertainty(value.cause);
}

/** The findings of one rule, or of all, as plain objects that name their subject by its ID. */
export function findingsIn(input: CheckInput, onlyRule?: string) {
  return checked(input)
    .findings.filter(({ rule }) => onlyRule === undefined || rule === onlyRule)
    .map(({ rule, severity, subject, message, fix, location, acknowledged }) => ({
      rule,
      severity,
      resource: subject.id,
      message,
      fix,
      line: location.line,
      acknowledged,
    }));
}
