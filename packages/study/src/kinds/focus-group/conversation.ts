import type { Conversation, Exchange } from "../../kind.ts";

/** The discussion as a persona had heard it when it last spoke, and what it then said. */
export function lastSpeech(exchanges: Exchange[]): Conversation | undefined {
  const spoken = exchanges.filter(({ call, reply }) => call.key.includes("speak") && reply.text.trim() !== "");
  // An experiment replays the discussion with a message changed, under a longer key.
  const last = spoken.findLast(({ call }) => call.key.length === spoken[0]!.call.key.length);
  if (!last) return undefined;
  const { hint, model, request } = last.call;
  return { persona: hint!.persona!, model, messages: [...request.messages, { role: "assistant", content: last.reply.text }] };
}
