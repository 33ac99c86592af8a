/**
 * Reads an attribute of a construct, or gives undefined:
 * an imported one throws for each attribute that it was not given.
 */
export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
