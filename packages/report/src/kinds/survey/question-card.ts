import type { Block, Card } from "../../document.ts";

const LONGEST_TITLE = 240;

/** A long question, such as one after a consent text, is titled by its end, where the asking is. */
export function questionCard(text: string, note: string, blocks: Block[]): Card {
  if (text.length <= LONGEST_TITLE) return { type: "card", title: text, note, blocks };
  const title = `…${text.slice(-LONGEST_TITLE).replace(/^\S*\s+/, "")}`;
  const whole: Block = { type: "details", title: "The whole question", blocks: [{ type: "text", text }] };
  return { type: "card", title, note, blocks: [...blocks, whole] };
}
