/** Codes from 0 for distinct keys, in order of appearance; -1 where the key is `undefined`. */
export function codesOf<T>(
  values: ArrayLike<T>,
  key: (value: T, index: number) => string | number | undefined,
): Int32Array {
  const codes = new Map<string | number, number>();
  return new Int32Array(values.length).map((_, index) => {
    const name = key(values[index]!, index);
    if (name === undefined) return -1;
    if (!codes.has(name)) codes.set(name, codes.size);
    return codes.get(name)!;
  });
}

/** Returns the first of all the values that have the same JSON. */
export function interner(): <T>(value: T) => T {
  const known = new Map<string, unknown>();
  return <T>(value: T): T => {
    if (!value) return value;
    const key = JSON.stringify(value);
    return (known.get(key) ?? known.set(key, value).get(key)) as T;
  };
}
