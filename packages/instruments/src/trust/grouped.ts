/** The values that share a key, in order of first appearance. Keys are compared as JSON. */
export function grouped<T>(values: readonly T[], key: (value: T) => unknown): T[][] {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const name = JSON.stringify(key(value));
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)!.push(value);
  }
  return [...groups.values()];
}
