import { IConstruct } from 'constructs';
import { PerimeterError } from '../core/errors';

/** Runs checks once the app is complete. Each refusal becomes a validation error. */
export function atSynthesis(scope: IConstruct, ...checks: (() => void)[]): void {
  scope.node.addValidation({
    validate: () =>
      checks.flatMap((check) => {
        try {
          check();
          return [];
        } catch (error) {
          if (PerimeterError.isPerimeterError(error)) return [error.message];
          throw error;
        }
      }),
  });
}
