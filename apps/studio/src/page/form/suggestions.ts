import type { Form } from "./context.ts";
import type { Path } from "./draft.ts";
import { isRecord } from "./schema.ts";

/** The entries of every list of this name, wherever it is in the study. */
export function entriesOf(value: unknown, list: string): Record<string, unknown>[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    key === list && Array.isArray(each) ? each.filter(isRecord) : entriesOf(each, list),
  );
}

/** What the study already names that would suit a place, such as the ids of its items. */
export function suggestionsAt({ draft, attributes }: Form, path: Path): string[] | undefined {
  const ids = (...lists: string[]) => [
    ...new Set(lists.flatMap((list) => entriesOf(draft.value, list)).map(({ id }) => String(id ?? ""))),
  ];
  switch (path.findLast((step) => typeof step === "string")) {
    case "item":
      return ids("items");
    case "experiment":
      return ids("experiments");
    case "goto":
      return [...(path.includes("route_when") ? ids("rounds") : ids("items", "blocks")), "__end__"];
    case "attribute":
    case "segment_by":
    case "by":
      return attributes;
  }
}
