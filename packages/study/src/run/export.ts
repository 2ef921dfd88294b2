import { InputError, suggest } from "@sondage/core";
import { sourceNotice, sourceOfRun } from "@sondage/report";
import { writeTable } from "@sondage/tables";
import { markedTable } from "./outputs.ts";
import { withRun } from "./saved.ts";
import { marksOf } from "./summary.ts";

export interface ExportOptions {
  /** The file to write. Its extension picks the format. */
  out: string;
  /** Default: the run's main table. */
  table?: string;
}

/** Writes one of a saved run's tables to a file, and returns the paths written. */
export function exportRun(path: string, options: ExportOptions): Promise<string[]> {
  return withRun(path, async (run) => {
    const tables = Object.keys(run.kind.tables(run.study.plan));
    const table = options.table ?? tables[0]!;
    if (!tables.includes(table))
      throw new InputError(`${run.folder} has no table "${table}". ${suggest(table, tables)}`);
    const { columns, rows } = markedTable(run, table);
    const note = sourceNotice[sourceOfRun(marksOf(run))]!;
    await writeTable(options.out, rows, { columns, note });
    return [options.out];
  });
}
