import type { Item } from "@sondage/core";
import type { Shape } from "./items/item-type.ts";
import { asDeclared } from "./plan/piping.ts";
import { planOf } from "./plan/plan.ts";
import type { Plan, Question } from "./plan/types.ts";
import type { Instrument } from "./spec/instrument.ts";
import type { Elicit } from "./spec/item.ts";

/** An item as the rows know it: a matrix gives one for each row, and each follow-up is one. */
export interface ReportedItem extends Item {
  /** `single` items are those whose shares sum to 1. */
  shape: Shape;
  /** Each option's score, for a scale; `null` for one that is not a point of it, such as "don't know". */
  scores?: (number | null)[];
  /** Each option's value in the fielded questionnaire, if any has one. */
  codes?: (number | null)[];
  /** The options that keep their place when the others are shuffled or reversed. */
  pinned: string[];
  round: string;
  block: string;
  /** For a matrix row: the matrix's id and question, and the row's own text. */
  matrix?: { id: string; text: string; row: string };
  /** For a follow-up: the item that it follows. */
  follows?: string;
  /** The experiment that it is an outcome of. The first arm, and each factor's first level, is the reference. */
  experiment?: { id: string; arms: string[]; factors: Record<string, string[]>; wordings?: Record<string, string> };
  elicit: Elicit;
  /** Its options are shuffled or reversed. */
  randomized: boolean;
  /** Logic may keep it from some personas. */
  filtered: boolean;
}

export function reportedItem(question: Question, { spec }: Plan): ReportedItem {
  const { id, item, type, unit, options, ordered, experiment } = question;
  const { wordings } = unit.item;
  const stem = asDeclared(
    wordings && item.text === "{wording}" ? Object.values(wordings).join(" / ") : item.text!,
    spec,
  );
  const row = question.row && asDeclared(question.row, spec);
  return {
    id,
    type: item.type,
    text: row ? `${stem} ${row}` : stem,
    ...(options.length > 0 && { options: options.map((option) => option.label), ordered }),
    ...(ordered && { scores: options.map((option) => option.score) }),
    ...(options.some(({ code }) => code !== undefined) && { codes: options.map(({ code }) => code ?? null) }),
    shape: type.shape,
    pinned: options.filter((option) => option.pinned).map((option) => option.label),
    round: unit.block.round.id,
    block: unit.block.id,
    ...(row && { matrix: { id: unit.item.id, text: stem, row } }),
    ...(question.isFollowUp && { follows: unit.item.id }),
    ...(experiment && {
      experiment: {
        id: experiment.id,
        arms: experiment.arms.map((arm) => arm.name),
        factors: experiment.factors,
        ...(wordings && { wordings }),
      },
    }),
    elicit: question.elicit,
    randomized: question.randomize && options.length > 0,
    filtered: question.filtered,
  };
}

/** Every `item_id` that the rows of this instrument have, in declared order. */
export function reportedItems(instrument: Instrument): ReportedItem[] {
  const plan = planOf(instrument);
  return plan.questions.map((question) => reportedItem(question, plan));
}
