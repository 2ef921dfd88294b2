import { statSync } from "node:fs";
import {
  type Codebook,
  type Codings,
  codebook,
  codebookSchema,
  codeShares,
  humanCodings,
  type ShareOptions,
  type SourceText,
} from "@sondage/coding";
import {
  cellAt,
  findColumn,
  getColumn,
  InputError,
  isMarked,
  type Row,
  range,
  rowsOf,
  suggest,
  type Table,
  tableFromRows,
  weightColumn,
} from "@sondage/core";
import { z } from "zod";
import { checkSource, under } from "../../file/document.ts";
import type { Files } from "../../file/files.ts";
import type { Preparation } from "../../kind.ts";
import { withRun } from "../../run/saved.ts";
import { marksOf } from "../../run/summary.ts";
import type { CodingSpec } from "./schema.ts";

export interface CodingPlan {
  texts: SourceText[];
  /** For each text, only the fields that `shares` names. Other columns are never stored or sent. */
  fields: Row[];
  shares: ShareOptions;
  /** `null`: to be drafted. */
  codebook: Codebook | null;
  human: Codings | null;
  single: boolean;
  draft_only: boolean;
  synthetic: boolean;
}

/** A table of texts, with the roles that its columns have unless the study says otherwise. */
interface Source extends ShareOptions {
  table: Table;
  synthetic: boolean;
}

function savedTexts(folder: string, item: string | undefined): Promise<Source> {
  return withRun(folder, (run) => {
    const open = run.kind.texts?.(run.study.plan, run.stored);
    if (!open?.rows.length) throw new InputError(`${folder} holds no open answers or turns to code.`);
    const items = new Set(open.rows.flatMap((row) => (row.item_id ? [String(row.item_id)] : [])));
    if (item !== undefined && !items.has(item))
      throw new InputError(`${folder} has no open item "${item}". ${suggest(item, items)}`);
    const rows = open.rows.filter((row) => item === undefined || row.item_id === item);
    const by = item === undefined && items.size > 1 ? ["item_id"] : [];
    const table = { ...tableFromRows(rows), source: folder };
    return { table, by, weights: "weight", cluster: open.cluster, synthetic: marksOf(run).synthetic };
  });
}

async function readSource({ data, item }: CodingSpec, files: Files): Promise<Source> {
  const path = files.path(data);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return savedTexts(path, item);
  if (item !== undefined) throw new InputError(`item picks from a saved run, and ${data} is a table. Remove it.`);
  const table = await files.table(data);
  return { table, synthetic: isMarked(table, "synthetic") };
}

/** The cells, as text, of the named column, or else of the first usual one that the table has. */
function cells(table: Table, given: string | undefined, usual: string[]): string[] | undefined {
  const name = given ?? usual.find((each) => findColumn(table, each));
  if (name === undefined) return undefined;
  const column = getColumn(table, name);
  return range(table.length).map((row) => String(cellAt(column, row) ?? ""));
}

function textsIn(table: Table, spec: CodingSpec): SourceText[] {
  const only = table.columns.length === 1 ? [table.columns[0]!.name] : [];
  const texts = cells(table, spec.text, ["text", "response", "answer", "comment", ...only]);
  const names = table.columns.map((column) => column.name).join(", ");
  if (!texts) throw new InputError(`Name the column of ${table.source} to code, with text. It has: ${names}.`);
  if (texts.every((text) => text.trim() === "")) throw new InputError(`${table.source} has no text in that column.`);
  const ids = cells(table, spec.id, ["text_id", "turn_id", "id"]);
  const questions = cells(table, undefined, ["question"]);
  return texts.map((text, row) => ({
    id: ids?.[row] || String(row + 1),
    text,
    question: spec.question ?? questions?.[row],
  }));
}

const codebookFileSchema = z.union([
  codebookSchema,
  codebookSchema.shape.codes.transform((codes) => ({ codes, multiple: true })),
]);

async function readCodebook(name: string, files: Files): Promise<Codebook> {
  if (/\.(ya?ml|json)$/i.test(name)) return checkSource(codebookFileSchema, await files.document(name));
  const table = await files.table(name);
  const names = cells(table, findColumn(table, "name") ? "name" : "code", [])!;
  const definitions = cells(table, undefined, ["definition", "description"]);
  const examples = cells(table, undefined, ["examples", "example"]);
  const codes = names.map((code, row) => ({
    name: code,
    definition: definitions?.[row]?.trim() || undefined,
    examples: examples?.[row]?.split(/\r?\n/).filter((line) => line.trim() !== ""),
  }));
  return codebook({ codes }, table.source);
}

async function codebookFor(
  { codebook: given, single, human, draft_only }: CodingSpec,
  files: Files,
): Promise<Codebook | null> {
  if (given === undefined && human)
    throw new InputError("To compare with people's codes, give the codebook that they used.");
  if (given === undefined) return null;
  if (draft_only) throw new InputError("There is nothing to draft when a codebook is given. Leave one of the two out.");
  const book = typeof given === "string" ? await readCodebook(given, files) : given;
  return { ...book, multiple: book.multiple && !single };
}

export async function prepareCoding(spec: CodingSpec, { files }: Preparation): Promise<CodingPlan> {
  const book = await under(["codebook"], () => codebookFor(spec, files));
  const { table, synthetic, ...usual } = await under(["data"], () => readSource(spec, files));
  const texts = textsIn(table, spec);

  const nameOf = (given: string) => getColumn(table, given).name;
  const [weights, cluster] = [spec.weights ?? usual.weights, spec.cluster ?? usual.cluster].map(
    (each) => each && nameOf(each),
  );
  const shares = { by: [...new Set([...(usual.by ?? []), ...spec.by].map(nameOf))], weights, cluster };
  // With nothing coded yet, this checks the weights and clusters before any call is paid for.
  codeShares(
    texts.map(() => null),
    { codes: [], multiple: true },
    table,
    shares,
  );
  const labels = [...shares.by, ...(cluster ? [cluster] : [])].map((name) => getColumn(table, name));
  const fields = [...rowsOf({ ...table, columns: [...labels, ...(weights ? [weightColumn(table, weights)] : [])] })];

  const human = book && spec.human ? humanCodings(table, book, spec.human === true ? undefined : spec.human) : null;
  return { texts, fields, shares, codebook: book, human, single: spec.single, draft_only: spec.draft_only, synthetic };
}
