import { Parked, parkedStatus, settleAll } from "@sondage/core";
import type { Question, Round } from "../plan/types.ts";
import type { Response } from "../response.ts";
import { askPage } from "./ask-page.ts";
import { isShuffled, questionOrder } from "./order.ts";
import { breadthOf, pagesOf } from "./pages.ts";
import { type Posed, pose } from "./pose.ts";
import type { Respondent } from "./respondent.ts";
import { askedRow, blankRow } from "./rows.ts";
import { recordSentiment } from "./sentiment.ts";
import type { Session } from "./session.ts";

/** The most requests that one interview has open at once. */
const MAX_BREADTH = 32;

/** Waits for earlier items, and parks if any of them did. */
async function after(ids: string[], { open }: Respondent): Promise<void> {
  await Promise.allSettled(ids.map((id) => open.get(id)));
  const parked = ids.find((id) => open.has(id));
  if (parked !== undefined) throw new Parked("earlier", `It waits for the answer to "${parked}".`);
}

/** Records why a question is not asked. */
function skip(
  question: Question,
  reason: "filter" | "unknown" | "missing",
  respondent: Respondent,
  session: Session,
): Response {
  const unusable = (id: string) => {
    const recorded = respondent.recorded.get(id);
    return recorded?.undecided || recorded?.status === "invalid" || recorded?.status === "refused";
  };
  const undecided = reason === "unknown" || (reason === "missing" && [...question.needs].some(unusable));
  respondent.recorded.set(question.id, { status: "skipped", undecided });
  const row = blankRow(question, "skipped", respondent, session);
  if (undecided) row.note = "Skipped because it depends on an answer that was not valid.";
  else if (reason === "missing") row.note = "Skipped because a value that it pipes or carries forward was missing.";
  return row;
}

interface Step {
  page: Question[];
  /** Its place among the interview's turns. */
  place: number;
  /** The items that were still open when it began. */
  earlier: string[];
  /** Takes each row as it is settled. */
  settle(row: Response): void;
}

async function takeStep(
  { page, place, earlier, settle }: Step,
  respondent: Respondent,
  session: Session,
): Promise<void> {
  const shown: Posed[] = [];
  for (const question of page) {
    if (question.needs.size > 0) await after([...question.needs], respondent);
    for (const id of question.tones) await recordSentiment(id, respondent, session);
    const applies = question.filter(respondent.scope);
    const posed = applies ? pose(question, respondent, session) : undefined;
    if (posed) shown.push(posed);
    else settle(skip(question, applies ? "missing" : applies === null ? "unknown" : "filter", respondent, session));
  }
  if (shown.length === 0) return;

  const { memory } = shown[0]!.question;
  if (memory === "full") await after(earlier, respondent);
  const turns = memory.length === 0 ? [] : respondent.turns.slice(0, place);
  const { asked, turn } = await askPage(shown, turns, respondent, session);
  if (session.plan.remembers) respondent.turns[place] = turn();
  for (const each of asked) {
    const { question, offers, view } = each.posed;
    const answer = each.status === "valid" ? each.answer : undefined;
    respondent.recorded.set(question.id, { status: each.status, answer, offers, text: view.text });
    settle(askedRow(each, respondent, session));
  }
}

function withPositions(rows: Map<string, Response>, questions: Question[]): void {
  const blocks = [...new Set(questions.map((question) => question.unit.block))];
  for (const [index, { id, unit }] of questions.entries()) {
    Object.assign(rows.get(id)!, { item_position: index + 1, block_position: blocks.indexOf(unit.block) + 1 });
  }
}

/** How a round is asked of each persona, and how many of those interviews keep the runner busy. */
export function roundAsker(
  round: Round,
  session: Session,
): { width: number; ask(respondent: Respondent): Promise<Response[]> } {
  const declared = pagesOf(session.plan.questionsIn.get(round)!, session.plan);
  const shuffled = isShuffled(round);

  async function ask(respondent: Respondent): Promise<Response[]> {
    const { open, turns } = respondent;
    const pages = shuffled ? pagesOf(questionOrder(round, respondent, session), session.plan) : declared;
    const rows = new Map<string, Response>();
    const settle = (row: Response): void => {
      rows.set(row.item_id, row);
      open.delete(row.item_id);
    };
    const first = turns.length;
    turns.length += pages.length;
    // A page waits only for pages that were begun before it, so a bounded fan-out cannot deadlock.
    const ended = await settleAll({ width: MAX_BREADTH }, pages, (page, index) => {
      const earlier = page[0]!.memory === "full" ? [...open.keys()] : [];
      const step = takeStep({ page, place: first + index, earlier, settle }, respondent, session);
      for (const { id } of page) if (!rows.has(id)) open.set(id, step);
      return step;
    });
    for (const { input: page, parked } of ended) {
      for (const question of parked ? page.filter(({ id }) => !rows.has(id)) : []) {
        rows.set(question.id, {
          ...blankRow(question, parkedStatus(parked!), respondent, session),
          error: parked!.message,
        });
      }
    }
    if (shuffled) withPositions(rows, pages.flat());
    return [...rows.values()];
  }

  return { width: Math.ceil(session.runner.width / Math.min(MAX_BREADTH, breadthOf(declared))), ask };
}
