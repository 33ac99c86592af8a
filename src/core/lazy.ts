/** A value that is computed when it is first asked for, so that a check pays only for what its input needs. */
export function lazy<Value>(compute: () => Value): () => Value {
  let computed: { value: Value } | undefined;
  return () => (computed ??= { value: compute() }).value;
}
