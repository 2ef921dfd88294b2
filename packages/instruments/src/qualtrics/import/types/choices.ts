import type { ItemSpec } from "../../../items/registry.ts";
import type { Question } from "../../qsf.ts";
import { showIf } from "../../rules.ts";
import { movementOf, optionsOf } from "../options.ts";
import type { Built, Draft } from "./built.ts";
import { fields } from "./typed.ts";

/** One item whose options are the question's choices. */
function withOptions(
  { survey, question, id, text, shown, choices }: Draft,
  keys: { type: string } & Record<string, unknown>,
): Built {
  const movement = movementOf(survey, question.Randomization);
  const isScale = keys.type === "choice" && movement === "reversed";
  const source = {
    choices: question.Choices,
    randomization: question.Randomization,
    moves: !!movement,
    isScale,
    multiple: keys.type === "multi",
  };
  const item = {
    id,
    ...keys,
    text,
    ...showIf(shown),
    options: optionsOf(survey, choices, question, source),
    ...(isScale && { ordered: true }),
    ...(movement && { randomize: true }),
  };
  return { items: [item as ItemSpec], asked: { kind: "choice", type: keys.type, items: new Map([["", id]]) } };
}

/** Where no choice says "none of these", ticking nothing is how a person says so. */
export function mayBeEmpty({ Validation }: Question, choices: Question["Choices"]): boolean {
  return Validation.Settings.ForceResponse !== "ON" && ![...choices.values()].some((choice) => choice.ExclusiveAnswer);
}

export function multipleChoice(draft: Draft): Built {
  const { Selector, Choices, Validation } = draft.question;
  if (Selector === "NPS") {
    const built = withOptions(draft, { type: "choice" });
    return {
      ...built,
      items: [{ id: draft.id, type: "rating", text: draft.text, ...showIf(draft.shown), min: 0, max: 10 }],
    };
  }
  // A lone choice is a box that may be ticked.
  if (!Selector.startsWith("M") && draft.choices.size > 1) return withOptions(draft, { type: "choice" });
  const { Type, MinChoices, MaxChoices } = Validation.Settings;
  const limited = Type === "ChoiceRange" || Type === "MinChoices";
  const min =
    limited && MinChoices
      ? Math.min(MinChoices, draft.choices.size)
      : mayBeEmpty(draft.question, Choices)
        ? 0
        : undefined;
  const max = Type === "ChoiceRange" && MaxChoices ? MaxChoices : undefined;
  return withOptions(draft, { type: "multi", ...(min !== undefined && { min }), ...(max && { max }) });
}

/** Without a required total, the amounts are just numbers. */
export function constantSum(draft: Draft): Built {
  const { Type, ChoiceTotal } = draft.question.Validation.Settings;
  if (Type !== "ChoicesTotal" || draft.choices.size < 2)
    return fields(draft, draft.choices, () => ({ type: "number", min: 0 }));
  return withOptions(draft, { type: "constant_sum", total: ChoiceTotal || 100 });
}

export const rankOrder = (draft: Draft): Built | undefined =>
  draft.choices.size > 1 ? withOptions(draft, { type: "ranking" }) : undefined;
