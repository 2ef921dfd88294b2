import { basename } from "node:path";
import { type Analysis, isMarked, type Table } from "@sondage/core";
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
