import { counted, groupBy, range } from "@sondage/core";
import { conditionOf } from "../material.ts";
import { percent } from "../numbers.ts";
import { type Flag, notChecked, type TextCheck } from "./check.ts";
import { featureSets, type NearDuplicate, nearDuplicates } from "./near-duplicates.ts";
import { termsOf } from "./overlap.ts";

/**
 * Versions of one condition that are nearly the same count twice as evidence, and one text in two conditions is no
 * manipulation. Nearly the same text in two conditions may be a deliberate minimal pair, and gets only a note.
 */
export const duplicatesCheck: TextCheck = {
  name: "duplicates",
  run({ set, texts, settings }) {
    if (texts.length < 2) return notChecked("There is only one text.");
    const conditions = texts.map((text) => conditionOf(text.levels, set.factors));
    const sets = featureSets(texts.map(termsOf));
    const copies = [...groupBy(range(texts.length), (i) => termsOf(texts[i]!).join(" ") || texts[i]!.text).values()];
    const exact = copies.flatMap(([earlier, ...rest]) =>
      rest.map((index) => ({ index, earlier: earlier!, similarity: 1 })),
    );

    const among = (indices: number[], comparable?: (a: number, b: number) => boolean): NearDuplicate[] =>
      nearDuplicates(
        indices.map((i) => sets[i]!),
        settings.max_similarity,
        comparable && ((a, b) => comparable(indices[a]!, indices[b]!)),
      ).map((pair) => ({ ...pair, index: indices[pair.index]!, earlier: indices[pair.earlier]! }));
    const originals = copies.map(([first]) => first!);
    const within = [...groupBy(originals, (i) => conditions[i]).values()].flatMap((indices) => among(indices));
    const across = among(originals, (a, b) => conditions[a] !== conditions[b]);

    const repeats = [...exact, ...within].sort((a, b) => a.index - b.index);
    const row = ({ index, earlier, similarity }: NearDuplicate) => ({
      material_id: texts[index]!.material_id,
      similar_to: texts[earlier]!.material_id,
      similarity,
    });
    const flags = repeats.map(row).map(
      ({ material_id, similar_to, similarity }): Flag => ({
        material_id,
        reason:
          similarity === 1 ? `It repeats ${similar_to}.` : `It is ${percent(similarity)} the same as ${similar_to}.`,
        advice: "Open in a less usual way, and choose details that another writer would not.",
      }),
    );
    const [example] = across.map(row);
    return {
      status: flags.length > 0 ? "fail" : "pass",
      summary: `${flags.length} of ${counted(texts.length, "text")} ${flags.length === 1 ? "repeats" : "repeat"} another, or nearly (limit ${percent(settings.max_similarity)} alike).`,
      notes: example && [
        `${counted(across.length, "text")} nearly ${across.length === 1 ? "matches" : "match"} one of another condition, as ${example.material_id} does ` +
          `${example.similar_to}. That is as it should be if they are minimal pairs.`,
      ],
      flags,
      tables: { duplicates: repeats.map(row), across_conditions: across.map(row) },
    };
  },
};
