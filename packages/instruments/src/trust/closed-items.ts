import type { Plan, Question } from "../plan/types.ts";
import { type ReportedItem, reportedItem } from "../reported.ts";
import type { ItemAnswers, SurveyAnswers } from "../summary/answers.ts";

/** An item, or a row of a matrix, with one answer from a fixed list. */
export type ClosedItem = ReportedItem & { options: string[] };

export type ClosedAnswers = ItemAnswers & { item: ClosedItem };

/** Options that are carried forward from an open answer differ from one persona to the next. */
export const isClosed = ({ type, item, options }: Question): boolean =>
  type.shape === "single" && (!item.options_from || options.some((option) => option.carried));

export const closedItems = (plan: Plan): ClosedItem[] =>
  plan.questions.filter(isClosed).map((question) => reportedItem(question, plan) as ClosedItem);

export const closedAnswers = ({ items }: SurveyAnswers): ClosedAnswers[] =>
  items.filter((each): each is ClosedAnswers => isClosed(each.question));

/** The places of the options that form a scale, which leaves out a "don't know"; `null` if there is none. */
export function scaleOf({ scores = [] }: ReportedItem): number[] | null {
  const places = scores.flatMap((score, place) => (score === null ? [] : place));
  return places.length > 1 ? places : null;
}
