import {
  checkTemplate,
  findColumn,
  getColumn,
  InputError,
  type Panel,
  placeholders,
  type Table,
  within,
} from "@sondage/core";
import { isIdLike, isWeightLike } from "./bookkeeping.ts";

/** Which fields describe a persona, and in what words. */
export interface PersonaFrame {
  /** Every field that is stored. */
  fields: string[];
  /** The fields that are listed when there is no template. */
  background: string[];
  /** The fields that follow, as earlier answers. */
  answers: string[];
  /** Question wording or variable label, by field. */
  questions: Record<string, string>;
  template?: string;
  /** The column that identifies a person. */
  id?: string;
}

/** A panel that can be described again, or describe other people in the same way. */
export interface FramedPanel extends Panel {
  frame: PersonaFrame;
}

export interface FrameOptions {
  /** The background fields. Beside a template, those that it does not use are stored but not sent. */
  columns?: readonly string[];
  /** Columns to show as earlier answers; `all` means every other column but ids and weights. */
  answers?: readonly string[] | "all";
  /** Question wording by column, in place of the column's label. */
  questions?: Record<string, string>;
  /** The persona text, with `{field}` placeholders. */
  template?: string;
  /** Further columns to store and never send, such as those to rake on. */
  keep?: readonly string[];
  /** The column of survey weights. */
  weights?: string;
  /** The column that identifies a person. Rows that share it count once in a standard error. */
  id?: string;
}

/** The allow-list for a table: only the fields named here are stored or sent. */
export function personaFrame(table: Table, options: FrameOptions): PersonaFrame {
  const { template, id } = options;
  const reserved = (["weights", "id"] as const).map((key) =>
    within([key], () => options[key] && getColumn(table, options[key])),
  );
  const isBookkeeping = (name: string) =>
    isIdLike(name) || isWeightLike(name) || reserved.includes(getColumn(table, name));
  const allow = (key: string, names: readonly string[]) =>
    within([key], () => {
      const refused = names.find(isBookkeeping);
      if (refused === undefined) return [...new Set(names)];
      throw new InputError(
        `"${refused}" is an id or a weight, and those never reach a prompt. ` +
          "Leave it out, or rename the column if it holds something else.",
      );
    });

  const names = table.columns.map((column) => column.name);
  const used = placeholders(template ?? "");
  const known = [...used.filter((name) => findColumn(table, name)), ...names];
  within(["template"], () => checkTemplate(template ?? "", known, "The persona template"));
  const templated = allow("template", used);
  const columns = allow("columns", options.columns ?? []);
  const taken = new Set([...templated, ...columns].map((name) => getColumn(table, name).name));
  const answers =
    options.answers === "all"
      ? names.filter((name) => !taken.has(name) && !isBookkeeping(name))
      : allow("answers", options.answers ?? []);
  const background = columns.filter((name) => !answers.includes(name));
  if (template === undefined && background.length + answers.length === 0) {
    throw new InputError(
      `Name the columns of ${table.source ?? "the table"} that describe a persona, with columns or a template. ` +
        `Only those are sent or stored. It has: ${names
          .filter((name) => !isBookkeeping(name))
          .slice(0, 20)
          .join(", ")}.`,
    );
  }
  const named = [...columns, ...templated, ...answers];
  const stored = new Set(named.map((name) => getColumn(table, name)));
  const kept = (options.keep ?? []).filter((name) => !stored.has(getColumn(table, name)));
  const fields = [...new Set([...named, ...kept])];
  return { fields, background, answers, questions: wordingOf(table, fields, options.questions), template, id };
}

function wordingOf(table: Table, fields: string[], questions: Record<string, string> = {}): Record<string, string> {
  const given = new Map(
    Object.entries(questions).map(([name, text]) => [within(["questions", name], () => getColumn(table, name)), text]),
  );
  return Object.fromEntries(
    fields.flatMap((name) => {
      const column = getColumn(table, name);
      const wording = given.get(column) ?? column.label;
      return wording ? [[name, wording]] : [];
    }),
  );
}
