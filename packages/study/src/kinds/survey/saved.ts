import { groupBy, type Message } from "@sondage/core";
import { checkInstrument, withExtension } from "@sondage/instruments";
import type { Conversation, Exchange, Question } from "../../kind.ts";
import { expectedPanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

export function extendSurvey(plan: SurveyPlan, round: string, questions: readonly Question[]): SurveyPlan {
  const instrument = withExtension(plan.instrument, round, questions);
  checkInstrument(instrument, expectedPanel(plan.panel) ?? undefined);
  return { ...plan, instrument, unextended: plan.unextended ?? plan.instrument };
}

/** An added round is put to the panel alone: not to a pilot's personas, nor in probes or robustness checks. */
export const asWritten = (plan: SurveyPlan): SurveyPlan => ({
  ...plan,
  instrument: plan.unextended ?? plan.instrument,
});

/**
 * A persona's first interview as one conversation: each question as it was first put, and the last reply to it. A key
 * is the seed, `answer`, the persona, the model, the replicate, the item and the attempt.
 */
export function firstInterview(exchanges: Exchange[]): Conversation | undefined {
  const answers = exchanges.filter(({ call, reply }) => call.key[1] === "answer" && reply.finish !== "rejected");
  const [own] = groupBy(answers, ({ call }) => JSON.stringify(call.key.slice(3, 5))).values();
  if (!own) return undefined;
  const turns = [...groupBy(own, ({ call }) => call.key[5]).values()].flatMap((attempts): Message[] => {
    const content = attempts.at(-1)!.reply.text;
    return content.trim() === "" ? [] : [attempts[0]!.call.request.messages.at(-1)!, { role: "assistant", content }];
  });
  const { hint, model, request } = own[0]!.call;
  return { persona: hint!.persona!, model, messages: [request.messages[0]!, ...turns] };
}
