import type { Status } from "@sondage/core";
import type { Question } from "../plan/types.ts";
import type { Response } from "../response.ts";
import type { Asked } from "./ask-page.ts";
import type { Respondent } from "./respondent.ts";
import type { Session } from "./session.ts";

/** A row that has no reply. */
export function blankRow(question: Question, status: Status, respondent: Respondent, { plan }: Session): Response {
  const { persona, info, modelWeight } = respondent;
  const row: Response = {
    position: respondent.index * plan.questions.length + question.index,
    persona_id: persona.id,
    item_id: question.id,
    status,
    response: null,
    score: null,
    response_text: null,
    option_order: null,
    weight: persona.weight,
    source_id: persona.source_id,
    round: question.unit.block.round.id,
    replicate: respondent.replicate,
    model: info.model,
    provider: info.provider,
  };
  if (modelWeight !== undefined) row.model_weight = modelWeight;
  if (question.experiment) {
    const { arm, stimulus } = respondent.scope.assigned(question.experiment);
    row.assignment = { arm: arm.name, ...arm.levels, ...(arm.stimuli.length > 1 && { stimulus: stimulus!.id! }) };
  }
  return row;
}

export function askedRow(asked: Asked, respondent: Respondent, session: Session): Response {
  const { posed, reply } = asked;
  const row = blankRow(posed.question, asked.status, respondent, session);
  row.response_text = reply.text;
  row.option_order = posed.shownOrder;
  if (posed.tailoring?.assignment) row.assignment = { ...row.assignment, ...posed.tailoring.assignment };
  // Only the first token counts for log-probabilities, so their short limit cuts nothing off.
  if (reply.finish === "length" && posed.question.elicit !== "logprobs") row.finish_reason = "length";
  return Object.assign(row, asked.status === "valid" ? asked.answer : { error: asked.problem });
}
