import { join } from "node:path";
import { DEMO } from "@sondage/core";
import type { Journal } from "@sondage/llm";
import { writeTable } from "@sondage/tables";
import type { SavedRun } from "../run/saved.ts";

const DOCUMENT = "chats";

/** One question put in a chat, and its answer. */
export interface ChatTurn {
  persona_id: string;
  question: string;
  answer: string;
  status: "valid" | "invalid" | "refused";
  /** Later questions carry it. It is false once it has been undone or cleared. */
  remembered: boolean;
  provider: string;
  model: string;
  cost_usd: number | null;
  time: string;
}

export const storedChats = (journal: Journal): ChatTurn[] => journal.read(DOCUMENT) ?? [];

export const storeChats = (journal: Journal, turns: ChatTurn[]): void => journal.write(DOCUMENT, turns);

/** Writes `chats.csv`, if there has been a chat. */
export async function writeChats({ folder, journal }: SavedRun): Promise<void> {
  const rows = storedChats(journal).map((turn) => ({ ...turn, synthetic: true, simulated: turn.provider === DEMO }));
  if (rows.length > 0) await writeTable(join(folder, "chats.csv"), rows, { columns: Object.keys(rows[0]!) });
}
