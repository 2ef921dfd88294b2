import type { Request } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import { type CallId, jobId } from "../journal/recorder.ts";
import type { Model } from "../models/model.ts";
import type { Lane, Ticket } from "../schedule/lane.ts";
import { TIMED_OUT } from "../schedule/scheduler.ts";
import { rejection } from "../wire/faults.ts";
import type { Delivery, Transport } from "../wire/transport.ts";
import { appraise, type Verdict } from "./appraise.ts";
import type { RunState } from "./state.ts";

/** A call on its way through the runner. */
export interface Pending {
  id: CallId;
  model: Model;
  /** As it was asked for, with the study's settings. */
  request: Request;
}

export interface Attempt extends Pending {
  sent: Sent;
  /** How many of its first messages other calls share. */
  cached: number;
  /** The most room for reasoning that this call can be given. */
  mostHeadroom: number;
  /** When each earlier attempt was refused for a reason that is not recognised. */
  refusals: number[];
  lane: Lane;
  ticket: Ticket;
}

/** For the last calls of a run, which have no others to be compared with. */
const REFUSALS_ALONE = 3;

/** A rejection is final, so it takes more than one refusal: the model must have answered a call sent since then. */
function isRefusedAlone({ refusals, lane }: Attempt): boolean {
  if (lane.health.probing || refusals.length === 0) return false;
  return lane.answeredAsOf > refusals[0]! || refusals.length >= REFUSALS_ALONE;
}

async function deliver(transport: Transport, { id, sent, cached, ticket }: Attempt): Promise<Delivery> {
  const { provider, model, request } = sent;
  const { signal } = ticket.controller;
  const delivery = await transport.send({ id: jobId(id), provider, model, request, cache_messages: cached }, signal);
  if ("answer" in delivery || signal.reason !== TIMED_OUT) return delivery;
  const seconds = ((performance.now() - ticket.at) / 1000).toFixed(1);
  return { fault: { kind: "timeout", message: `No whole reply came in ${seconds} s.`, maybe_billed: true } };
}

/**
 * Sends a call once, with its upper bound journalled first under a cap, and queues what came of it for the journal.
 * @throws Parked if the run has stopped, or the cap cannot cover it.
 */
export async function attemptCall(
  state: RunState,
  transport: Transport,
  attempt: Attempt,
): Promise<Verdict & { delivery: Delivery }> {
  const { id, model, sent, lane, ticket } = attempt;
  const { budget } = state;
  if (budget) lane.hold(ticket);
  const reservation = budget && (await budget.reserve(model, sent.request));
  let billKnown = true;
  try {
    if (budget && !reservation) throw state.halted ?? state.haltAtCap(budget.bound(model, sent.request));
    if (reservation) await state.saved();
    if (state.halted) throw state.halted;
    if (budget) lane.resume(ticket);
    billKnown = false;
    const delivery = await deliver(transport, attempt);
    const fault = "fault" in delivery ? delivery.fault : undefined;
    const own = fault?.kind === "request" && isRefusedAlone(attempt);
    const verdict = appraise(model, sent, own ? rejection(fault.message) : delivery, attempt);
    state.record(id, model, verdict);
    if (verdict.final) state.uses.add(id, verdict.final.sent, verdict.final.reply);
    billKnown = !fault?.maybe_billed && verdict.charged?.cost_usd !== null;
    return { ...verdict, delivery };
  } finally {
    if (reservation) budget.settle(reservation, billKnown);
  }
}
