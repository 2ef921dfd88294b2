import { extname } from "node:path";
import { InputError, suggest } from "@sondage/core";
import { sourceNotice, sourceOfRun } from "@sondage/report";
import { codebookRows, writeTable } from "@sondage/tables";
import type { Exported } from "../kind.ts";
import { standardVariable } from "./column-labels.ts";
import { type SavedRun, withRun } from "./saved.ts";
import { marksOf } from "./summary.ts";

export interface ExportOptions {
  /** The file to write. Its extension picks the format. */
  out: string;
  /** Default: the run's main table. */
  table?: string;
  /** One row for each respondent and a column for each question, in place of a row for each answer. */
  wide?: boolean;
}

function chosenRows({ kind, study, stored, folder }: SavedRun, { table, wide }: ExportOptions): Exported {
  const tables = kind.tables(study.plan);
  const names = Object.keys(tables);
  const name = table ?? names[0]!;
  if (!names.includes(name)) throw new InputError(`${folder} has no table "${name}". ${suggest(name, names)}`);
  const isMain = name === names[0];
  if (wide && isMain && kind.wide) return kind.wide(study.plan, stored);
  if (wide) throw new InputError(`Only a survey's responses have a wide form. Export "${name}" without --wide.`);
  const wordings = (isMain && kind.wordings?.(study.plan)) || [];
  const variables = tables[name]!.map((column) => ({
    ...standardVariable(column),
    value_labels: column === "item_id" ? wordings.map(({ id, text }) => ({ code: id, label: text })) : [],
  }));
  return { variables, rows: stored.rows<object>(name) };
}

function* marked(rows: Iterable<object>, marks: object): Generator<object> {
  for (const row of rows) yield Object.assign(row, marks);
}

/** Writes one of a saved run's tables and its codebook, and returns the paths written. A workbook holds both. */
export function exportRun(path: string, options: ExportOptions): Promise<string[]> {
  return withRun(path, async (run) => {
    const { out } = options;
    const marks = marksOf(run);
    const { rows, variables: own } = chosenRows(run, options);
    const variables = [...own, ...Object.keys(marks).map(standardVariable)];
    const scope = marks.answers_describe && `The answers describe ${marks.answers_describe}.`;
    await writeTable(out, marked(rows, marks), {
      columns: variables.map(({ name }) => name),
      labels: Object.fromEntries(variables.flatMap(({ name, label }) => (label ? [[name, label]] : []))),
      valueLabels: Object.fromEntries(variables.map(({ name, value_labels }) => [name, value_labels])),
      note: [sourceNotice[sourceOfRun(marks)], scope].filter(Boolean).join(" "),
    });
    if (extname(out).toLowerCase() === ".xlsx") return [out];
    const codebook = `${out.slice(0, -extname(out).length)}.codebook.csv`;
    await writeTable(codebook, marked(codebookRows(variables), marks));
    return [out, codebook];
  });
}
