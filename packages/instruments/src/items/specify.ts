import type { Parsed } from "@sondage/core";
import { isRecord } from "../parse/given.ts";
import type { Entry, Menu } from "../parse/menu.ts";
import { readOne } from "../parse/options.ts";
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

  if (isRecord(given) && !("picked" in given)) return read(given);
  for (const { picked, other } of isRecord(given) ? [given] : splitsOf(given, menu)) {
    const parsed = read(picked);
    if ("value" in parsed && takesText(parsed.value) && typeof other === "string" && other.trim() !== "") {
      return { value: { ...parsed.value, other_text: other.trim() } };
    }
  }
  return read(isRecord(given) ? given.picked : given);
}

const MOST_SPLITS = 4;

/** The ways to cut "Other: a scooter" or "Other - a scooter" in two, from the left. */
function splitsOf(given: unknown, menu: Menu): { picked: string; other: string }[] {
  if (typeof given !== "string") return [];
  return [...given.matchAll(/:| [-–—] /g)].slice(0, MOST_SPLITS).flatMap(({ 0: mark, index }) => {
    const other = given.slice(index + mark.length);
    // In "4: Other" the label follows the colon, and in "4: Bike" a label that contradicts the code.
    const named = readOne(other.split(":")[0], menu);
    const isLabel = menu.index.exact(other) || ("value" in named && named.value.option.specify);
    return isLabel ? [] : { picked: given.slice(0, index), other };
  });
}
