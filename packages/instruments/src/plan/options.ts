import { fold, suggest } from "@sondage/core";
import type { ItemType } from "../items/item-type.ts";
import type { Instrument } from "../spec/instrument.ts";
import type { AnyItem } from "../spec/item.ts";
import { type FullOption, fullOptions, scoresOf } from "./conventions.ts";
import { fail } from "./fail.ts";
import { asDeclared } from "./piping.ts";
import type { DeclaredOption, Path, Slot } from "./types.ts";

const hasOptions = (type: ItemType): boolean => !["number", "text", "object"].includes(type.shape);

function optionOf(option: FullOption, path: Path, spec: Instrument): DeclaredOption {
  const { exclusive, specify, pinned, show_if } = option;
  const rule = show_if && { condition: show_if, path: [...path, "show_if"] };
  const label = asDeclared(option.label, spec);
  return { label, text: option.label, score: null, pinned, exclusive, specify, path, rule, code: option.code };
}

function carriedOptions(item: AnyItem, path: Path, earlier: Map<string, Slot>): DeclaredOption[] {
  if (!item.options_from) return [];
  const { item: id, which = "selected" } = item.options_from;
  const source = earlier.get(id);
  const where = [...path, "options_from", "item"];
  if (!source) fail(where, `There is no earlier item "${id}". ${suggest(id, earlier.keys())}`);
  if (source.type.shape !== "text" && !hasOptions(source.type)) fail(where, `"${id}" has no options to carry forward.`);
  if (source.type.shape === "text" && which !== "selected") {
    fail([...path, "options_from", "which"], `"${id}" is an open item, so only what it lists can be carried forward.`);
  }
  return source.options
    .filter((option) => !option.exclusive && (which === "selected" || !option.specify))
    .map((option) => ({ ...option, score: null, specify: false, rule: undefined, carried: true, path: where }));
}

/** An item's options in declared order: those carried forward, its own, and "don't know". */
export function declareOptions(
  { item, type, path }: Pick<Slot, "item" | "type" | "path">,
  earlier: Map<string, Slot>,
  spec: Instrument,
): DeclaredOption[] {
  if (!hasOptions(type)) return [];
  const own = fullOptions(type.options?.(item) ?? item.options ?? [], type.shape).map((each, i) =>
    optionOf(each, [...path, "options", i], spec),
  );
  const least = type.shape === "multiple" ? 1 : 2;
  if (!item.options_from && own.length < least) {
    fail([...path, "options"], `"${item.id}" needs at least ${least === 1 ? "one option" : "two options"}.`);
  }
  const options = [...carriedOptions(item, path, earlier), ...own];
  if (item.dont_know) {
    const option = { label: item.dont_know, exclusive: true, pinned: true, specify: false };
    options.push(optionOf(option, [...path, "dont_know"], spec));
  }

  const seen = new Set<string>();
  for (const option of options) {
    if (seen.has(fold(option.label))) fail(option.path, `"${option.label}" repeats an earlier label. Reword one.`);
    seen.add(fold(option.label));
  }
  const start = type.scaleStart?.(item);
  if (start !== undefined)
    for (const [index, score] of scoresOf(options, start).entries()) options[index]!.score = score;
  return options;
}
