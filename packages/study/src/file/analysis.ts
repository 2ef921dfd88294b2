import { basename } from "node:path";
import { type Analysis, findColumn, isMarked, type Table } from "@sondage/core";
import type { Report } from "@sondage/report";
import type { Marks } from "../run/summary.ts";

export interface FileOptions {
  /** No path may lead outside this folder. */
  root?: string;
}

/** The analysis of a user's own file, which needs no run. */
export interface FileAnalysis<A> {
  result: A & Marks;
  report: Report;
}

/** What a run's own tables say of themselves. */
export function tableMarks(table: Table): Marks {
  return { synthetic: isMarked(table, "synthetic"), simulated: isMarked(table, "simulated") };
}

/**
 * In a table that a run wrote, its own column of this name, if it has one. An attribute such as "weight" keeps its
 * name there, and the run's column is then `weight_`.
 */
export function runColumn(table: Table, name: string): string | undefined {
  if (!isMarked(table, "synthetic") || !findColumn(table, "source_id")) return undefined;
  return [`${name}_`, name].find((each) => findColumn(table, each));
}

/** A run's table has its weights, and the persons behind its personas, whether or not the user names them. */
export function runSample(table: Table, given: { weights?: string; cluster?: string }) {
  const { weights = runColumn(table, "weight"), cluster = runColumn(table, "source_id") } = given;
  return { weights, cluster };
}

export function reportHead(
  path: string,
  kind: string,
  { synthetic, simulated, warnings }: Analysis & Marks,
): Omit<Report, "sections"> {
  return {
    title: basename(path),
    kind,
    source: simulated ? "simulated" : synthetic ? "synthetic" : "supplied",
    warnings,
  };
}
