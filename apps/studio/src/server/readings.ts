import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { toHtml } from "@sondage/report";
import { analyseRun, type Outputs, reportPath, type SavedRun } from "@sondage/study";
import { Answers } from "./answers.ts";

/** How many analyses and tables stay in memory. */
const REMEMBERED = 4;

/**
 * The analysis that a run wrote as it ended, which spares reading every answer again. It is trusted only if it is newer
 * than the rows and gives, to the letter, the report that was written with it.
 */
function writtenAnalysis(run: SavedRun): Outputs | undefined {
  const path = join(run.folder, "summary.json");
  try {
    if (statSync(path).mtimeMs < Date.parse(run.ending.ended_at)) return undefined;
    const results = JSON.parse(readFileSync(path, "utf8"));
    const outputs = analyseRun({ ...run, kind: { ...run.kind, analyse: () => results } });
    return toHtml(outputs.report) === readFileSync(reportPath(run.folder), "utf8") ? outputs : undefined;
  } catch {
    // Those files may have been removed or edited. The journal is the record.
    return undefined;
  }
}

/** The analyses and tables that were read last. A run that ends again is read again. */
export class Readings {
  private readonly memory = new Map<string, unknown>();

  private remembered<T>(run: SavedRun, what: string, make: () => T): T {
    const key = JSON.stringify([run.folder, run.ending.ended_at, what]);
    const value = (this.memory.get(key) as T | undefined) ?? make();
    this.memory.delete(key);
    this.memory.set(key, value);
    if (this.memory.size > REMEMBERED) this.memory.delete(this.memory.keys().next().value!);
    return value;
  }

  /** `made` is the analysis that a run ended with, which spares making it again. */
  analysis(run: SavedRun, made?: Outputs): Outputs {
    return this.remembered(run, "analysis", () => made ?? writtenAnalysis(run) ?? analyseRun(run));
  }

  answers(run: SavedRun, table: string): Answers {
    return this.remembered(run, `table ${table}`, () => new Answers(run, table));
  }
}
