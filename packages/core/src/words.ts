/** "1 persona", "5,000 rows" */
export function counted(count: number, one: string, many = `${one}s`): string {
  const whole = Math.round(count);
  return `${whole.toLocaleString("en-US")} ${whole === 1 ? one : many}`;
}

/** "a, b and c" */
export function joined(names: readonly string[], last: "and" | "or" = "and"): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} ${last} ${names.at(-1)}`;
}

const MOST_LISTED = 5;

/** The same, or else the first few "and 12 more". */
export function listed(names: readonly string[], last?: "and" | "or"): string {
  const rest = names.length - MOST_LISTED;
  return joined(rest > 0 ? [...names.slice(0, MOST_LISTED), `${rest} more`] : names, last);
}
