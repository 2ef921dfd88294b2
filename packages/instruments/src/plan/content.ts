import { fold, placeholders } from "@sondage/core";
import { type Offer, plainOption } from "../parse/menu.ts";
import { compileRule } from "./conditions.ts";
import { stimulusOf } from "./experiments.ts";
import { fail } from "./fail.ts";
import { earlierItem, type Linker } from "./linker.ts";
import { compileTemplate, pipedOption } from "./piping.ts";
import type { Question, Recorded, Scope, Shown, Stimulus, Template } from "./types.ts";

const INLINE = ["wording", "stimulus"];

/** A question's text and stimuli. An arm's text goes where the item says {wording} or {stimulus}, or else before it. */
export function compileText(linker: Linker): Pick<Question, "text" | "rowText" | "stimuli"> {
  const { item, path, unit, experiment, row, isFollowUp } = linker.slot;
  const { block } = unit;
  const fixed = [
    block.spec.stimulus === undefined ? [] : stimulusOf(block.spec.stimulus, [...block.path, "stimulus"]),
    item.stimulus === undefined ? [] : stimulusOf(item.stimulus, [...path, "stimulus"]),
  ].flat();
  const varied = experiment?.arms.flatMap((arm) => arm.stimuli) ?? [];
  const byText = new Map<string, Template>();
  for (const { text, path } of [...fixed, ...varied]) {
    if (!byText.has(text)) byText.set(text, compileTemplate(text, path, linker));
  }
  const show = (stimulus: Stimulus, scope: Scope) => byText.get(stimulus.text)!(scope);
  const assigned = (scope: Scope) => experiment && scope.assigned(experiment).stimulus;
  const inline: Template = (scope) => show(assigned(scope)!, scope);
  const more = varied.length > 0 ? Object.fromEntries(INLINE.map((name) => [name, inline])) : {};

  const asked = [unit.item.text ?? "{wording}", row ?? ""].flatMap(placeholders);
  const isInline = asked.some((name) => Object.hasOwn(more, name));
  // A wording belongs to the item that declares it, and is not shown again before other outcomes.
  const showsText = !isInline && !linker.outline.slots.get(experiment?.id ?? "")?.item.wordings;
  return {
    text: compileTemplate(item.text!, isFollowUp ? path : [...path, "text"], linker, more),
    rowText: row === undefined ? undefined : compileTemplate(row, [...path, "rows"], linker, more),
    stimuli(scope) {
      const shown: Shown[] = [];
      const own = assigned(scope);
      for (const stimulus of own ? [...fixed, own] : fixed) {
        const text = stimulus === own && !showsText ? "" : show(stimulus, scope);
        if (text === undefined) return undefined;
        if (text !== "" || stimulus.image) shown.push({ text, image: stimulus.image });
      }
      return shown;
    },
  };
}

function selectedIn({ answer }: Recorded): string[] {
  const { value, response } = answer!;
  if (Array.isArray(value)) return value;
  return value ? Object.entries(value).flatMap(([label, amount]) => (amount > 0 ? label : [])) : [response!];
}

function compileCarried(linker: Linker): ((scope: Scope) => Offer[]) | undefined {
  const { item, path, options } = linker.slot;
  if (!item.options_from) return undefined;
  const { item: id, which = "selected" } = item.options_from;
  const source = earlierItem(id, [...path, "options_from", "item"], linker);
  if (source.type.shape === "text" && (source.item as { extract?: unknown }).extract) {
    fail([...path, "options_from", "item"], `"${id}" has "extract", so it cannot also give a list. Use two items.`);
  }
  linker.read.add(id);
  const carried = new Map(options.filter((option) => option.carried).map((option) => [option.label, option]));
  const known = new Set(source.options.map((option) => option.label));
  return (scope) => {
    const recorded = scope.recorded(id);
    if (!recorded?.answer) return [];
    const selected = selectedIn(recorded);
    const shown = source.type.shape === "text" ? selected : recorded.offers!.map((offer) => offer.option.label);
    return shown
      .filter((label) => which === "shown" || selected.includes(label) === (which === "selected"))
      .filter((label) => carried.has(label) || !known.has(label))
      .map((label) => ({ option: carried.get(label) ?? plainOption(label), text: pipedOption(label, recorded) }));
  };
}

/** The options that a persona is offered, in declared order; `undefined` if there are none to carry forward. */
export function compileOffers(linker: Linker): Question["offers"] {
  const carry = compileCarried(linker);
  const own = linker.slot.options
    .filter((option) => !option.carried)
    .map((option) => ({
      option,
      text: compileTemplate(option.text, option.path, linker),
      test: option.rule && compileRule(option.rule, linker),
    }));
  const isConstant = !carry && own.every(({ option }) => !option.rule && placeholders(option.text).length === 0);
  let constant: Offer[] | undefined;

  return (scope) => {
    if (constant) return constant;
    const carried = carry?.(scope);
    if (carried?.length === 0) return undefined;
    const offers = own.flatMap(({ option, text, test }) => {
      const piped = !test || test(scope) ? text(scope) : undefined;
      return piped ? { option, text: piped } : [];
    });
    if (isConstant) constant = offers;
    // Where piping makes two options read alike, the declared one stays.
    const distinct = new Map([...(carried ?? []), ...offers].map((offer) => [fold(offer.text), offer]));
    return distinct.size === 0 && own.length > 0 ? undefined : (constant ?? [...distinct.values()]);
  };
}
