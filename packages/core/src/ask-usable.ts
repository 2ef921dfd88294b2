import type { Call, ChatRequest, Message, Reply, Runner } from "./call.ts";

/** The most calls that `askUsable` makes for one answer. Forecasts multiply by it. */
export const MAX_ATTEMPTS = 3;

/** A parser's verdict. `problem` is a sentence addressed to the model, such as "Name exactly one of the options." */
export type Parsed<T> = { value: T } | { problem: string; refused?: boolean };

/** `reply` is the last attempt's; the journal keeps the earlier ones. */
export type Outcome<T> = { reply: Reply; attempts: number } & (
  | { status: "valid"; value: T }
  | { status: "invalid" | "refused"; problem: string }
);

export type ChatCall = Call & { request: ChatRequest };

/**
 * Asks, and asks again after an unusable reply, saying what was wrong with it. A refusal is an answer, and stands.
 * The attempt's number is appended to the key.
 */
export async function askUsable<T>(
  runner: Runner,
  call: ChatCall,
  parse: (text: string, reply: Reply) => Parsed<T>,
): Promise<Outcome<T>> {
  let request = call.request;
  for (let attempts = 1; ; attempts++) {
    const reply = await runner.ask({ ...call, key: [...call.key, attempts], request, again: attempts > 1 });
    if (reply.finish === "refusal") return { status: "refused", problem: "The model declined.", reply, attempts };
    if (reply.finish === "rejected") {
      return { status: "refused", problem: `The provider rejected the request: ${reply.text}`, reply, attempts };
    }
    const parsed = reply.text.trim() === "" ? { problem: "The reply was empty." } : parse(reply.text, reply);
    if ("value" in parsed) return { status: "valid", value: parsed.value, reply, attempts };
    if (parsed.refused) return { status: "refused", problem: parsed.problem, reply, attempts };
    const problem =
      reply.finish === "length" ? `The reply ran past the output limit. ${parsed.problem}` : parsed.problem;
    if (attempts === MAX_ATTEMPTS) return { status: "invalid", problem, reply, attempts };
    request = { ...call.request, messages: [...call.request.messages, ...correction(reply.text, problem)] };
  }
}

function correction(text: string, problem: string): Message[] {
  // Providers reject an empty assistant turn, and an empty reply leaves nothing to correct.
  if (text.trim() === "") return [];
  return [
    { role: "assistant", content: text },
    { role: "user", content: `That reply could not be recorded. ${problem}` },
  ];
}

/** The JSON object or array in a reply, also inside a code fence or after a lead-in; `undefined` if there is none. */
export function jsonIn(text: string): unknown {
  const start = text.search(/[[{]/);
  if (start < 0) return undefined;
  try {
    return JSON.parse(text.slice(start, text.lastIndexOf(text[start] === "{" ? "}" : "]") + 1));
  } catch {
    return undefined;
  }
}
