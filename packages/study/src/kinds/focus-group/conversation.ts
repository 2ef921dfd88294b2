import type { Conversation, Exchange } from "../../kind.ts";

/** The discussion as a persona had heard it when it last spoke, and what it then said. */
export function lastSpeech(exchanges: Exchange[]): Conversation | undefined {
  // An experiment replays the discussion with a message changed, so it is not what the persona lived through.
  const last = exchanges.findLast(
    ({ call: { key }, reply }) => key.includes("speak") && key[1] !== "experiment" && reply.text.trim() !== "",
  );
  if (!last) return undefined;
  const { hint, model, request } = last.call;
  return {
    persona: hint!.persona!,
    model,
    messages: [...request.messages, { role: "assistant", content: last.reply.text }],
  };
}
