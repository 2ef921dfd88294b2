import { address, useApi } from "../api.ts";
import { type Form, useForm } from "./context.ts";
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
    case "price":
      return path[0] === "conjoint" ? draft.keys(["conjoint", "attributes"]) : undefined;
    case "attribute":
    case "segment_by":
    case "by":
    case "rake_on":
      return attributes;
  }
}

const COLUMN_KEYS = ["columns", "answers", "weights", "id", "outcome", "respondent", "none", "condition", "text"];

/** As `suggestionsAt`; and for a key that names a column, the columns of the file that is named beside it. */
export function useSuggestions(path: Path): string[] | undefined {
  const form = useForm();
  const [part, key] = path;
  const named = ["data", "file"].map((each) => form.draft.get([part!, each])).find(Boolean);
  const file = COLUMN_KEYS.includes(String(key)) && typeof named === "string" ? named : undefined;
  const { data } = useApi<string[]>(file ? address("/study/columns", { study: form.file, file }) : null, {
    revalidateIfStale: false,
    dedupingInterval: 2000,
  });
  return file ? (data ?? []) : suggestionsAt(form, path);
}
