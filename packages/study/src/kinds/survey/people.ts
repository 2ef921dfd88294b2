import { basename } from "node:path";
import { cellAt, counted, findColumn, InputError, isMarked, range, type Table, takeRows } from "@sondage/core";
import { type BenchmarkReading, type HumanBenchmark, type Instrument, readBenchmark } from "@sondage/instruments";
import { isWeightLike } from "@sondage/panels";

interface People {
  table: Table;
  warnings: string[];
}

/** The values of Qualtrics' `Status` that are no respondent's, as labels and as codes. */
const NOT_FIELDED = /preview|test|spam|synthetic|^(1|2|8|9|12|17|40|256)$/i;

/** People's answers without the previews, generated tests and spam that a Qualtrics export includes. */
function fieldedResponses(table: Table): People {
  const status = findColumn(table, "Status");
  if (!status || !findColumn(table, "ResponseId") || !findColumn(table, "StartDate")) return { table, warnings: [] };
  const kept = range(table.length).filter((row) => !NOT_FIELDED.test(String(cellAt(status, row))));
  const dropped = counted(table.length - kept.length, "response");
  const warning = `Left out ${dropped} that Qualtrics marks as preview, test or spam, from ${table.source}.`;
  if (kept.length === 0) throw new InputError(`${warning} None is left: export the fielded responses.`);
  return { table: takeRows(table, kept), warnings: kept.length < table.length ? [warning] : [] };
}

/** A file that a benchmark or a pilot names as people's answers. `weights` is the column that was named for theirs. */
export function peopleIn(given: Table, weights: string | undefined): People {
  if (isMarked(given, "synthetic")) {
    throw new InputError(
      `${given.source} is marked synthetic, so it cannot stand for people. To set two runs side by side, use sondage compare.`,
    );
  }
  const { table, warnings } = fieldedResponses(given);
  const unused = weights === undefined && table.columns.find(({ name }) => isWeightLike(name));
  if (!unused) return { table, warnings };
  const warning = `${basename(table.source!)} is read without weights. If its column "${unused.name}" holds them, name it as "weights".`;
  return { table, warnings: [...warnings, warning] };
}

export function benchmarkIn(tables: Table[], instrument: Instrument, options: BenchmarkReading): HumanBenchmark {
  const read = tables.map((table) => peopleIn(table, options.weights));
  const human = readBenchmark(
    read.map(({ table }) => table),
    instrument,
    options,
  );
  return { ...human, warnings: [...read.flatMap(({ warnings }) => warnings), ...human.warnings] };
}
