import { InputError, modelName, type Panel, range, suggest } from "@sondage/core";
import { interner } from "../codes.ts";
import type { Response } from "../response.ts";
import { breakdownsOf } from "../summary/subgroups.ts";

export interface BreakdownOptions {
  /** Needed for subgroups by persona attribute. */
  panel?: Panel;
  /** Persona attributes, other factors of the experiment, or `model`. */
  by?: readonly string[];
}

export interface Subgroup {
  by: Record<string, string>;
  /** Indices into the rows that were split. */
  members: number[];
}

/** Splits rows by a name, into the levels that have any. */
export type Splitter = (rows: readonly Response[], name: string) => Subgroup[];

/** `factors` are the experiments' factors, with their levels. */
export function splitterOf({ panel, by = [] }: BreakdownOptions, factors: [string, string[]][]): Splitter {
  const own = new Set(["model", ...factors.map(([name]) => name)]);
  const attributes = by.filter((name) => !own.has(name));
  if (!panel && attributes.length > 0) {
    throw new InputError(
      `There is no "${attributes[0]}" to group by without the panel. ${suggest(attributes[0]!, own)}`,
    );
  }
  const breakdowns = new Map(panel && breakdownsOf(panel, attributes).map((each) => [each.name, each]));
  const places = new Map(panel?.personas.map((persona, place) => [persona.id, place]));
  const declared = new Map([...[...breakdowns].map(([name, { levels }]) => [name, levels] as const), ...factors]);

  function levelOf(row: Response, name: string): string | undefined {
    const breakdown = breakdowns.get(name);
    if (breakdown) return breakdown.levels[breakdown.codes[places.get(row.persona_id)!]!];
    return name === "model" ? modelName(row) : row.assignment?.[name];
  }

  return (rows, name) => {
    const members = new Map(declared.get(name)?.map((level): [string, number[]] => [level, []]));
    for (const index of range(rows.length)) {
      const level = levelOf(rows[index]!, name);
      if (level === undefined) continue;
      if (!members.has(level)) members.set(level, []);
      members.get(level)!.push(index);
    }
    return [...members].flatMap(([level, members]) => (members.length > 0 ? { by: { [name]: level }, members } : []));
  };
}

/** The rows of some items that were meant to be answered, by item id. */
export function askedRows(responses: Iterable<Response>, ids: readonly string[]): Map<string, Response[]> {
  const rows = new Map(ids.map((id): [string, Response[]] => [id, []]));
  if (rows.size === 0) return rows;
  const intern = interner();
  for (const row of responses) {
    if (row.status === "skipped") continue;
    // There may be a million, so the bulky fields that no estimate reads are let go.
    rows
      .get(row.item_id)
      ?.push(Object.assign({}, row, { response_text: null, option_order: null, assignment: intern(row.assignment) }));
  }
  return rows;
}
