/** CDK's imported constructs throw for each attribute that they were not given. */
export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
