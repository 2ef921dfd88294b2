import { asTable, type Data, findColumn, fold, InputError, listed, nearest, suggest, type Table } from "@sondage/core";
import { sum } from "simple-statistics";
import { planOf } from "../../plan/plan.ts";
import type { Instrument } from "../../spec/instrument.ts";
import { closedItems } from "../closed-items.ts";
import { grouped } from "../grouped.ts";
import { holdsTotals } from "../human-answers.ts";
import { type BenchmarkLine, readLines, type Subgroup } from "./benchmark-lines.ts";
import { type RespondentOptions, tallyRespondents } from "./respondents.ts";

/** People's answers to one item, overall or in one group. */
export interface HumanShares {
  item_id: string;
  /** `null` for everyone. */
  by: Subgroup | null;
  /** As given, in the item's declared order; an option that was left out has 0. */
  shares: number[];
  n: number | null;
  effective_n: number | null;
}

/** A checked benchmark. It is plain data. */
export interface HumanBenchmark {
  name: string;
  entries: HumanShares[];
  warnings: string[];
}

/** A table of `item_id, response, share` or of people's own answers; or several, such as the totals and the subgroups. */
export type BenchmarkData = Data | readonly Table[];

function tablesOf(data: BenchmarkData): Table[] {
  const several = Array.isArray(data) && data.length > 0 && data.every((part) => Array.isArray(part.columns));
  const tables = several ? (data as Table[]) : [asTable(data as Data)];
  return tables.map((table) => ({ ...table, source: table.source ?? "The benchmark" }));
}

export interface BenchmarkReading extends RespondentOptions {
  /** What the verdict calls it. */
  name?: string;
}

/** Totals with a column missing are still totals, and are refused as such. */
const isOfPeople = (table: Table): boolean => !holdsTotals(table) && !findColumn(table, "item_id");

/** Reads human shares against the closed items that they describe, and refuses any that cannot be right. */
export function readBenchmark(
  data: BenchmarkData,
  instrument: Instrument,
  options: BenchmarkReading = {},
): HumanBenchmark {
  const { name = "the benchmark", weights, by = [] } = options;
  const plan = planOf(instrument);
  const items = closedItems(plan);
  const tables = tablesOf(data);
  const source = tables.map((table) => table.source).join(" and ");
  if (items.length === 0) {
    throw new InputError(`${source} cannot be used: a benchmark needs an item with one answer from a fixed list.`);
  }
  if ((weights !== undefined || by.length > 0) && !tables.some(isOfPeople)) {
    throw new InputError(
      `${source} holds totals. Remove "weights" and "by", which are for a file with a row for each person.`,
    );
  }
  const read = tables.map((table) =>
    isOfPeople(table) ? { lines: tallyRespondents(table, plan, options), unknown: [] } : readLines(table, items),
  );
  const lines = read.flatMap((each) => each.lines);
  const unknown = [...new Set(read.flatMap((each) => each.unknown))];
  const covered = new Set(lines.map((line) => line.item.id));
  const uncovered = items.map((item) => item.id).filter((id) => !covered.has(id));
  if (lines.length === 0) {
    const remedy =
      unknown[0] === undefined ? "It has no rows." : `Its first is "${unknown[0]}". ${suggest(unknown[0], uncovered)}`;
    throw new InputError(`${source} has none of the instrument's single-answer items. ${remedy}`);
  }

  const entries = grouped(lines, ({ item, by }) => [item.id, by && [fold(by.variable), fold(by.group)]]).map(sharesOf);
  if (unknown.length === 0) return { name, entries, warnings: [] };
  const names = unknown.map((id) => {
    const guess = nearest(id, uncovered);
    return guess === undefined ? id : `${id} (did you mean ${guess}?)`;
  });
  const warning = `The benchmark has rows for ${listed(names)}, which the instrument does not ask as a single-answer item.`;
  return { name, entries, warnings: [`${warning} They were left out.`] };
}

function sharesOf(lines: BenchmarkLine[]): HumanShares {
  const { item, by, place } = lines[0]!;
  const what = `item "${item.id}"${by ? ` for ${by.variable} = ${by.group}` : ""}`;
  const byOption = new Map<number, BenchmarkLine>();
  for (const line of lines) {
    const earlier = byOption.get(line.option);
    if (earlier) {
      throw new InputError(
        `${line.place}: "${item.options[line.option]}" of ${what} already has a share (${earlier.place}). ` +
          "Keep one row, or tell subgroups apart with group_variable and group columns.",
      );
    }
    byOption.set(line.option, line);
  }

  const total = sum(lines.map((line) => line.share));
  const scale = total > 50 ? 100 : 1;
  if (Math.abs(total / scale - 1) > 0.01 + 1e-9) {
    throw new InputError(
      `${place}: the shares of ${what} sum to ${Number(total.toFixed(3))}. They must sum to 1, or to 100 as ` +
        "percentages, within 1%. Add any missing option, or rescale after leaving out refusals.",
    );
  }
  const n = baseOf(lines, "n", what);
  const shares = item.options.map((_, option) => (byOption.get(option)?.share ?? 0) / scale);
  return { item_id: item.id, by, shares, n, effective_n: baseOf(lines, "effective_n", what) ?? n };
}

/** The size of the item's base, which may be written on all of its rows or on one. */
function baseOf(lines: BenchmarkLine[], name: "n" | "effective_n", what: string): number | null {
  const [first, ...rest] = lines.filter((line) => line[name] !== null);
  if (!first) return null;
  const odd = first[name]! < 1 ? first : rest.find((line) => line[name] !== first[name]);
  if (!odd) return first[name];
  throw new InputError(
    `${odd.place}: ${name} is ${odd[name]}, but it must be the number of people who answered ${what}, ` +
      "and so the same on each of its rows, not the count for one option.",
  );
}
