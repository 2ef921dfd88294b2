import {
  checked,
  counted,
  getColumn,
  InputError,
  joined,
  looseName,
  type Random,
  randomFor,
  type Table,
  weightedIndex,
  within,
} from "@sondage/core";
import { type FramedPanel, type FrameOptions, personaFrame } from "../frame.ts";
import { panelFromRows } from "../from-rows.ts";
import { rescale } from "../margins.ts";
import { sizeSchema } from "../schema.ts";
import { levelIndex, type Selection } from "../select.ts";
import crosstabs from "./crosstabs.json" with { type: "json" };

interface Crosstab {
  name: string;
  levels: string[];
  /** The earlier fields that it is tabulated by. */
  given: string[];
  /** Weighted counts of its levels, by the joined codes of the first few `given`. Small cells are absent. */
  per_thousand: Record<string, number[] | undefined>;
}

const FIELDS: Crosstab[] = crosstabs.fields;
const NAMES = FIELDS.map((field) => field.name);
const GIVEN = FIELDS.map((field) => field.given.map((name) => NAMES.indexOf(name)));

const LABELS: Record<string, string> = {
  age_group: "Age",
  race_ethnicity: "Race and ethnicity",
  region: "US region",
  metro: "Metropolitan area status",
  children_at_home: "Children under 18 in the household",
  household_size: "People in the household",
  household_income: "Yearly household income",
};

/** An audience rarer than one adult in this many is too thin in the source to describe. */
const RAREST = 500;

export interface UsAdultsOptions
  extends Pick<FrameOptions, "columns" | "answers" | "questions" | "template" | "keep">,
    Pick<Selection, "where"> {
  n: number;
  seed?: number;
}

/**
 * Synthetic US adults of 2016, with no download. Each field is drawn given up to three earlier ones, so age, work,
 * household and income go together as they do in the source. There is no party or ideology.
 */
export function usAdults(options: UsAdultsOptions): FramedPanel {
  const n = checked(sizeSchema, options.n, "n");
  const { where = {}, columns = NAMES } = options;
  const table = generate(n, audienceTest(where), randomFor([options.seed ?? 0, "panel", "us-adults"]));
  const frame = personaFrame(table, { ...options, columns });
  const panel = panelFromRows({ kind: "personas", table, frame }, {});

  // Each goes by the spelling that the study gave it.
  const stored = FIELDS.flatMap((field) =>
    frame.fields.filter((name) => looseName(name) === field.name).map((name) => ({ ...field, name })),
  );
  const margins = stored.map(({ name, levels, per_thousand }) => {
    return [name, Object.fromEntries(levels.map((level, code) => [level, per_thousand[""]![code]!]))];
  });
  const limits = Object.entries(where).map(([name, values]) => `${name} ${joined([values].flat().map(String), "or")}`);
  const limit = limits.length > 0 ? ` with ${joined(limits)}` : "";
  return {
    ...panel,
    levels: Object.fromEntries(stored.map(({ name, levels }) => [name, [...levels]])),
    origin: {
      kind: "data",
      description: `${counted(n, "persona")} generated to resemble US adults in 2016${limit}. They have no party or ideology.`,
      credit: crosstabs.credit,
      margins: limits.length > 0 ? {} : rescale(Object.fromEntries(margins)),
      calibrated_on: [],
    },
  };
}

function tableOf(people: number[][]): Table {
  const columns = FIELDS.map(({ name, levels }, place) => {
    const codes = Int32Array.from(people, (person) => person[place]!);
    return { type: "text" as const, name, label: LABELS[name], levels, codes };
  });
  return { length: people.length, columns, source: "us-adults" };
}

function audienceTest(where: NonNullable<Selection["where"]>): (person: number[]) => boolean {
  const conditions = Object.entries(where).map(([name, values]) =>
    within(["where", name], () => {
      const place = NAMES.indexOf(getColumn(tableOf([]), name).name);
      return { place, codes: [values].flat().map((value) => levelIndex(name, FIELDS[place]!.levels, value)) };
    }),
  );
  return (person) => conditions.every(({ place, codes }) => codes.includes(person[place]!));
}

function generate(n: number, inAudience: (person: number[]) => boolean, random: Random): Table {
  const people: number[][] = [];
  for (let tries = 1; people.length < n; tries++) {
    const person = drawPerson(random);
    if (inAudience(person)) people.push(person);
    if (tries > RAREST * (people.length + 20)) {
      throw new InputError(`Fewer than 1 in ${RAREST} US adults fit where. Widen it.`, { path: ["where"] });
    }
  }
  return tableOf(people);
}

function drawPerson(random: Random): number[] {
  const person: number[] = [];
  for (const [place, { per_thousand }] of FIELDS.entries()) {
    let counts = per_thousand[""]!;
    let key = "";
    for (const other of GIVEN[place]!) {
      key += `${key && ","}${person[other]}`;
      counts = per_thousand[key] ?? counts;
    }
    person.push(weightedIndex(counts, random));
  }
  return person;
}
