import { type Estimate, getColumn } from "@sondage/core";
import { type Contrast, conditionalLogit, type Logit, type Term } from "@sondage/stats";
import type { Attribute } from "../data/attributes.ts";
import type { Choices } from "../data/choices.ts";
import { category } from "../data/columns.ts";
import { type Prices, parsePrices } from "../data/prices.ts";
import { tasksByRespondent } from "../data/tasks.ts";

/** A fitted logit. Its terms are the attributes, then the price and "none" where there are any. */
export interface ChoiceModel {
  fit: Logit;
  /** Those with a part-worth for each level: all but the price. */
  attributes: Attribute[];
  price?: Prices & { name: string; slope: Contrast; low: number; high: number };
  /** The utility of choosing none, against the reference profile at no price. */
  none?: Contrast;
  warnings: string[];
}

export function fitChoiceModel(choices: Choices, priceColumn: string | undefined): ChoiceModel {
  const { table, none, weights, repeatOf } = choices;
  const isPrice = ({ name }: Attribute) =>
    priceColumn !== undefined && getColumn(table, name) === getColumn(table, priceColumn);
  const attributes = choices.attributes.filter((attribute) => !isPrice(attribute));
  const prices =
    priceColumn === undefined
      ? undefined
      : (choices.attributes.find(isPrice) ?? category(table, priceColumn, choices.outcome));

  const used: number[] = [];
  const sets: number[] = [];
  const chosenRows: number[] = [];
  let dropped = 0;
  for (const tasks of tasksByRespondent(choices)) {
    for (const { rows, chosen } of tasks.values()) {
      if (repeatOf && repeatOf.codes[rows[0]!]! >= 0) continue;
      if (chosen === undefined || (prices && rows.some((row) => !none?.[row] && prices.codes[row]! < 0))) dropped++;
      else {
        for (const row of rows) {
          used.push(row);
          sets.push(chosenRows.length);
        }
        chosenRows.push(chosen);
      }
    }
  }

  const rows = Int32Array.from(used);
  const numbers = (value: (row: number, index: number) => number) => new Float64Array(rows).map(value);
  const terms: Term[] = attributes.map(({ codes, size, reference }) => ({
    size,
    codes: rows.map((row) => (none?.[row] ? reference : codes[row]!)),
  }));
  const covariate = (value: (row: number) => number): Contrast => [
    { term: terms.push({ values: numbers(value) }) - 1, weight: 1 },
  ];
  const parsed = parsePrices(prices?.levels ?? [], table.decimal_comma);
  const { amounts } = parsed;
  const price = prices && {
    ...parsed,
    name: prices.name,
    slope: covariate((row) => (none?.[row] ? 0 : amounts[prices.codes[row]!]!)),
    low: amounts.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY),
    high: amounts.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY),
  };
  const optOut = none && covariate((row) => none[row]!);
  const fit = conditionalLogit({
    chosen: numbers((row) => choices.answers[row]!),
    sets: Int32Array.from(sets),
    terms,
    weights: weights && numbers((_, index) => weights[chosenRows[sets[index]!]!]!),
    clusters: rows.map((row) => choices.clusters[row]!),
  });
  const warnings =
    dropped > 0
      ? [
          `The logit leaves out ${dropped} of ${dropped + fit.sets} tasks, which lack a choice, a second profile or a value.`,
        ]
      : [];
  return { fit, attributes, price, none: optOut, warnings };
}

/** The labels of an estimate from the logit. */
export function logitRow(
  { fit }: ChoiceModel,
  quantity: string,
  term: string,
  level: string | null,
): Pick<Estimate, "quantity" | "term" | "level" | "group" | "n"> {
  return { quantity, term, level, group: null, n: fit.clusters };
}
