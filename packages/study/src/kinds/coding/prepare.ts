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
  takeRows,
  weightColumn,
} from "@sondage/core";
import { z } from "zod";
import { runColumn, runSample } from "../../file/analysis.ts";
import { checkSource, under } from "../../file/document.ts";
import type { Files } from "../../file/files.ts";
import type { Preparation } from "../../kind.ts";
import { runNamed } from "../../run/folder.ts";
import { withRun } from "../../run/saved.ts";
import { marksOf } from "../../run/summary.ts";
import { isDialogue } from "../focus-group/import.ts";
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
  /** Each row's question, where no column holds it. */
  questions?: (string | undefined)[];
  synthetic: boolean;
}

/** The rows of one item, or else all of them, with the items counted apart. */
function ofItem(table: Table, item: string | undefined): Pick<Source, "table" | "by"> {
  const ids = cells(table, undefined, ["item_id"]) ?? [];
  const items = new Set(ids.filter(Boolean));
  if (item === undefined) return { table, by: items.size > 1 ? ["item_id"] : [] };
  if (!items.has(item)) throw new InputError(`${table.source} has no open item "${item}". ${suggest(item, items)}`);
  return {
    table: takeRows(
      table,
      range(table.length).filter((row) => ids[row] === item),
    ),
  };
}

function savedTexts(folder: string, item: string | undefined): Promise<Source> {
  return withRun(folder, (run) => {
    const open = run.kind.texts?.(run.study.plan, run.stored);
    if (!open?.rows.length) throw new InputError(`${folder} holds no open answers or turns to code.`);
    const picked = ofItem({ ...tableFromRows(open.rows), source: folder }, item);
    return { ...picked, weights: "weight", cluster: open.cluster, synthetic: marksOf(run).synthetic };
  });
}

/**
 * Exported turns are read as their run is: what participants said, under the question that opened the round, with the
 * group as the independent unit.
 */
function spokenTurns(table: Table, moderates: string[]): Pick<Source, "table" | "cluster" | "questions"> {
  const [statuses, groups, rounds, texts] = ["status", "group", "round", "text"].map((name) =>
    cells(table, undefined, [name]),
  );
  const spoken = range(table.length).filter((row) => (statuses?.[row] || "valid") === "valid");
  const isAsked = (row: number) => /^(true|1)$/i.test(moderates[row]!);
  const roundOf = (row: number) => JSON.stringify([groups?.[row], rounds?.[row]]);
  const openers = new Map(
    spoken
      .filter(isAsked)
      .toReversed()
      .map((row) => [roundOf(row), texts?.[row]]),
  );
  const said = spoken.filter((row) => !isAsked(row));
  return {
    table: takeRows(table, said),
    cluster: findColumn(table, "group")?.name,
    questions: rounds && said.map((row) => openers.get(roundOf(row))),
  };
}

async function readSource({ data, item }: CodingSpec, files: Files): Promise<Source> {
  const folder = runNamed(data, files);
  if (folder !== undefined) return savedTexts(folder, item);
  if (await isDialogue(data, files)) {
    throw new InputError(
      `${data} reads as a transcript. Make a table of its turns with "sondage transcript ${data} --out turns.csv", ` +
        "and code that. If it is a table already, end its name in .csv.",
    );
  }
  const table = await files.table(data);
  const synthetic = isMarked(table, "synthetic");
  if (runColumn(table, "item_id")) return { ...ofItem(table, item), ...runSample(table, {}), synthetic };
  if (item !== undefined) throw new InputError(`item picks from a saved run, and ${data} is a table. Remove it.`);
  const moderates = cells(table, undefined, ["is_moderator"]);
  return { table, ...(moderates && spokenTurns(table, moderates)), synthetic };
}

/** The cells, as text, of the named column, or else of the first usual one that the table has. */
function cells(table: Table, given: string | undefined, usual: string[]): string[] | undefined {
  const name = given ?? usual.find((each) => findColumn(table, each));
  if (name === undefined) return undefined;
  const column = getColumn(table, name);
  return range(table.length).map((row) => String(cellAt(column, row) ?? ""));
}

function textsIn(table: Table, spec: CodingSpec, asked: Source["questions"]): SourceText[] {
  const only = table.columns.length === 1 ? [table.columns[0]!.name] : [];
  const texts = cells(table, spec.text, ["text", "response", "answer", "comment", ...only]);
  const names = table.columns.map((column) => column.name).join(", ");
  if (!texts) throw new InputError(`Name the column of ${table.source} to code, with text. It has: ${names}.`);
  if (texts.every((text) => text.trim() === "")) throw new InputError(`${table.source} has no text in that column.`);
  const ids = cells(table, spec.id, ["text_id", "turn_id", "id"]);
  const questions = cells(table, undefined, ["question"]) ?? asked;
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
  const texts = textsIn(table, spec, usual.questions);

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
