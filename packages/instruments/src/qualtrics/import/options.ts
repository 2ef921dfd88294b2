import { fold, parseNumber } from "@sondage/core";
import { fullOptions } from "../../plan/conventions.ts";
import type { OptionSpec } from "../../spec/item.ts";
import type { Choice, Question, Randomization } from "../qsf.ts";
import { allOf, not, type Rule, showIf } from "../rules.ts";
import { displayed, ruleOf, selected } from "./logic.ts";
import { type Entry, report, type Survey } from "./survey.ts";
import { templateOf } from "./text.ts";

/** Ids in the order shown. Advanced randomization can fix some of them in new places, or hide them. */
export function orderOf(ids: string[], { Advanced }: Randomization, advanced: boolean): string[] {
  if (!advanced) return ids;
  const fixed = new Set(Advanced.FixedOrder);
  const hidden = new Set(Advanced.Undisplayed);
  const known = new Set(ids);
  const moving = ids.filter((id) => !fixed.has(id) && !hidden.has(id)).reverse();
  const placed = Advanced.FixedOrder.flatMap((id) =>
    id.startsWith("{~") ? (moving.pop() ?? []) : known.has(id) ? id : [],
  );
  return [...placed, ...moving.reverse()];
}

/** The choices, rows or columns that anyone can see, with distinct labels. */
export function entriesOf(survey: Survey, choices: Map<string, Choice>, order: string[], randomization: Randomization) {
  const ids = order.length > 0 ? order.filter((id) => choices.has(id)) : [...choices.keys()];
  const entries = new Map<string, Entry>();
  const seen = new Map<string, number>();
  for (const id of orderOf(ids, randomization, randomization.Type === "Advanced")) {
    const { Display, DisplayLogic } = choices.get(id)!;
    const text = templateOf(Display, survey).replaceAll("\n", " ") || String(entries.size + 1);
    const times = (seen.get(fold(text)) ?? 0) + 1;
    seen.set(fold(text), times);
    if (times > 1) report(survey, `Several choices read "${text}", so the later ones are numbered.`);
    const shown = ruleOf(survey, DisplayLogic) ?? true;
    if (shown !== false) entries.set(id, { label: times > 1 ? `${text} (${times})` : text, shown });
  }
  return entries;
}

/** The entries that a locator carries forward from an earlier question, each with the rule for showing it. */
export function carriedEntries(survey: Survey, locator: string): Map<string, Entry> {
  if (locator === "") return new Map();
  const [, id = "", which = "", answer] = /^q:\/\/([^/]+)\/\w+\/(\w+)(?:\/(\w+))?/.exec(locator) ?? [];
  const source = survey.asked.get(id);
  function ruleFor(choice: string, shown: Rule): Rule | undefined {
    if (which === "AllChoices") return true;
    const offered = allOf([displayed(source!), shown]);
    if (which.startsWith("Displayed")) return offered;
    const picked = selected(source!, choice, answer);
    if (picked === undefined) return undefined;
    return which.startsWith("Selected")
      ? picked
      : which.startsWith("Unselected")
        ? allOf([offered, not(picked)])
        : undefined;
  }
  const entries = [...(source?.choices ?? [])].map(([choice, { label, shown }]) => ({
    choice,
    label,
    rule: ruleFor(choice, shown),
  }));
  if (!source) report(survey, `Choices carried forward from ${locator} are left out.`);
  else if (entries.some(({ rule }) => rule === undefined))
    report(survey, `All choices are carried forward, not just ${locator}.`);
  return new Map(entries.map(({ choice, label, rule }) => [`x${choice}`, { label, shown: rule ?? true }]));
}

/** Whether entries move, and if so whether they are a scale that is reversed rather than shuffled. */
export function movementOf(survey: Survey, { Type, Advanced }: Randomization): "shuffled" | "reversed" | undefined {
  const advanced = Type === "Advanced";
  if (Type === "SubSet" || (advanced && Advanced.RandomSubSet.length > 0)) {
    report(survey, "All choices are shown, in place of a random subset.");
    return "shuffled";
  }
  if (Type === "ScaleReversal" || (advanced && Advanced.ScaleReversal.length > 0)) return "reversed";
  return Type === "All" || (advanced && Advanced.RandomizeAll.length > 0) ? "shuffled" : undefined;
}

const LARGEST_CODE = 1e15;

interface Source {
  choices: Map<string, Choice>;
  randomization: Randomization;
  moves: boolean;
  isScale: boolean;
  multiple: boolean;
}

/** Options with just the keys that say something. */
export function optionsOf(
  survey: Survey,
  entries: Map<string, Entry>,
  question: Question,
  source: Source,
): OptionSpec[] {
  const { Type, Advanced } = source.randomization;
  const fixed = new Set(Type === "Advanced" ? Advanced.FixedOrder : []);
  // Qualtrics stores a choice's own id unless it is recoded. With these, a numeric export of its responses can be read.
  const codes = [...entries.keys()].map((id) => parseNumber(question.RecodeValues.get(id) ?? id.replace(/^x+/, "")));
  const isStorable = (code = Number.NaN) => Math.abs(code) < LARGEST_CODE;
  if (!codes.every(isStorable)) report(survey, "A recode that is not a number of up to 15 digits is left out.");
  const labels = [...entries.values()].map(({ label }) => label);
  const implied = fullOptions(labels, source.multiple ? "multiple" : "single");
  return [...entries].map(([id, { label, shown }], index) => {
    const { ExclusiveAnswer: exclusive = false, TextEntry: specify = false } = source.choices.get(id) ?? {};
    const offScale = source.isScale && (question.AnalyzeChoices.get(id) === "No" || implied[index]!.pinned);
    const pinned = offScale || fixed.has(id);
    const keys = {
      ...(isStorable(codes[index]) && { code: codes[index] }),
      ...((exclusive || implied[index]!.exclusive) && { exclusive }),
      ...(specify && { specify }),
      ...((source.moves || offScale) &&
        (pinned !== (exclusive || specify) || (!pinned && implied[index]!.pinned)) && { pinned }),
      ...showIf(shown),
    };
    return Object.keys(keys).length > 0 ? { label, ...keys } : label;
  });
}
