import { fold, InputError, nearest, range, textSchema } from "@sondage/core";
import { z } from "zod";
import type { Say } from "./prompts.ts";

const MAX_ENTRIES = 100;
const MAIN_PHASES = ["opening", "icebreaker", "engagement", "exploration", "closing"];
const WITHOUT_REPLIES = ["opening", "closing", "summarizing", "transition", "participation"];
const GO_ROUNDS = ["icebreaker", "ending_question"];
const PHASES = [...new Set([...MAIN_PHASES, ...WITHOUT_REPLIES, ...GO_ROUNDS, "probing", "discussion"])];

const entrySchema = z.strictObject({
  phase: textSchema.default("discussion").describe(`Any name. These have built-in wording: ${PHASES.join(", ")}.`),
  text: textSchema.optional().describe("What the moderator says."),
  replies: z
    .union([z.int().min(0).max(50), z.literal("all")])
    .optional()
    .describe("The most replies, or all for a go-round in which everyone answers."),
});

const phaseSchema = z.union([z.int().min(0).max(MAX_ENTRIES), textSchema, z.array(textSchema)]);

export const guideSchema = z.union([z.array(z.union([textSchema, entrySchema])), z.record(z.string(), phaseSchema)]);

export type GuideSpec = z.output<typeof guideSchema>;

/** One thing that the moderator says, and how many replies follow. */
export interface GuideEntry {
  phase: string;
  /** `null`: the moderator's model sums up what was said. */
  text: string | null;
  replies: number | "all";
}

type Given = z.output<typeof entrySchema>;

const phaseName = (name: string): string => fold(name).replace(/[ -]/g, "_").replace("summarising", "summarizing");

function fromPhases(phases: Exclude<GuideSpec, unknown[]>): Given[] {
  let previous = -1;
  return Object.entries(phases).flatMap(([name, content]) => {
    const phase = phaseName(name);
    const place = MAIN_PHASES.indexOf(phase);
    if (place <= previous) {
      const fault = place < 0 ? "is not a phase" : "is repeated or out of order";
      throw new InputError(`"${name}" ${fault}. The phases run: ${MAIN_PHASES.join(", ")}.`, { path: ["guide", name] });
    }
    previous = place;
    if (typeof content !== "number") return [content].flat().map((text): Given => ({ phase, text }));
    // However long a counted closing is, the farewell comes last.
    return range(content).map((index) => ({
      phase: phase === "closing" && index < content - 1 ? "summarizing" : phase,
    }));
  });
}

function fromList(list: (string | Given)[]): Given[] {
  const given = list.map((entry): Given => (typeof entry === "string" ? { phase: "discussion", text: entry } : entry));
  const lacks = (phase: string) => (given.some((entry) => phaseName(entry.phase) === phase) ? [] : [{ phase }]);
  return given.length === 0 ? [] : [...lacks("opening"), ...given, ...lacks("closing")];
}

/** A phase's built-in lines are used in order, and after them the general ones. */
function builtIn(phase: string, used: Map<string, number>, say: Say, topic: string): string | null {
  if (phase === "summarizing") return null;
  const lines = say(`guide_${PHASES.includes(phase) ? phase : "discussion"}` as "guide_discussion", { topic }).split(
    "\n",
  );
  const index = used.get(phase) ?? 0;
  used.set(phase, index + 1);
  if (index < lines.length || phase === "discussion" || WITHOUT_REPLIES.includes(phase))
    return lines[index % lines.length]!;
  return builtIn("discussion", used, say, topic);
}

/** The guide as it will be run. A list gains an opening and a closing where it has none. */
export function resolveGuide(guide: GuideSpec, study: { topic: string; replies: number }, say: Say): GuideEntry[] {
  const used = new Map<string, number>();
  const entries = (Array.isArray(guide) ? fromList(guide) : fromPhases(guide)).map((given): GuideEntry => {
    const known = phaseName(given.phase);
    const phase = PHASES.includes(known) ? known : given.phase;
    const usual = WITHOUT_REPLIES.includes(phase) ? 0 : GO_ROUNDS.includes(phase) ? "all" : study.replies;
    return { phase, text: given.text ?? builtIn(phase, used, say, study.topic), replies: given.replies ?? usual };
  });
  if (!entries.some((entry) => entry.replies !== 0)) {
    throw new InputError("The guide asks no question. Add one, or leave the guide out to have it drafted.", {
      path: ["guide"],
    });
  }
  if (entries.length > MAX_ENTRIES) {
    throw new InputError(`The guide has ${entries.length} entries. Keep it to ${MAX_ENTRIES}.`, { path: ["guide"] });
  }
  return entries;
}

/** Notes on phases of the user's own that look like misspelt built-in ones. */
export function guideWarnings(guide: readonly GuideEntry[]): string[] {
  return [...new Set(guide.map((entry) => entry.phase))].flatMap((phase) => {
    const meant = PHASES.includes(phase) ? undefined : nearest(phase, PHASES);
    return meant ? [`The phase "${phase}" was run as ordinary discussion. Did you mean "${meant}"?`] : [];
  });
}
