import type { ChatRequest, Request } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import type { Note } from "../warning.ts";
import type { OptionalSetting } from "../wire/transport.ts";
import type { Model } from "./model.ts";
import { anthropicSchema } from "./schemas.ts";

const DEFAULT_MAX_TOKENS = 1024;

/** The room first given to reasoning, on top of the limit on the visible reply. */
export const FIRST_HEADROOM = 2048;
export const MOST_HEADROOM = 32_768;
const HEADROOM_BY_EFFORT = new Map([
  ["none", 0],
  ["medium", 8192],
  ["high", 16_384],
]);

function headroomOf(model: Model, effort: string | undefined): number {
  const asked = effort === undefined ? 0 : (HEADROOM_BY_EFFORT.get(effort) ?? FIRST_HEADROOM);
  return Math.max(asked, model.traits.alwaysReasons ? FIRST_HEADROOM : 0, model.lessons.headroom);
}

/** The settings that this model is known not to take, each with the reason. */
function* unsupported(model: Model, request: ChatRequest): Generator<[OptionalSetting, string]> {
  const { definition, traits, lessons } = model;
  for (const setting of lessons.rejected) yield [setting, "rejected it"];
  if (definition?.seed === false) yield ["seed", "does not take it"];
  if (definition?.max_logprobs === 0) yield ["logprobs", "gives no log-probabilities"];
  if (request.schema && request.schema.type !== "object") yield ["schema", "takes only the schema of an object"];
  if (traits.sampling === "one" && request.temperature !== undefined) yield ["top_p", "takes temperature or top_p"];
  const reasoning = traits.sampling === "without-reasoning" && request.reasoning_effort !== "none";
  if (reasoning || traits.sampling === "never") {
    const reason = reasoning ? "takes it only with reasoning_effort: none" : "does not take it";
    for (const setting of ["temperature", "top_p", "logprobs"] as const) yield [setting, reason];
  }
}

/** The request as this model can take it, with a note of each setting that it will not get or will not use. */
export function fit(model: Model, asked: Request, mostHeadroom = MOST_HEADROOM): Sent {
  const { provider, definition, traits, name } = model;
  if (asked.kind === "embedding") {
    // Providers reject an empty input.
    const inputs = asked.inputs.map((input) => input || " ");
    return { provider, model: model.model, request: { ...asked, inputs }, headroom: 0, notes: [] };
  }
  const request = { ...asked };
  const notes: Note[] = [];
  if (traits.leastEffort) request.reasoning_effort ??= traits.leastEffort;
  for (const [setting, reason] of unsupported(model, request)) {
    if (request[setting] === undefined) continue;
    delete request[setting];
    if (asked[setting] === undefined) continue;
    notes.push({ code: "setting_dropped", setting, message: `${setting} was not sent: ${name} ${reason}.` });
  }
  for (const setting of traits.ignoresSampling ? (["temperature", "top_p"] as const) : []) {
    if (request[setting] === undefined) continue;
    notes.push({ code: "setting_ignored", setting, message: `${name} accepts ${setting} but ignores it.` });
  }
  const most = model.lessons.max_logprobs ?? definition?.max_logprobs;
  if (most !== undefined && request.logprobs !== undefined && request.logprobs > most) {
    request.logprobs = most;
    const message = `${name} gives the log-probabilities of only its ${most} likeliest tokens.`;
    notes.push({ code: "setting_changed", setting: "logprobs", message });
  }
  if (request.schema && definition?.protocol === "anthropic") request.schema = anthropicSchema(request.schema);
  const headroom = Math.min(mostHeadroom, headroomOf(model, request.reasoning_effort));
  const limit = (asked.max_tokens ?? DEFAULT_MAX_TOKENS) + headroom;
  // Some of OpenRouter's upstreams refuse a limit under 16.
  request.max_tokens = provider === "openrouter" ? Math.max(16, limit) : limit;
  return { provider, model: model.model, request, headroom, notes };
}
