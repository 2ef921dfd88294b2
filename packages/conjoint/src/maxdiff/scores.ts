import { type Analysis, asTable, type Data, type Estimate, InputError, placeOf, range } from "@sondage/core";
import type { Interval } from "@sondage/stats";
import { type Category, category, outcomeColumn } from "../data/columns.ts";
import type { SampleOptions } from "../data/options.ts";
import { keepWhere, readSample, type Sample, tally } from "../data/sample.ts";
import { MAX_LEVELS } from "../design/schema.ts";
import { deltaIntervals, softmaxIntervals } from "../estimate/delta.ts";
import { levelMeans } from "../estimate/marginal-means.ts";
import { readGroups, withinGroups } from "../estimate/subgroups.ts";

const UNPICKED = "Rows that were not picked need a 0.";

/** How to read a long table, which has one row for each item shown. The strings name columns. */
export interface MaxDiffOptions extends SampleOptions {
  item: string;
  /** 1 for the item picked as best in its set, and 0 for the others. */
  best: string;
  worst: string;
  /** Columns whose groups also get their own scores. */
  by?: string | readonly string[];
}

/**
 * For each item, from first to last: its score, (best − worst) / shown; its utility, the log-odds of (1 + score) / 2
 * (Lipovetsky and Conklin, 2014); and its share, the softmax of the utilities.
 */
export function maxDiffScores(data: Data, options: MaxDiffOptions): Analysis {
  const table = asTable(data);
  const worst = outcomeColumn(table, options.worst);
  const outcome = outcomeColumn(table, options.best).map((best, row) => {
    if (Number.isNaN(best + worst[row]!) || ["0,0", "1,0", "0,1"].includes(`${best},${worst[row]}`))
      return best - worst[row]!;
    throw new InputError(
      `${placeOf(table, row)}: "${options.best}" and "${options.worst}" must each be 1 or 0, and not both 1.`,
    );
  });
  const items = category(table, options.item, outcome);
  if (items.size < 2 || items.size > MAX_LEVELS) {
    throw new InputError(
      `Column "${options.item}" has ${items.size} items with an answer. Scores need from 2 to ${MAX_LEVELS}.${items.size < 2 ? ` ${UNPICKED}` : ""}`,
    );
  }
  const sample = readSample(
    table,
    keepWhere(outcome, (row) => items.codes[row]! >= 0),
    options,
  );
  const lost = table.length - tally(sample).rows[0]!;
  const parts = [
    {
      estimates: [],
      warnings:
        lost > 0
          ? [
              `Left out ${lost} of ${table.length} rows, which lack an item, an answer or a positive weight. ${UNPICKED}`,
            ]
          : [],
    },
    scoresOf(sample, items),
    ...[options.by ?? []].flat().flatMap((by) => {
      const { groups, grouped, warnings } = readGroups(sample, by);
      return [{ estimates: [], warnings }, withinGroups(grouped, groups, (part) => scoresOf(part, items))];
    }),
  ];
  return { estimates: parts.flatMap((part) => part.estimates), warnings: parts.flatMap((part) => part.warnings) };
}

function scoresOf(sample: Sample, items: Category): Analysis {
  const { estimates: scores, fit } = levelMeans("maxdiff_score", sample, items);
  const { rows } = tally(sample, items);
  const ranked = range(items.size)
    .filter((item) => rows[item]! > 0)
    .sort((a, b) => scores[b]!.estimate! - scores[a]!.estimate!);
  const isExtreme = (item: number) => Math.abs(scores[item]!.estimate!) > 1 - 1e-12;
  // An item that always or never wins has infinite log-odds, so it is pulled in by half a pick.
  const chances = ranked.map((item) => {
    const chance = (1 + scores[item]!.estimate!) / 2;
    return isExtreme(item) ? (2 * rows[item]! * chance + 0.5) / (2 * rows[item]! + 1) : chance;
  });
  const utilities = chances.map((chance) => Math.log(chance / (1 - chance)));
  const gradients = ranked.map((level, rank) => [
    { term: 0, level, weight: 0.5 / (chances[rank]! * (1 - chances[rank]!)) },
  ]);
  const extremes = ranked.filter(isExtreme).map((item) => `"${items.levels[item]}"`);
  const labelled = (quantity: string, intervals: Interval[], known: (item: number) => boolean): Estimate[] =>
    ranked.map((item, rank) => ({
      ...scores[item]!,
      ...intervals[rank]!,
      ...(!known(item) && { std_error: null, ci_low: null, ci_high: null }),
      quantity,
    }));
  return {
    estimates: [
      ...labelled(
        "maxdiff_score",
        ranked.map((item) => scores[item]!),
        (item) => !isExtreme(item),
      ),
      ...labelled("maxdiff_utility", deltaIntervals(fit, utilities, gradients), (item) => !isExtreme(item)),
      ...labelled("maxdiff_share", softmaxIntervals(fit, utilities, gradients), () => extremes.length === 0),
    ],
    warnings:
      extremes.length > 0
        ? [
            `${extremes.join(", ")} came first every time, or last every time. Such a utility has no finite estimate, so it and the shares are rough and have no intervals.`,
          ]
        : [],
  };
}
