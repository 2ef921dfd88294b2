import { firstTokens, tokensIn } from "@sondage/coding";
import { askUsable } from "@sondage/core";
import type { Turn } from "../transcript.ts";
import { asHeard, historyTokens, labelled, linesOf, moderatorMessages, SUMMARY_TOKENS } from "./context.ts";
import { demoSummary } from "./demo.ts";
import { parseSpeech } from "./parse.ts";
import type { Room } from "./room.ts";

const SUMMARY_WORDS = 150;
const MESSAGE_TOKENS = 4;

/** The oldest of the turns, up to that many tokens, and at least one. */
function oldest(turns: Turn[], sizes: number[], tokens: number): Turn[] {
  let used = 0;
  const fitting = sizes.findIndex((size) => {
    used += size;
    return used > tokens;
  });
  return turns.slice(0, Math.max(1, fitting));
}

/** Folds the oldest turns into the summary until the rest fit. Each summary is written from the one before. */
export async function keepInsideWindow(room: Room): Promise<void> {
  const budget = historyTokens(room);
  const sizeOf = (turn: Turn) => tokensIn(linesOf(room, [turn], budget).map(labelled).join("")) + MESSAGE_TOKENS;
  for (;;) {
    const turns = room.turns.slice(room.memory.covered);
    const sizes = turns.map(sizeOf);
    if (sizes.reduce((sum, size) => sum + size, 0) <= budget) return;

    const leaving = oldest(turns, sizes, budget / 2);
    const covered = room.memory.covered + leaving.length;
    const messages = moderatorMessages(room, room.say("remember", { words: SUMMARY_WORDS }), leaving);
    const outcome = await askUsable(
      room.runner,
      {
        key: [...room.key, "memory", covered],
        model: room.spec.moderator.model,
        request: { kind: "chat", messages, max_tokens: SUMMARY_TOKENS },
        hint: { reply: () => demoSummary(room.turns.slice(0, covered)) },
      },
      (text, reply) => parseSpeech(text, reply),
    );
    const notes = outcome.status === "valid" ? outcome.value : null;
    if (notes === null) room.warnings.add("Some early turns left the context window without a usable summary.");
    room.memory = { covered, summary: notes ? firstTokens(asHeard(room, notes), SUMMARY_TOKENS) : room.memory.summary };
  }
}
