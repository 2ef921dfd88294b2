import { checkQuotations, type SourceText } from "@sondage/coding";
import { askUsable, counted, fill, groupBy, jsonIn, needAll, type Runner } from "@sondage/core";
import { z } from "zod";
import { objectSchema } from "../../items/item-type.ts";
import { reportedItems } from "../../reported.ts";
import type { Response } from "../../response.ts";
import type { Instrument } from "../../spec/instrument.ts";
import { type Probe, probeId, probeNames } from "./design.ts";
import type { Finding } from "./findings.ts";
import { type PretestPrompts, pretestPrompts } from "./prompts.ts";

/** What one probe showed for one item. */
export interface ProbeResult {
  item_id: string;
  probe: Probe;
  /** Personas whose reply could be judged, and those of them who had trouble. */
  judged: number;
  flagged: number;
  /** Passages that the reviewing model cited and that no persona wrote. */
  dropped_quotations: number;
  finding: Finding | null;
}

const MOST_QUOTED = 3;
const LONGEST_PARAPHRASE = 400;
/** One complaint in a dozen is what a model produces on any item. */
const NOTABLE = 0.2;

const WORDS: Record<Probe, { seen: string; check: string }> = {
  paraphrase: {
    seen: "restated it in a way that a model judged to be a misreading",
    check: "Ask a few people to restate it.",
  },
  missing_option: { seen: "missed an option", check: "Offer people an open box, and see what they write." },
  cannot_answer: {
    seen: "said that they could not answer it properly",
    check: "Ask a few people how they reached their answer.",
  },
};

const reviewSchema = z.object({ misread: z.array(z.string()) });

/** Reads the rows of `withProbes(instrument)`. The paraphrases of each item take one call to review. */
export function reviewProbes(
  rows: readonly Response[],
  instrument: Instrument,
  runner: Runner,
  options: { seed: number; model?: string; prompts?: Partial<PretestPrompts> },
): Promise<ProbeResult[]> {
  const valid = rows.filter((row) => row.status === "valid");
  const byItem = groupBy(valid, (row) => row.item_id);
  const tasks = reportedItems(instrument).flatMap((item) =>
    probeNames.flatMap((probe) => {
      const own = oneEach(byItem.get(probeId(item.id, probe)) ?? []);
      const texts = own.map(({ persona_id, response }) => ({ id: persona_id, text: response! }));
      return texts.length > 0 ? [{ item, probe, texts }] : [];
    }),
  );
  return needAll(runner, tasks, async ({ item, probe, texts }) => {
    if (probe !== "paraphrase") {
      const judged = texts.filter(({ text }) => /^\W*(yes|no)\b/i.test(text));
      const claims = judged
        .filter(({ text }) => /^\W*yes/i.test(text))
        .map(({ id, text }) => ({ text: opening(text), text_id: id }));
      return resultOf(item.id, probe, judged, claims);
    }
    const values = { question: item.text, paraphrases: texts.map(({ text }) => `- ${opening(text)}`).join("\n") };
    const content = fill(
      options.prompts?.review ?? pretestPrompts.review,
      (name) => values[name as keyof typeof values],
    );
    const schema = objectSchema({ misread: { type: "array", items: { type: "string" } } });
    const outcome = await askUsable<string[]>(
      runner,
      {
        key: [options.seed, "paraphrases", item.id],
        model: options.model,
        request: { kind: "chat", messages: [{ role: "user", content }], schema, max_tokens: 100 + 60 * texts.length },
        hint: { reply: () => JSON.stringify({ misread: [] }) },
      },
      (text) => {
        const review = reviewSchema.safeParse(jsonIn(text));
        return review.success
          ? { value: review.data.misread }
          : { problem: 'Reply with a JSON object whose key "misread" is a list of passages.' };
      },
    );
    if (outcome.status !== "valid") return resultOf(item.id, probe, [], []);
    return resultOf(
      item.id,
      probe,
      texts,
      outcome.value.map((text) => ({ text })),
    );
  });
}

const oneEach = <T extends { persona_id: string }>(all: T[]): T[] =>
  [...groupBy(all, (each) => each.persona_id).values()].map(([first]) => first!);

/** A long reply's first words, cut at a space. */
function opening(text: string): string {
  const space = text.lastIndexOf(" ", LONGEST_PARAPHRASE);
  return text.length <= LONGEST_PARAPHRASE ? text : text.slice(0, space > 0 ? space : LONGEST_PARAPHRASE);
}

function resultOf(
  item_id: string,
  probe: Probe,
  judged: SourceText[],
  claims: { text: string; text_id?: string }[],
): ProbeResult {
  const { quotations, dropped } = checkQuotations(claims, judged);
  const each = oneEach(quotations);
  const { seen, check } = WORDS[probe];
  const text = `${each.length} of ${counted(judged.length, "persona")} ${seen}.`;
  const notable = each.length > 0 && each.length >= NOTABLE * judged.length;
  const finding = notable ? { item_id, kind: probe, text, check, quotations: each.slice(0, MOST_QUOTED) } : null;
  return { item_id, probe, judged: judged.length, flagged: each.length, dropped_quotations: dropped.length, finding };
}
