import { findColumn, fold, groupBy, InputError, listed, range, type Table, weightColumn } from "@sondage/core";
import { effectiveSize } from "@sondage/stats";
import { sum } from "simple-statistics";
import type { Plan } from "../../plan/types.ts";
import { closedItems } from "../closed-items.ts";
import { answersIn, categories } from "../human-answers.ts";
import type { BenchmarkLine, Subgroup } from "./benchmark-lines.ts";

/** How to read a benchmark that has a row for each person. */
export interface RespondentOptions {
  /** The column of the people's weights. */
  weights?: string;
  /** Columns that hold persona attributes, within whose levels to compare as well. */
  by?: readonly string[];
}

function groupsIn(table: Table, name: string, rows: number[]): { by: Subgroup; rows: number[] }[] {
  const { codes, levels } = categories(table, name);
  const keys = levels.map(fold);
  return [...groupBy(rows, (row) => keys[codes[row]!])].flatMap(([key, own]) =>
    key ? { by: { variable: name, group: levels[codes[own[0]!]!]! }, rows: own } : [],
  );
}

/** The lines that a file of totals would have, from a row for each person and a column named after each item. */
export function tallyRespondents(table: Table, plan: Plan, options: RespondentOptions): BenchmarkLine[] {
  const closed = closedItems(plan);
  const present = closed.filter(({ id }) => findColumn(table, id));
  const weights = options.weights === undefined ? undefined : weightColumn(table, options.weights).values;
  const weightOf = (row: number): number => weights?.[row] ?? 1;
  const everyone = range(table.length).filter((row) => weightOf(row) > 0);
  const groups = [
    { by: null, rows: everyone },
    ...(options.by ?? []).flatMap((name) => groupsIn(table, name, everyone)),
  ];

  const lines = present.flatMap((item) => {
    const answers = answersIn(table, plan.questions.find(({ id }) => id === item.id)!);
    return groups.flatMap(({ by, rows }) => {
      const answered = rows.filter((row) => answers[row] !== null);
      const base = answered.map(weightOf);
      const [total, n, effective_n] = [sum(base), base.length, Math.max(1, effectiveSize(base))];
      return [...groupBy(answered, (row) => answers[row]!)].map(([option, own]): BenchmarkLine => {
        return { place: table.source!, item, option, by, share: sum(own.map(weightOf)) / total, n, effective_n };
      });
    });
  });
  if (lines.length > 0) return lines;
  throw new InputError(
    `${table.source} has no answers to a single-answer item. Give totals in the columns item_id, response and share, ` +
      `or a row for each person and a column named after each item: ${listed(closed.map(({ id }) => id))}.`,
  );
}
