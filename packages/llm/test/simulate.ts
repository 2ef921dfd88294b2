import { normalDraw, randomFor } from "@sondage/core";
import { backoff } from "../src/schedule/health.ts";
import { Lane } from "../src/schedule/lane.ts";

const RETRY_DELAY_MS = 100;
const MAX_CONCURRENT = 512;
const SIGMA = 0.5;

/** A limit that refills steadily, or with `windowMs` all at once. A call draws `counted` times what we reckon. */
function bucket({ perSecond, burst = perSecond, resource = "requests", headers = true, windowMs, counted = 1 }) {
  let [level, levelAt] = [burst, 0];
  return (need, now) => {
    if (!windowMs) level = Math.min(burst, level + ((now - levelAt) * perSecond) / 1000);
    else if (Math.floor(now / windowMs) > Math.floor(levelAt / windowMs)) level = burst;
    levelAt = now;
    const allowed = level >= counted * need[resource];
    if (allowed) level -= counted * need[resource];
    const reset_ms = windowMs ? windowMs - (now % windowMs) : ((burst - level) / perSecond) * 1000;
    return {
      fault: allowed ? undefined : { kind: "rate", retry_after_ms: windowMs ? reset_ms : 1000 },
      allowances: headers ? [{ resource, remaining: Math.floor(level), limit: burst, reset_ms }] : [],
    };
  };
}

/**
 * Paces calls to an imaginary server on a clock of its own, so that minutes take milliseconds and a busy machine
 * changes nothing. Each trip over the network takes up to `jitterMs`, which puts calls out of order. So does
 * `connectMs`, the wait of a call that finds no open connection free.
 */
export function simulate(server, seed) {
  const { calls = 2000, medianMs = 300, jitterMs = 4, errorShare = 0, slots = MAX_CONCURRENT, limit } = server;
  const { resource = "requests", counted = 1 } = limit ?? {};
  const random = randomFor(["simulate", seed]);
  const lane = new Lane("model", RETRY_DELAY_MS);
  const draw = limit ? bucket(limit) : () => ({});
  const freeAt = Array(slots).fill(server.loadMs ?? 0);
  const agenda = new Map();
  const result = { answered: 0, refused: 0, mostInFlight: 0 };
  let drawn = 0;
  let now = 0;
  let connections = 0;

  function after(ms, act) {
    const time = now + 1 + Math.floor(ms);
    agenda.set(time, [...(agenda.get(time) ?? []), act]);
  }

  function serve(need, respond) {
    const { fault, allowances } = draw(need, now);
    if (fault) return respond({ fault, allowances });
    const slot = freeAt.indexOf(Math.min(...freeAt));
    freeAt[slot] = Math.max(now, freeAt[slot]) + medianMs * Math.exp(SIGMA * normalDraw(random));
    const usage = { input_tokens: counted * need.input_tokens, output_tokens: counted * need.output_tokens };
    const answer = { finish: "stop", usage };
    const outcome = random() < errorShare ? { fault: { kind: "server" } } : { answer };
    after(freeAt[slot] - now, () => respond({ ...outcome, allowances }));
  }

  function ask(need, failures) {
    function settle(ticket, delivery) {
      lane.leave(ticket);
      lane.learn(ticket, delivery, now);
      if (delivery.answer) return result.answered++;
      if (delivery.fault.kind === "rate") result.refused++;
      const delay = backoff(RETRY_DELAY_MS, failures + 1) + (delivery.fault.retry_after_ms ?? 0);
      after(delay, () => ask(need, failures + 1));
    }
    const travel = (act) => after(jitterMs * random(), act);
    function send(ticket) {
      const connecting = lane.flying.size > connections ? (server.connectMs ?? 0) : 0;
      connections = Math.max(connections, lane.flying.size);
      after(connecting + jitterMs * random(), () => serve(need, (delivery) => travel(() => settle(ticket, delivery))));
    }
    lane.join([{ need, retry: failures > 0, continues: false, timeouts: 0 }, send]);
  }

  for (let call = 0; call < calls; call++) {
    const input_tokens = Math.round(180 + 400 * random());
    const output_tokens = server.outputLimit ?? 20;
    const need = { requests: 1, tokens: input_tokens + output_tokens, input_tokens, output_tokens };
    drawn += counted * need[resource];
    ask(need, 0);
  }
  for (; result.answered < calls && !lane.health.down; now++) {
    for (const act of agenda.get(now) ?? []) act();
    agenda.delete(now);
    while (lane.flying.size < MAX_CONCURRENT && lane.wait(now) <= 0) lane.admit(now);
    result.mostInFlight = Math.max(result.mostInFlight, lane.flying.size);
  }

  const meanMs = medianMs * Math.exp(SIGMA ** 2 / 2);
  const needed = drawn / (1 - errorShare);
  const allowedMs = limit ? (1000 * (needed - (limit.burst ?? limit.perSecond))) / limit.perSecond + meanMs : 0;
  return { ...result, timesIdeal: now / Math.max(allowedMs, (calls * meanMs) / slots) };
}
