import type { Variable } from "@sondage/tables";

/** What the columns that several tables share mean, for codebooks. */
const columnLabels = new Map(
  Object.entries({
    persona_id: "The persona who answered",
    item_id: "The question; a matrix row is MATRIX.ROW",
    status: "valid, invalid, refused, failed, skipped (by logic) or pending (not reached)",
    response: "The option as declared, or the open text",
    score: "The place on the declared scale, or the number given",
    response_text: "The model's reply as received",
    option_order: "The options in the order shown (JSON)",
    weight: "The analysis weight",
    source_id: "The independent unit, on which standard errors should cluster",
    round: "The round of the interview",
    replicate: "Which repeat of the same persona, from 1",
    model: "The language model that answered",
    provider: "Who served that model",
    model_weight: "This model's part of a blend",
    item_position: "Where the item came for this persona",
    block_position: "Where its block came for this persona",
    assignment: "The experimental arm, levels and stimulus (JSON)",
    value: "A selection, ranking, allocation or object (JSON)",
    other_text: "What was written beside an option that asks for it",
    probabilities: "The chance of each option (JSON)",
    label_mass: "The part of the first token's probability that fell on the options",
    finish_reason: "length, if the reply ran into the output limit",
    note: "A caveat on a valid answer",
    error: "Why the answer is not valid",
    respondent: "One persona, on one model, in one replicate",
    task: "The respondent's task, from 1",
    profile: "The profile's place in its task, from 1",
    chosen: "1 if this profile was chosen and 0 if not; empty unless the answer is valid",
    none: "1 on the row that stands for choosing none",
    repeat_of: "On a repeated task, the task that it repeats",
    attribute_order: "The attributes from top to bottom (JSON)",
    best: "1 if this item was picked as the best of its set",
    worst: "1 if this item was picked as the worst of its set",
    answers_describe: "What shares and means of these answers stand for",
    synthetic: "true: made by a language model, not by people",
    simulated: "true: made up by the offline demo model",
    model_labelled: "true: a language model labelled texts that were supplied to it",
  }),
);

/** A column of ours, with its standard description if it has one. */
export function standardVariable(name: string): Variable {
  return { name, label: columnLabels.get(name), value_labels: [], user_missing: [] };
}
