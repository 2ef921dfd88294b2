import { findColumn, InputError, rowsOf } from "@sondage/core";
import { type MaterialColumns, type MaterialSet, type MaterialsPlan, readMaterials } from "@sondage/materials";
import { tableMarks } from "../../file/analysis.ts";
import type { Files } from "../../file/files.ts";
import { runNamed } from "../../run/folder.ts";
import { withRun } from "../../run/saved.ts";
import { type Marks, marksOf } from "../../run/summary.ts";
import type { StoredText } from "./kind.ts";

export interface TextSource {
  set: MaterialSet;
  marks: Marks;
  /** The ids of the texts that a run found to need attention. */
  flagged: Set<string>;
  /** The study behind a run folder. */
  spec?: MaterialsPlan["spec"];
}

/** Texts from a table, or from the folder of a materials run. */
export async function readTextSource(files: Files, name: string, columns: MaterialColumns = {}): Promise<TextSource> {
  const folder = runNamed(name, files);
  if (folder !== undefined) {
    return withRun(folder, (run) => {
      if (run.study.kind !== "materials")
        throw new InputError(`${name} is a ${run.study.kind} run. Name a materials run.`);
      const { spec, factors } = run.study.plan as MaterialsPlan;
      const rows = [...run.stored.rows<StoredText>("materials")];
      const flagged = new Set(rows.filter((row) => row.attention).map((row) => row.material.material_id));
      return { set: { factors, materials: rows.map((row) => row.material) }, marks: marksOf(run), flagged, spec };
    });
  }
  const table = await files.table(name);
  const set = readMaterials(table, columns);
  const attention = findColumn(table, "attention");
  const reasons = attention ? Array.from(rowsOf(table), (row) => row[attention.name]) : [];
  const flagged = new Set(set.materials.filter((_, i) => reasons[i]).map((each) => each.material_id));
  return { set, marks: tableMarks(table), flagged };
}
