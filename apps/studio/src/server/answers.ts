import { InputError, suggest } from "@sondage/core";
import { panelOf, type SavedRun } from "@sondage/study";

const PAGE_ROWS = 50;
/** A column with more values than this is searched, not filtered. */
const MAX_LEVELS = 300;

/** Of a run's own tables, these columns are shown, in this order, and the rest wait in the row's detail. */
const SHOWN = [
  ...[
    "persona_id",
    "group",
    "number",
    "speaker",
    "material_id",
    "item_id",
    "rater",
    "dimension",
    "statement",
    "moment",
  ],
  ...["response", "text", "rating", "wish", "persona", "status"],
];
const FILTERED = [
  "item_id",
  "response",
  "condition",
  "dimension",
  "group",
  "speaker",
  "phase",
  "status",
  "model",
  "round",
];

export type Row = Record<string, unknown>;

export interface AnswerQuery {
  search: string;
  /** By column or persona attribute. */
  filters: Record<string, string>;
  page: number;
}

export interface AnswerPage {
  columns: string[];
  filters: { name: string; levels: string[] }[];
  total: number;
  matched: number;
  pages: number;
  /** `index` is the row's place in the whole table. */
  rows: { index: number; cells: string[] }[];
}

export const cellText = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");

function levelsOf(values: Iterable<unknown>): string[] {
  const levels = new Set<string>();
  for (const value of values) {
    if (value !== null && value !== undefined && levels.add(cellText(value)).size > MAX_LEVELS) return [];
  }
  return [...levels];
}

/** One of a run's tables, held in memory to be searched and filtered, also by the attributes of who answered. */
export class Answers {
  readonly rows: Row[];
  private readonly columns: string[];
  private readonly filters = new Map<string, { levels: string[]; valueOf(row: Row): unknown }>();
  private searchable: string[] | undefined;

  constructor(run: SavedRun, table: string) {
    const { kind, study, stored } = run;
    const tables = kind.tables(study.plan);
    if (!Object.hasOwn(tables, table))
      throw new InputError(`There is no table "${table}". ${suggest(table, Object.keys(tables))}`);
    const all = tables[table]!;
    this.rows = [...stored.rows<Row>(table)];
    const usual = SHOWN.filter((name) => all.includes(name) && !(name === "persona_id" && all.includes("speaker")));
    this.columns = usual.length > 2 ? usual.filter((name) => name !== "persona" || !all.includes("rater")) : [...all];
    for (const name of FILTERED.filter((each) => all.includes(each))) this.offer(name, this.rows, (row) => row[name]);

    if (!all.includes("persona_id")) return;
    const personas = panelOf(run)?.personas ?? [];
    const attributes = new Map<unknown, Row>(personas.map(({ id, attributes }) => [id, attributes]));
    const everyone = personas.map(({ id }) => ({ persona_id: id }));
    for (const name of new Set(personas.flatMap((persona) => Object.keys(persona.attributes)))) {
      if (!this.filters.has(name)) this.offer(name, everyone, (row) => attributes.get(row.persona_id)?.[name]);
    }
  }

  private offer(name: string, among: Row[], read: (row: Row) => unknown): void {
    const levels = levelsOf(among.map(read));
    if (levels.length > 1) this.filters.set(name, { levels, valueOf: read });
  }

  page({ search, filters, page }: AnswerQuery): AnswerPage {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length > 0) {
      const searched = [...this.columns, "response_text"];
      this.searchable ??= this.rows.map((row) =>
        searched
          .map((name) => cellText(row[name]))
          .join("\n")
          .toLowerCase(),
      );
    }
    const tests = Object.entries(filters).map(
      ([name, level]) =>
        (row: Row) =>
          cellText(this.filters.get(name)?.valueOf(row)) === level,
    );
    const matches = [...this.rows.keys()].filter(
      (index) =>
        tests.every((test) => test(this.rows[index]!)) &&
        words.every((word) => this.searchable![index]!.includes(word)),
    );
    return {
      columns: this.columns,
      filters: [...this.filters].map(([name, { levels }]) => ({ name, levels })),
      total: this.rows.length,
      matched: matches.length,
      pages: Math.ceil(matches.length / PAGE_ROWS),
      rows: matches
        .slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)
        .map((index) => ({ index, cells: this.columns.map((name) => cellText(this.rows[index]![name])) })),
    };
  }
}
