import { type ItemSpec, itemTypeNamed } from "../../items/registry.ts";
import { type FullOption, fullOptions, scoresOf } from "../../plan/conventions.ts";
import type { AnyItem } from "../../spec/item.ts";
import { type Draft, type Json, report, type Target } from "./draft.ts";
import { richText } from "./fields.ts";
import { logicOf } from "./logic.ts";

const CARRIED = { selected: "SelectedChoices", unselected: "UnselectedChoices", shown: "DisplayedChoices" };

/** An item's options as declared or implied, and the score of the lowest if they form a scale. */
function declaredOptions(item: ItemSpec): { options: FullOption[]; scaleStart?: number } {
  const type = itemTypeNamed(item.type);
  const plain = item as AnyItem;
  if ("parts" in type) return declaredOptions(type.parts(plain)[0]!.item as ItemSpec);
  const given = type.options?.(plain) ?? plain.options ?? [];
  const options = fullOptions(given, type.shape);
  if (plain.dont_know) {
    options.push({ label: plain.dont_know, pinned: true, exclusive: type.shape === "multiple", specify: false });
  }
  return { options, scaleStart: type.scaleStart?.(plain) };
}

/** Qualtrics' "advanced" randomization, which can hold some entries in place. */
export function randomization(entries: { id: string; fixed: boolean }[], reverse: boolean): Json {
  const moving = entries.filter(({ fixed }) => !fixed).map(({ id }) => id);
  const Advanced = {
    FixedOrder: entries.map(({ id, fixed }) => (fixed ? id : reverse ? "{~Reversed~}" : "{~Randomized~}")),
    RandomizeAll: reverse ? [] : moving,
    ScaleReversal: reverse ? moving : [],
    RandomSubSet: [],
    Undisplayed: [],
    TotalRandSubset: 0,
  };
  return { Type: "Advanced", Advanced, EvenPresentation: false, TotalRandSubset: "" };
}

function movement(options: FullOption[], isScale: boolean): Json {
  if (!options.some(({ pinned }) => pinned))
    return { Type: isScale ? "ScaleReversal" : "All", Advanced: null, TotalRandSubset: "" };
  return randomization(
    options.map((option, index) => ({ id: String(index + 1), fixed: option.pinned })),
    isScale,
  );
}

/** The keys of a question that hold an item's options, under `Choice` or, in a matrix, `Answer`. */
export function optionKeys(
  draft: Draft,
  item: ItemSpec,
  noun: "Choice" | "Answer",
): { keys: Json; options: Target["options"] } {
  const { options, scaleStart } = declaredOptions(item);
  const { options_from: from, randomize = draft.instrument.randomize ?? true } = item as AnyItem;
  const scores = scaleStart === undefined ? [] : scoresOf(options, scaleStart);
  const own = options.map(({ label }, index) => ({ id: String(index + 1), label, score: scores[index] ?? undefined }));
  const choices = options.map(({ label, specify, exclusive, show_if }) => ({
    Display: richText(draft, label),
    TextEntry: specify ? "true" : undefined,
    ExclusiveAnswer: exclusive || undefined,
    DisplayLogic: logicOf(draft, show_if),
  }));
  const byId = (values: unknown[]) => Object.fromEntries(values.map((value, index) => [index + 1, value]));
  const codes = options.map(
    ({ code }, index) => code ?? own[index]!.score ?? (scaleStart === undefined ? index + 1 : 90 + index),
  );
  const keys: Json = {
    [`${noun}s`]: byId(choices),
    [`${noun}Order`]: own.map(({ id }) => id),
    [`Next${noun}Id`]: options.length + 1,
    RecodeValues: codes.some((code, index) => code !== index + 1) ? byId(codes.map(String)) : undefined,
    [noun === "Choice" ? "Randomization" : "AnswerRandomization"]: randomize
      ? movement(options, scaleStart !== undefined)
      : undefined,
  };

  const source = from && draft.targets.get(from.item);
  if (!from) return { keys, options: own };
  if (!source || source.row || source.kind === "entry") {
    report(draft, `Options cannot be carried forward from "${from.item}" in Qualtrics. Add them by hand.`);
    return { keys, options: own };
  }
  const Locator = `q://${source.question}/ChoiceGroup/${CARRIED[from.which ?? "selected"]}`;
  keys[`Dynamic${noun}s`] = { DynamicType: "ChoiceGroup", Locator, Type: "Dynamic" };
  return { keys, options: [...source.options.map(({ id, label }) => ({ id: `x${id}`, label })), ...own] };
}
