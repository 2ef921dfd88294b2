import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import { findColumn, InputError, type Row, type Table } from "@sondage/core";
import {
  type ImportedRatings,
  type ImportOptions,
  importRatings,
  type MaterialColumns,
  ratingRows,
  ratingSheets,
  type SheetTask,
  sampleMaterials,
} from "@sondage/materials";
import { replaceFile, writeTable, writeWorkbook } from "@sondage/tables";
import type { FileOptions } from "../../file/analysis.ts";
import { filesIn } from "../../file/files.ts";
import { readTextSource } from "./source.ts";

export interface SheetOptions extends FileOptions, MaterialColumns, Partial<Omit<SheetTask, "blindingSeed">> {
  /** Names the files: `round1.xlsx` gives `round1_coder_1.xlsx`, `round1_key.csv` and `round1_instructions.txt`. */
  out: string;
  /** Another place for the key, away from the sheets. */
  key?: string;
  /** Rate a stratified sample of this many texts. */
  n?: number;
  minPerStratum?: number;
  stratifyBy?: string[];
}

export interface WrittenSheets {
  sheets: string[];
  key: string;
  instructions: string;
  n_texts: number;
  warnings: string[];
}

/** Tier 3: writes a blinded sheet for each coder, from a table of texts or a materials run. It never overwrites. */
export async function writeRatingSheets(path: string, options: SheetOptions): Promise<WrittenSheets> {
  const files = filesIn(".", options.root);
  const { set, spec, marks } = await readTextSource(files, path, options);
  const { dimensions = spec?.dimensions, scale = spec?.scale, coders, n } = options;
  if (dimensions === undefined) throw new InputError('Say what to rate, as in --dimension "warmth=How warm is it?".');
  const blindingSeed = randomUUID();
  const sample =
    n === undefined ? { ...set, warnings: [] } : sampleMaterials(set, { ...options, n, seed: blindingSeed });
  const { sheets, key, instructions, warnings } = ratingSheets(sample, { dimensions, scale, coders, blindingSeed });

  const extension = extname(options.out).toLowerCase();
  if (extension === ".xls") throw new InputError(`End the name of ${options.out} in .xlsx or .csv.`);
  const format = [".csv", ".xlsx"].includes(extension) ? extension : "";
  const base = /[\\/]$/.test(options.out)
    ? `${options.out}sheet`
    : options.out.slice(0, options.out.length - format.length);
  const named = (suffix: string): string => files.path(`${base}_${suffix}`);
  const written = {
    sheets: sheets.map(({ rater }) => named(rater.replace(/[^\p{L}\p{N}_-]/gu, "_") + (format || ".csv"))),
    key: options.key === undefined ? named("key.csv") : files.path(options.key),
    instructions: named("instructions.txt"),
  };
  refuseTaken([...written.sheets, written.key, written.instructions]);

  // The key goes first: a sheet without one could never be read back.
  await writeTable(
    written.key,
    key.map((row) => ({ ...row, ...marks })),
    { bom: true },
  );
  await replaceFile(written.instructions, instructions);
  for (const [i, { rows }] of sheets.entries()) await writeSheet(written.sheets[i]!, rows, instructions);
  return { ...written, n_texts: key.length, warnings: [...sample.warnings, ...warnings] };
}

function refuseTaken(paths: string[]): void {
  const seen = new Set<string>();
  for (const path of paths) {
    if (existsSync(path))
      throw new InputError(`${path} already exists, and may hold someone's work. Name another with --out.`);
    // Many disks ignore letter case.
    const place = resolve(path).toLowerCase();
    if (seen.has(place)) throw new InputError(`Two files would both be ${path}. Rename a coder or the key.`);
    seen.add(place);
  }
}

function writeSheet(path: string, rows: Row[], instructions: string): Promise<void> {
  if (extname(path) !== ".xlsx") return writeTable(path, rows, { bom: true });
  const [title, ...lines] = instructions.split("\n").filter(Boolean);
  return writeWorkbook(path, [
    { name: "Instructions", data: lines.map((line) => ({ [title!]: line })), wrap: true },
    { name: "Ratings", data: rows, wrap: true },
  ]);
}

export interface SheetImportOptions extends FileOptions, ImportOptions {
  key: string;
  /** Where to write the long table of ratings. */
  out: string;
}

/** Only an import may be replaced, because its sheets can be read again. A table of one's own ratings cannot. */
const isImport = (table: Table): boolean =>
  ["scale_min", "response_text"].every((name) => findColumn(table, name)) && !findColumn(table, "rater_model");

/** Reads filled sheets, restores their ids and conditions, and writes one table of ratings. */
export async function importRatingSheets(
  paths: string[],
  options: SheetImportOptions,
): Promise<Pick<ImportedRatings, "counts" | "problems" | "warnings"> & { file: string; ratings: Row[] }> {
  const files = filesIn(".", options.root);
  const same = (a: string, b: string): boolean => resolve(files.path(a)) === resolve(files.path(b));
  const input = [...paths, options.key].find((path) => same(path, options.out));
  if (input !== undefined) throw new InputError(`${input} would be overwritten. Name another file with --out.`);
  const file = files.path(options.out);
  if (existsSync(file) && !isImport(await files.table(options.out))) {
    throw new InputError(`${options.out} exists, and is not an earlier import. Name another file with --out.`);
  }
  // A pattern such as round1_* also matches the key and the instructions.
  const sheets = paths.filter((path) => !same(path, options.key) && !path.endsWith("_instructions.txt"));
  const tables = await Promise.all(sheets.map((path) => files.table(path)));
  const imported = importRatings(tables, await files.table(options.key), options);
  const ratings = ratingRows(imported);
  await writeTable(file, ratings);
  return { file, counts: imported.counts, problems: imported.problems, warnings: imported.warnings, ratings };
}
