import type { Parsed } from "@sondage/core";
import { isRecord } from "../parse/given.ts";
import type { Entry, Menu } from "../parse/menu.ts";
import type { Answer } from "../response.ts";
import { objectSchema, type Task, type View } from "./item-type.ts";

const specifying = (entries: Entry[]) => entries.filter((entry) => entry.option.specify);

/** Makes room in a task for the words that go with "Other (please specify)". */
export function withSpecify(task: Required<Task>, { menu, say }: View): Task {
  const entries = specifying(menu.declared);
  if (entries.length === 0) return task;
  return {
    instruction: [task.instruction, ...entries.map((entry) => say("specify", { label: entry.text }))].join(" "),
    schema: objectSchema({ picked: task.schema, other: { type: "string" } }),
    max_tokens: task.max_tokens + 60,
  };
}

export function simulateSpecified(picked: unknown, entries: Entry[], { menu }: View): unknown {
  if (specifying(menu.declared).length === 0) return picked;
  return { picked, other: specifying(entries).length > 0 ? "something else" : "" };
}

/** Reads an answer with `read`, and keeps the words beside it if it picks an option that asks for them. */
export function readSpecified(given: unknown, menu: Menu, read: (picked: unknown) => Parsed<Answer>): Parsed<Answer> {
  const labels = specifying(menu.declared).map((entry) => entry.option.label);
  if (labels.length === 0) return read(given);
  const takesText = ({ response, value }: Answer) =>
    labels.some((label) => (Array.isArray(value) ? value.includes(label) : response === label));

  const { picked, other } = isRecord(given) && "picked" in given ? given : splitAtColon(given, menu);
  const parsed = read(picked);
  if ("value" in parsed && takesText(parsed.value) && typeof other === "string" && other.trim() !== "") {
    return { value: { ...parsed.value, other_text: other.trim() } };
  }
  return isRecord(given) ? parsed : read(given);
}

function splitAtColon(given: unknown, menu: Menu): { picked: unknown; other?: string } {
  const colon = typeof given === "string" ? given.lastIndexOf(":") : -1;
  if (typeof given !== "string" || colon < 0) return { picked: given };
  const other = given.slice(colon + 1);
  // In "4: Other" the label follows the colon, and in "4: Bike" a label that contradicts the code.
  return menu.index.exact(other) ? { picked: given } : { picked: given.slice(0, colon), other };
}
