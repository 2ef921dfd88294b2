import type { Tailoring } from "@sondage/core";
import type { Task, View } from "../items/item-type.ts";
import { menuOf, type Offer } from "../parse/menu.ts";
import type { Question, Shown } from "../plan/types.ts";
import { elicitations } from "./elicit/index.ts";
import { optionOrder } from "./order.ts";
import type { Respondent } from "./respondent.ts";
import type { Session } from "./session.ts";

/** A question's options in one order, with all that follows from them. */
interface Layout {
  view: View;
  task: Task;
  /** The options' declared labels in the order shown; `null` if none are shown. */
  shownOrder: string[] | null;
}

/** A question as it is put to one persona. */
export interface Posed extends Layout {
  question: Question;
  /** The question without its row, for a part of a matrix. */
  stem: string;
  row: string | undefined;
  stimuli: Shown[];
  offers: Offer[];
  tailoring: Tailoring | undefined;
}

const LAYOUTS_KEPT = 256;

/** Most personas see one of a few orders of the same words, so those are laid out once. */
const layouts = new WeakMap<Offer[], Map<string, Layout>>();

function layoutOf(question: Question, text: string, offers: Offer[], order: number[], { say }: Session): Layout {
  const known = layouts.get(offers) ?? new Map<string, Layout>();
  const key = `${order} ${text}`;
  if (known.has(key)) return known.get(key)!;
  const menu = menuOf(offers, order, question.ordered, question.elicit === "logprobs");
  const view = { item: question.item, text, menu, say };
  const task = elicitations[question.elicit].task(question, view);
  const listed = offers.length > 0 && question.elicit !== "similarity";
  const layout = {
    view,
    task: { ...task, instruction: question.item.instruction ?? task.instruction },
    shownOrder: listed ? menu.entries.map((entry) => entry.option.label) : null,
  };
  if (known.size < LAYOUTS_KEPT) layouts.set(offers, known.set(key, layout));
  return layout;
}

/** `undefined` if something that it pipes or carries forward is missing. */
export function pose(question: Question, respondent: Respondent, session: Session): Posed | undefined {
  const { scope, persona, position } = respondent;
  const tailoring = session.options.tailor?.(question.id, persona, position);
  const stem = tailoring?.text ?? question.text(scope);
  const row = question.rowText?.(scope);
  const stimuli = question.stimuli(scope);
  const all = question.offers(scope);
  if (stem === undefined || (question.rowText && row === undefined) || !stimuli || !all) return undefined;
  const offers = tailoring?.options?.flatMap((label) => all.filter(({ option }) => option.label === label)) ?? all;
  const order = optionOrder(question, offers, respondent, session);
  const layout = layoutOf(question, row === undefined ? stem : `${stem}\n${row}`, offers, order, session);
  // The spread comes last: Node 20 makes a new hidden class each time that keys are added after a leading one.
  return { question, stem, row, stimuli, offers, tailoring, ...layout };
}

/** The options and the line that says how to reply. */
export function replyLines({ view, task, shownOrder }: Posed): string {
  return [shownOrder && view.menu.listing, task.instruction].filter(Boolean).join("\n");
}
