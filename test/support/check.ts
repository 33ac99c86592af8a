import type { Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { check } from '../../src/check';
import { readPaths, readTexts } from '../../src/check/read';

/** A template or manifest as an object, several manifests as an array, the text of a file, or any construct of a CDK app. */
export type CheckInput = object | string | IConstruct;

function isConstruct(input: any): input is IConstruct {
  return typeof input?.node?.findAll === 'function';
}

/** Reads the input. A construct stands for its whole app. An input that cannot be read fails the test. */
export function inputsOf(input: CheckInput, parameters: Record<string, string> = {}) {
  const options = { parameters: new Map(Object.entries(parameters)) };
  const inputs = isConstruct(input)
    ? readPaths([(input.node.root as Stage).synth().directory], options)
    : readTexts(
        typeof input === 'string' ? { 'input.yaml': input } : { 'input.json': JSON.stringify(input, undefined, 1) },
        options,
      );
  expect(inputs.problems).toEqual([]);
  return inputs;
}

/** The model, its endpoints and the findings of every rule. */
export function checked(input: CheckInput, parameters?: Record<string, string>) {
  const { model, findings } = check(inputsOf(input, parameters));
  return { model, endpoints: model.endpoints, findings };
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
