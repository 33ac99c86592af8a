import { Annotations } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { NAMESPACE, Warning } from '../core/errors';
import { printable } from '../core/text';

/** Adds warnings that users can acknowledge by the ID `cdk-kube-perimeter:<code>`. */
export function warn(scope: IConstruct, ...warnings: Warning[]): void {
  for (const { code, message } of warnings) {
    Annotations.of(scope).addWarningV2(`${NAMESPACE}:${code}`, printable(message));
  }
}
