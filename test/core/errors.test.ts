import { Allowlist, PerimeterError } from '../../src';

function thrownBy(action: () => unknown): any {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

test('a refusal passes the guard, and has its code as a member and in its message', () => {
  const error = thrownBy(() => Allowlist.of());
  expect(PerimeterError.isPerimeterError(error)).toBe(true);
  expect(error).toBeInstanceOf(Error);
  expect(error.code).toBe('empty-allowlist');
  expect(error.message).toBe(
    '[cdk-kube-perimeter:empty-allowlist] Allowlist.of: The list has no address, and an empty list never means everyone. ' +
      'Give at least one address or range.',
  );
});

test('the guard knows an error from another copy of the package, which instanceof does not', () => {
  let otherCopy: any;
  jest.isolateModules(() => {
    otherCopy = jest.requireActual('../../src/core/validate');
  });
  const error = thrownBy(() => otherCopy.requireReason('here', ''));
  expect(error).not.toBeInstanceOf(PerimeterError);
  expect(PerimeterError.isPerimeterError(error)).toBe(true);
});

test('the symbol by which releases recognise each other is pinned', () => {
  const error = thrownBy(() => Allowlist.of());
  expect(error[Symbol.for('cdk-kube-perimeter.PerimeterError')]).toBe(true);
});

test.each([
  ['undefined', undefined],
  ['null', null],
  ['a message', '[cdk-kube-perimeter:empty-allowlist]'],
  [
    'an error with the same name and code',
    Object.assign(new Error(), { name: 'PerimeterError', code: 'empty-allowlist' }),
  ],
])('the guard does not take %s', (_, value) => {
  expect(PerimeterError.isPerimeterError(value)).toBe(false);
});
