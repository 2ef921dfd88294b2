import type { Request } from "@sondage/core";
import { delayOf } from "./allowances.ts";
import type { Delivery, Fault, OptionalSetting } from "./transport.ts";

const MESSAGE_LENGTH = 600;

const BILLING =
  /insufficient_quota|credit.balance|spend(ing)?.limit|usage_limit_exceeded|blocked_api_access|reached your specified|available credits|billing_(error|hard|not)/i;
const DAILY_QUOTA = /per.?day|\((TPD|RPD)\)/i;
/** One request needs more than a whole minute's tokens. A higher tier mends that, so it is not a final rejection. */
const OVER_PLAN = /request too large.{0,200}per min/i;
const BAD_KEY =
  /(organization|account).{0,20}(disabled|deactivated|suspended)|api.?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,10}api.?key/i;
const BAD_MODEL =
  /model_not_found|model_decommissioned|DeploymentNotFound|(unknown|invalid|not a valid|no such) model|model.{0,80}(not found|does not exist)/i;
const FILTERED = /content.?(filter|policy|management)|moderation|flagged|invalid_prompt/i;
const TOO_LONG =
  /context.(length|window|size)|prompt is too long|too many tokens|(request|input|prompt|payload|image).{0,20}too large|reduce the length/i;
/** The model wrote something, but not what the schema asks for. */
const OFF_SCHEMA = /json_validate_failed/;

/** How providers name each setting when they refuse it. The more particular come first. */
const SETTINGS: [OptionalSetting, RegExp][] = [
  ["logprobs", /logprobs/i],
  ["temperature", /temperature/i],
  ["top_p", /top_?p\b/i],
  ["seed", /\bseed\b/i],
  ["reasoning_effort", /reasoning.?effort|\beffort\b|thinking/i],
  ["schema", /response.?format|json.?schema|output_config\.format|structured output|\bschema\b|grammar/i],
];

interface ErrorBody {
  message?: unknown;
  detail?: unknown;
  param?: unknown;
  code?: unknown;
  failed_generation?: unknown;
}

/** The error object of any provider. Gemini wraps it in a list; local servers may give bare text. */
function errorOf(body: unknown): ErrorBody {
  const outer = Array.isArray(body) ? body[0] : body;
  const error = outer?.error ?? outer;
  return typeof error === "object" && error !== null ? error : { message: error };
}

/** A refusal that is about this request alone. It is final, and free. */
export function rejection(reason: string): Delivery {
  return { answer: { text: reason, finish: "rejected", usage: { input_tokens: 0, output_tokens: 0 }, cost_usd: 0 } };
}

/** What an error response means. `body` is its JSON, or else its text. */
export function readError(httpStatus: number, body: unknown, request: Request | undefined, waitMs?: number): Delivery {
  const error = errorOf(body);
  const all = JSON.stringify(body ?? "").slice(0, 4000);
  // OpenRouter reports a failure in mid-reply as a 200, with the real status as its code.
  const inner = typeof error.code === "number" && error.code >= 400 ? error.code : 500;
  const status = httpStatus === 200 ? inner : httpStatus;
  const reason = typeof error.message === "string" ? error.message : JSON.stringify(error.detail ?? error);
  const message = `HTTP ${status}: ${reason.replace(/\s+/g, " ").slice(0, MESSAGE_LENGTH) || "no reason given"}`;
  const retry_after_ms = waitMs ?? delayOf(/"retryDelay":"([^"]+)"/.exec(all)?.[1]);
  const fault = (kind: Fault["kind"], more?: Partial<Fault>) => ({ fault: { kind, message, retry_after_ms, ...more } });

  if (status === 402 && all.includes("openrouter_in_flight_budget")) return fault("rate");
  if (status === 402 || ((status < 500 || httpStatus === 200) && BILLING.test(all))) return fault("billing");
  if ((status === 429 || status === 413) && OVER_PLAN.test(reason)) return fault("billing");
  if (status === 429) return fault(DAILY_QUOTA.test(all) ? "billing" : "rate");
  if (status === 503 || status === 529 || status === 498) return fault("overloaded");
  if (status >= 500 || status === 408 || status === 409) return fault("server", { maybe_billed: httpStatus === 200 });
  if (status === 401 || BAD_KEY.test(all)) return fault("auth");
  if (FILTERED.test(all)) return rejection(message);
  if (status === 403) return fault("auth");
  if (OFF_SCHEMA.test(all)) {
    const text = typeof error.failed_generation === "string" ? error.failed_generation : "";
    return { answer: { text, finish: "stop", usage: { input_tokens: null, output_tokens: null } } };
  }
  if (/could not finish the message/i.test(reason)) return fault("starved", { maybe_billed: true });
  if (status === 413 || TOO_LONG.test(reason)) return rejection(message);
  if (request?.kind === "chat") {
    const refused = (text: string) => SETTINGS.find(([name, said]) => request[name] !== undefined && said.test(text));
    const setting = (refused(String(error.param)) ?? refused(reason))?.[0];
    if (setting) return fault("setting", { setting });
  }
  return fault(status === 404 || status < 400 || BAD_MODEL.test(all) ? "model" : "request");
}

/** These come before anything is sent. */
const NOT_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|EMFILE|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

export function networkFault(error: unknown, url: string): Fault {
  const { code = "", message } = error as Error & { code?: string };
  const sent = !NOT_SENT.test(String(code));
  const what = sent ? "Lost the connection to" : "Cannot reach";
  return { kind: "network", message: `${what} ${url}: ${message || code}`, maybe_billed: sent };
}

export function malformed(what: string): Delivery {
  return { fault: { kind: "server", message: `The server's response ${what}.`, maybe_billed: true } };
}
