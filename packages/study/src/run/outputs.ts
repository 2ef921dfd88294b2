import { join } from "node:path";
import { type MethodsItem, methodsItems, methodsSection, type Report, runReport, toHtml } from "@sondage/report";
import { replaceFile, writeTable } from "@sondage/tables";
import { writeChats } from "../saved/chat-log.ts";
import { methodsFacts, sampleCall } from "./provenance.ts";
import type { SavedRun } from "./saved.ts";
import { marksOf, type Summary, summarise, troubleWith } from "./summary.ts";

export interface Outputs {
  summary: Summary;
  report: Report;
}

export const reportPath = (folder: string): string => join(folder, "report.html");

/** Analyses a run's stored rows. */
export function analyseRun(run: SavedRun): Outputs {
  const { kind, study, stored, pins, ending } = run;
  const results = kind.analyse(study.plan, stored);
  const summary = summarise(run, results);
  const times = ending.used.flatMap(({ first, last }) => [first, last]).sort();
  const report = runReport(kind.report(study.plan, results, stored), {
    ...summary,
    label: kind.label,
    trouble: troubleWith(summary),
    settings: study.spec.settings ?? {},
    started_at: times[0] ?? pins.started_at,
    ended_at: times.at(-1) ?? ending.ended_at,
    sample: sampleCall(run),
  });
  report.sections.push(methodsSection(methodsFacts(run, summary)));
  return { summary, report };
}

/** The methods statement alone, as items and as a document. */
export function methodsOf(
  run: SavedRun,
  { summary, report } = analyseRun(run),
): { items: MethodsItem[]; report: Report } {
  const facts = methodsFacts(run, summary);
  const { title, source } = report;
  const statement = { title, source, kind: "Methods statement", warnings: [], sections: [methodsSection(facts)] };
  return { items: methodsItems(facts), report: statement };
}

/** One of a run's tables, with the columns that say in every file what its rows are. */
function markedTable(run: SavedRun, table: string): { columns: string[]; rows: Iterable<object> } {
  const marks = marksOf(run);
  function* rows(): Generator<object> {
    for (const row of run.stored.rows<object>(table)) yield Object.assign(row, marks);
  }
  return { columns: [...run.kind.tables(run.study.plan)[table]!, ...Object.keys(marks)], rows: rows() };
}

/** Replaces the files that derive from the journal. The tables come first, since they need no analysis. */
export async function writeOutputs(run: SavedRun): Promise<Outputs> {
  for (const table of Object.keys(run.kind.tables(run.study.plan))) {
    const { columns, rows } = markedTable(run, table);
    await writeTable(join(run.folder, `${table}.csv`), rows, { columns });
  }
  await writeChats(run);
  const outputs = analyseRun(run);
  await replaceFile(join(run.folder, "summary.json"), `${JSON.stringify(outputs.summary, null, 2)}\n`);
  await replaceFile(reportPath(run.folder), toHtml(outputs.report));
  return outputs;
}
