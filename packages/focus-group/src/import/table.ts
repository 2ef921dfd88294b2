import { asTable, type Column, cellAt, type Data, findColumn, getColumn, range, type Table } from "@sondage/core";
import { assemble, type Imported, type ImportOptions } from "./assemble.ts";

/** Names of columns. */
export interface TranscriptColumns {
  speaker?: string;
  text?: string;
  /** Tells apart several groups in one table. */
  group?: string;
}

function columnFor(table: Table, given: string | undefined, usual: string[]): Column {
  return getColumn(table, given ?? usual.find((name) => findColumn(table, name)) ?? usual[0]!);
}

/** Transcripts from a table with a row for each turn. Columns named `group`, `phase` and `status` are used if present. */
export function transcriptsFromTable(data: Data, options: TranscriptColumns & ImportOptions = {}): Imported {
  const table = asTable(data);
  const speaker = columnFor(table, options.speaker, ["speaker", "speaker_id", "speaker_name", "participant", "name"]);
  const text = columnFor(table, options.text, ["text", "utterance", "message", "transcript", "content"]);
  const group = options.group === undefined ? findColumn(table, "group") : getColumn(table, options.group);
  const [phase, status] = [findColumn(table, "phase"), findColumn(table, "status")];

  const cell = (column: Column | undefined, row: number) => String((column && cellAt(column, row)) ?? "");
  // An exported run keeps a row, with no text, for a turn that was passed or lost.
  const wasSpoken = (row: number) => cell(text, row) !== "" || ["", "valid"].includes(cell(status, row));
  const turns = range(table.length)
    .filter(wasSpoken)
    .map((row) => ({
      speaker: cell(speaker, row),
      text: cell(text, row),
      group: cell(group, row),
      phase: cell(phase, row),
    }));
  return assemble(turns, { source: table.source, ...options });
}
