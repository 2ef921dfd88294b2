import {
  type Analysis,
  asTable,
  type Data,
  type Estimate,
  fold,
  InputError,
  placeOf,
  range,
  type Table,
  textColumn,
} from "@sondage/core";
import { cohenKappa, krippendorffAlpha, type Rating, sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import { type Codebook, codesIn } from "./codebook.ts";
import type { Codings } from "./shares.ts";

/** Krippendorff's floor for drawing even tentative conclusions. */
const LEAST_ALPHA = 0.667;
const FEW_TEXTS = 30;
const TICKED = /^(?:1(?:\.0+)?|x|y|yes|true)$/;
const UNTICKED = /^(?:0(?:\.0+)?|n|no|false)$/;
const MISSING = /^(?:|na|n\/a)$/;

function listedCodes(table: Table, book: Codebook, name: string): Codings {
  const column = textColumn(table, name);
  const lists = column.levels.map((cell) => codesIn(cell, book) ?? (MISSING.test(fold(cell)) ? null : undefined));
  return Array.from(column.codes, (level, row) => {
    const codes = level < 0 ? null : lists[level];
    if (codes && codes.length > 1 && !book.multiple) {
      throw new InputError(
        `${placeOf(table, row)}: column "${column.name}" has several codes, but the codebook allows one.`,
      );
    }
    if (codes !== undefined) return codes;
    throw new InputError(
      `${placeOf(table, row)}: "${column.levels[level]}" in column "${column.name}" is not in the codebook. ` +
        `List codes with semicolons, or write none. The codes are: ${book.codes.map((code) => code.name).join("; ")}.`,
    );
  });
}

function tickedCodes(table: Table, book: Codebook): Codings {
  const columns = book.codes.map(({ name }) => textColumn(table, name));
  return range(table.length).map((row) => {
    const cells = columns.map((column) => fold(column.levels[column.codes[row]!] ?? ""));
    const odd = cells.findIndex((cell) => ![TICKED, UNTICKED, MISSING].some((pattern) => pattern.test(cell)));
    if (odd >= 0) {
      throw new InputError(
        `${placeOf(table, row)}: column "${columns[odd]!.name}" holds "${cells[odd]}". Write 1 or 0.`,
      );
    }
    if (cells.every((cell) => MISSING.test(cell))) return null;
    return book.codes.filter((_, index) => TICKED.test(cells[index]!)).map(({ name }) => name);
  });
}

/**
 * People's codes, from one column of lists such as `price; trust` or `none`, or else from a 1-or-0 column named after
 * each code. A row left empty is one that they did not code.
 */
export function humanCodings(data: Data, book: Codebook, column?: string): Codings {
  return column === undefined ? tickedCodes(asTable(data), book) : listedCodes(asTable(data), book, column);
}

const labels = (quantity: string, level: string | null) => ({ quantity, term: "code", level, group: null });

function chanceCorrected(pairs: Rating[][], code: string | null): Estimate[] {
  const { observed_agreement: _, chance_agreement: __, ...kappa } = cohenKappa(pairs);
  return [
    { ...labels("kappa", code), ...kappa, method: "cohen" },
    { ...labels("alpha", code), ...krippendorffAlpha(pairs, "nominal"), method: "krippendorff, nominal" },
  ];
}

export interface CodeAgreement extends Analysis {
  /** The codes whose alpha is too low to count on. */
  unreliable: string[];
}

/** How well a model's codes match people's, on the texts that both coded. The people's are taken as right. */
export function codeAgreement(model: Codings, human: Codings, book: Codebook): CodeAgreement {
  const both = model.flatMap((codes, row) => (codes && human[row] ? [[codes, human[row]]] : []));
  if (both.length === 0)
    return { estimates: [], unreliable: [], warnings: ["No text was coded by both the model and people."] };
  const design = sampleDesign(both.length);

  const estimates = book.codes.flatMap(({ name }) => {
    const pairs = both.map((pair) => pair.map((codes) => Number(codes.includes(name))));
    const confirmed = (given: number) => {
      const values = pairs.map((pair) => (pair[given] ? pair[1 - given]! : Number.NaN));
      return shareEstimate(weightedMean(design, values));
    };
    return [
      { ...labels("precision", name), ...confirmed(0) },
      { ...labels("recall", name), ...confirmed(1) },
      ...chanceCorrected(pairs, name),
    ];
  });
  const unreliable = estimates
    .filter((row) => row.quantity === "alpha" && (row.estimate ?? 1) < LEAST_ALPHA)
    .map((row) => row.level!);
  if (!book.multiple) {
    const choices = both.map((pair) => pair.map((codes) => codes[0] ?? ""));
    estimates.push(...chanceCorrected(choices, null));
  }

  const warnings: string[] = [];
  if (unreliable.length > 0) {
    const names = unreliable.join("; ");
    warnings.push(
      `Alpha is below ${LEAST_ALPHA} for: ${names}. Sharpen those definitions before you use their counts.`,
    );
  }
  if (both.length < FEW_TEXTS) warnings.push(`Agreement rests on only ${both.length} texts that people coded.`);
  return { estimates, unreliable, warnings };
}
