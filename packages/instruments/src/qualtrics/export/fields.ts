// Variables, arms and wordings all become embedded fields, which the flow sets just before they are used.

import { fill, groupBy } from "@sondage/core";
import type { ExperimentSpec } from "../../spec/experiment.ts";
import type { StimulusSpec } from "../../spec/stimulus.ts";
import type { Rule } from "../rules.ts";
import { armField, branch, type Draft, type Json, randomizer, report, setField, step } from "./draft.ts";
import { logicOf } from "./logic.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "<br>", $: "&#36;" };
const escaped = (text: string): string => text.replace(/[&<>\n]|\$(?=e?\{)/g, (mark) => ENTITIES[mark]!);
const pipe = (locator: string): string => `\${${locator}}`;
const pipeField = (name: string): string => pipe(`e://Field/${name}`);

function pipedAnswer(draft: Draft, item: string): string | undefined {
  const target = draft.targets.get(item);
  if (!target || target.kind === "other") return undefined;
  const path = target.row ? `ChoiceGroup/SelectedAnswers/${target.row}` : "ChoiceGroup/SelectedChoices";
  return pipe(`q://${target.question}/${target.kind === "entry" ? "ChoiceTextEntryValue" : path}`);
}

function piped(draft: Draft, name: string): string {
  if (name.startsWith("persona.")) {
    draft.attributes.add(name.slice("persona.".length));
    return pipeField(name.slice("persona.".length));
  }
  const found = name.startsWith("answers.")
    ? pipedAnswer(draft, name.slice("answers.".length))
    : defineField(draft, name);
  if (found === undefined) report(draft, `{${name}} cannot be piped in Qualtrics. Replace [${name}] by hand.`);
  return found ?? `[${name}]`;
}

/** One of our templates as Qualtrics' rich text. `wording` stands in for {wording} and {stimulus}. */
export function richText(draft: Draft, template: string, wording?: string): string {
  return fill(escaped(template), (name) =>
    ["wording", "stimulus"].includes(name) && wording ? wording : piped(draft, name),
  );
}

export function stimulusText(draft: Draft, stimulus: StimulusSpec): string {
  if (typeof stimulus === "string") return richText(draft, stimulus);
  if (stimulus.image) report(draft, "An image is left out. Add it from Qualtrics' graphics library.");
  return richText(draft, stimulus.text ?? "");
}

/** Takes one of several steps, evenly at random. */
const oneOf = (draft: Draft, steps: Json[]): Json => (steps.length === 1 ? steps[0]! : randomizer(draft, steps, 1));

/** Adds steps that apply only where a rule holds. */
function setUpIf(draft: Draft, rule: Rule, steps: Json[]): void {
  const logic = logicOf(draft, rule);
  if (logic) draft.setup.push(...branch(draft, logic, steps));
}

/** Sets a variable for the question at hand, and returns the text that pipes it or a factor of that name. */
export function defineField(draft: Draft, name: string): string | undefined {
  const { variables = {}, experiments = [] } = draft.instrument;
  if (experiments.some(({ factors = {} }) => Object.hasOwn(factors, name))) return pipeField(`${name}_wording`);
  if (!Object.hasOwn(variables, name)) return undefined;
  const variable = variables[name]!;
  const isConstant = typeof variable !== "object" || Array.isArray(variable);
  const set = (value: string | number | string[]) => setField(draft, name, escaped([value].flat().join(", ")));
  const otherwise = set(isConstant ? variable : (variable.else ?? ""));
  draft.setup.push(otherwise);
  // The first case that holds wins, so it is set last.
  for (const each of isConstant ? [] : variable.cases.toReversed()) setUpIf(draft, each.if, [set(each.value)]);
  return pipeField(name);
}

/** The steps that assign an experiment's arm, or each of its factors. */
export function assignment(draft: Draft, { id, arms, factors = {} }: ExperimentSpec): Json[] {
  if (arms) {
    const names = Array.isArray(arms) ? arms : Object.keys(arms);
    return [
      oneOf(
        draft,
        names.map((arm) => setField(draft, armField(id), arm)),
      ),
    ];
  }
  const draws = Object.entries(factors).map(([factor, levels]) => {
    const wordings = Array.isArray(levels) ? levels.map((level) => [level, level]) : Object.entries(levels);
    const groups = wordings.map(([level, wording]) => {
      const Flow = [setField(draft, factor, level!), setField(draft, `${factor}_wording`, escaped(wording!))];
      return step(draft, "Group", { Description: level, Flow });
    });
    return randomizer(draft, groups, 1);
  });
  return [...draws, setField(draft, armField(id), Object.keys(factors).map(pipeField).join(" / "))];
}

/** The text that shows a person their stimulus in an experiment; empty if it has none. */
export function experimentText(
  draft: Draft,
  { id, arms = [], factors = {}, text, stimuli = [] }: ExperimentSpec,
): string {
  const field = `${id}_text`;
  function drawn(versions: StimulusSpec[]): Json {
    const steps = versions.map((version) => {
      const shown = setField(draft, field, stimulusText(draft, version));
      if (typeof version === "string" || version.id === undefined) return shown;
      return step(draft, "Group", {
        Description: version.id,
        Flow: [setField(draft, `${id}_version`, version.id), shown],
      });
    });
    return oneOf(draft, steps);
  }
  const byArm = Array.isArray(arms) ? [] : Object.entries(arms);
  for (const [arm, given] of byArm) setUpIf(draft, { experiment: id, equals: arm }, [drawn([given].flat())]);
  const names = Object.keys(factors);
  const cells = groupBy(typeof stimuli === "string" ? [] : stimuli, ({ levels }) =>
    names.map((name) => levels[name]).join("\n"),
  );
  for (const versions of cells.values()) {
    const all = names.map((variable) => ({ variable, equals: versions[0]!.levels[variable] }));
    setUpIf(draft, { all }, [drawn(versions)]);
  }
  const vignette = text && drawn([text].flat());
  if (vignette) draft.setup.push(vignette);
  return vignette || byArm.length + cells.size > 0 ? pipeField(field) : "";
}
