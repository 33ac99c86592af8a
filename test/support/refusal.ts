/** Asserts that an action is refused with a code, and that the message holds each of the fragments. */
export function expectRefusal(action: () => unknown, code: string, ...fragments: string[]) {
  let message = 'nothing was refused';
  try {
    action();
  } catch (error: any) {
    message = error.message;
  }
  for (const fragment of [`[cdk-kube-perimeter:${code}]`, ...fragments]) expect(message).toContain(fragment);
}
