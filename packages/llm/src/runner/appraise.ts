import type { Reply, Request } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import { FIRST_HEADROOM, MOST_HEADROOM } from "../models/fit.ts";
import type { Model } from "../models/model.ts";
import { costOf } from "../models/prices.ts";
import { mostTokens, outputLimit } from "../models/tokens.ts";
import type { Note } from "../warning.ts";
import type { Answer, Delivery, Fault } from "../wire/transport.ts";

/** What an attempt came to. With neither `final` nor `fault`, the request should be fitted afresh and sent again. */
export interface Verdict {
  /** What was paid for, whether or not it is kept. */
  charged?: Reply;
  final?: { reply: Reply; sent: Sent };
  fault?: Fault;
  /** The room for reasoning made the request too long for the model. */
  cramped?: boolean;
  /** The model's lessons changed. */
  learned: boolean;
}

function priced(model: Model, answer: Answer, batch: boolean): Reply {
  const { text, finish, served_model, usage, logprobs, embeddings } = answer;
  const listed = costOf(usage, model.tariff, model.provider, batch);
  const cost_usd = model.priceGiven ? (listed ?? answer.cost_usd ?? null) : (answer.cost_usd ?? listed);
  const reply: Reply = { text, finish, provider: model.provider, model: model.model, usage, cost_usd };
  if (typeof served_model === "string") reply.served_model = served_model;
  if (logprobs) reply.logprobs = logprobs;
  if (embeddings) reply.embeddings = embeddings;
  return reply;
}

/** Reasoning, and not the reply, used up the output limit. */
function isStarved({ finish, text, reasoned, usage }: Answer, headroom: number): boolean {
  if (finish !== "length") return false;
  return (reasoned ? text.trim() : text) === "" || (reasoned === true && (usage.reasoning_tokens ?? 1) > headroom);
}

/** Gives reasoning more room than this attempt had. False if it has had all that it will get. */
function widen(model: Model, had: number, most: number): boolean {
  if (had >= most) return false;
  model.lessons.headroom = Math.max(model.lessons.headroom, FIRST_HEADROOM, Math.min(MOST_HEADROOM, had * 4));
  return true;
}

function learnSetting({ lessons }: Model, { setting, message }: Fault, request: Request): void {
  const most = Number(/(?:less than or equal to|at most|<=|max\w* allowed:?) (\d+)/.exec(message)?.[1]);
  if (setting === "logprobs" && request.kind === "chat" && most > 0 && most < request.logprobs!) {
    lessons.max_logprobs = most;
  } else if (!lessons.rejected.includes(setting!)) lessons.rejected.push(setting!);
}

/** A server that bills past the output limit, or adds a prompt of its own, needs larger reservations. */
function learnSurplus(model: Model, request: Request, { usage }: Answer): boolean {
  const { surplus } = model.lessons;
  const most = mostTokens(model, request);
  const input = (usage.input_tokens ?? 0) - most.input;
  const output = (usage.output_tokens ?? 0) - most.output;
  if (input <= surplus.input && output <= surplus.output) return false;
  // The same bill for a shorter request would pass its bound by more, so the whole of it is allowed for.
  if (input > surplus.input) surplus.input = usage.input_tokens!;
  if (output > surplus.output) surplus.output = usage.output_tokens!;
  return true;
}

function* observations(model: Model, request: Request, answer: Answer): Generator<Note> {
  if (request.kind === "chat" && request.logprobs !== undefined && answer.text && !answer.logprobs) {
    const message = `${model.name} was asked for log-probabilities and gave none.`;
    if (answer.finish !== "rejected") yield { code: "setting_ignored", setting: "logprobs", message };
  }
  const served = answer.served_model;
  // Azure's ids are deployment names, and a local server names its model as it likes.
  const named = model.definition?.families.some((family) => model.model.startsWith(family));
  if (named && typeof served === "string" && !served.includes(model.model.replace(/-latest$/, ""))) {
    yield { code: "model_rerouted", message: `${model.name} was answered by ${served}.` };
  }
}

/** Prices what came back, and learns from it. */
export function appraise(
  model: Model,
  sent: Sent,
  delivery: Delivery,
  { batch = false, mostHeadroom = MOST_HEADROOM },
): Verdict {
  const { headroom } = sent;
  if ("fault" in delivery) {
    const { fault } = delivery;
    if (fault.kind === "setting") learnSetting(model, fault, sent.request);
    const learned = fault.kind === "setting" || (fault.kind === "starved" && widen(model, headroom, mostHeadroom));
    return learned ? { learned } : { learned, fault };
  }
  const { answer } = delivery;
  const tooLong = answer.finish === "rejected" && /token|context/i.test(answer.text);
  if (tooLong && headroom > 0 && !batch) return { learned: false, cramped: true };
  const reply = priced(model, answer, batch);
  const learned = learnSurplus(model, sent.request, answer);
  if (outputLimit(sent.request) > 0 && isStarved(answer, headroom) && widen(model, headroom, mostHeadroom)) {
    return { charged: reply, learned: true };
  }
  const notes = [...sent.notes, ...observations(model, sent.request, answer)];
  return { charged: reply, final: { reply, sent: { ...sent, notes } }, learned };
}
