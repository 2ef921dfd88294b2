import { z } from "zod";
import { type ItemSpec, itemTypeNamed } from "../../items/registry.ts";
import type { Instrument } from "../../spec/instrument.ts";
import type { AnyItem } from "../../spec/item.ts";
import { type PretestPrompts, pretestPrompts } from "./prompts.ts";

export const probeNames = ["paraphrase", "missing_option", "cannot_answer"] as const;

export type Probe = (typeof probeNames)[number];

/** A study file's `pretest:` key. */
export const pretestSchema = z.strictObject({
  probes: z
    .array(z.enum(probeNames))
    .default([...probeNames])
    .describe("What to ask after each item. All by default."),
  n: z.int().min(1).max(100).default(10).describe("How many personas are probed, in an interview of their own."),
  control: z.boolean().default(true).describe("Adds an arm with a meaningless edit to each split ballot."),
});

export type PretestSpec = z.output<typeof pretestSchema>;

export const CONTROL_ARM = "meaningless edit";

function mapItems(instrument: Instrument, change: (item: AnyItem) => AnyItem): Instrument {
  function visit<T extends Pick<Instrument, "items" | "blocks" | "rounds">>(part: T): T {
    return {
      ...part,
      ...(part.items && { items: part.items.map((item) => change(item as AnyItem) as ItemSpec) }),
      ...(part.blocks && { blocks: part.blocks.map(visit) }),
      ...(part.rounds && { rounds: part.rounds.map(visit) }),
    };
  }
  return visit(instrument);
}

/** A slip that people read past: two inner letters of the longest word change places, or else a space is doubled. */
function meaninglessEdit(text: string): string {
  const words = [...text.matchAll(/\{[^{}]*\}|[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{5,}/gu)];
  for (const { 0: word, index } of words.sort((a, b) => b[0].length - a[0].length)) {
    const at = [...word].findIndex((letter, i) => i >= 2 && i < word.length - 2 && letter !== word[i + 1]);
    if (word.startsWith("{") || at < 0) continue;
    return text.slice(0, index + at) + word[at + 1] + word[at] + text.slice(index + at + 2);
  }
  return text.replace(/^(\{[^{}]*\}|.)(\S*)/u, "$1$2 ");
}

/**
 * Gives each split ballot a further arm: its first wording with a slip in it. Models react to edits that people ignore
 * (Tjuatja and others 2024), so a wording effect means little unless it exceeds this one.
 */
export function withControlArms(instrument: Instrument): Instrument {
  return mapItems(instrument, (item) => {
    // Wordings that follow a declared experiment share its arms with other items.
    if (!item.wordings || item.experiment) return item;
    return {
      ...item,
      wordings: { ...item.wordings, [CONTROL_ARM]: meaninglessEdit(Object.values(item.wordings)[0]!) },
    };
  });
}

export const probeId = (item: string, probe: Probe): string => `${item} (${probe})`;

/** The instrument with probes after each item but a matrix or a pricing series, for a few personas. Its answers enter no estimate. */
export function withProbes(
  instrument: Instrument,
  probes: readonly Probe[],
  prompts: Partial<PretestPrompts> = {},
): Instrument {
  const wording = { ...pretestPrompts, ...prompts };
  return mapItems({ ...instrument, elicit: undefined }, (item) => {
    if ("parts" in itemTypeNamed(item.type)) return item;
    const hasOptions = ["likert", "choice", "multi", "ranking"].includes(item.type);
    const asked = [...new Set(probes)].filter((probe) => probe !== "missing_option" || hasOptions);
    const added = asked.map((probe) => ({ id: probeId(item.id, probe), text: wording[probe] }));
    // A follow-up needs one answer to follow.
    return {
      ...item,
      ...(item.elicit && { elicit: "answer" as const }),
      follow_ups: [...(item.follow_ups ?? []), ...added],
    };
  });
}
