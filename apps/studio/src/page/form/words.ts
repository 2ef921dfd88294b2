import { sentence } from "../ui/text.ts";
import type { Path } from "./draft.ts";
import type { Shape } from "./schema.ts";

// The schemas say what a file may hold, and describe it. This is only how the forms word and order it.

const LABELS: Record<string, string> = {
  n: "How many",
  "panel.n": "Number of personas",
  "panel.data": "Microdata file",
  "panel.template": "Persona description",
  "panel.id": "ID column",
  "panel.where": "Keep rows where",
  id: "ID",
  items: "Questions",
  "maxdiff.items": "Items to rank",
  "conjoint.price": "Price attribute",
  "items.text": "Question",
  show_if: "Show only if",
  jumps: "Skip logic",
  goto: "Go to",
  route_when: "Branches",
  dont_know: "Don’t-know option",
  instrument: "Questionnaire",
  "instrument.title": "Questionnaire’s title",
  elicit: "How answers are elicited",
  by: "Subgroups",
  correct: "Correction from a human pilot",
  guide: "Discussion guide",
  generate: "Writing",
  settings: "Sampling settings",
  ai_disclosure: "AI disclosure",
  likert: "Agreement or other scale",
  choice: "Single choice",
  multi: "Multiple choice",
  open: "Open answer",
  json: "Structured answer",
  maxdiff: "MaxDiff",
};

/** What one entry of a list, or of a set of named values, is called. A second word names the entries of an entry. */
const ENTRIES: Record<string, string[]> = {
  items: ["question"],
  "maxdiff.items": ["item"],
  guide: ["question"],
  margins: ["attribute", "level"],
  targets: ["target", "level"],
  attributes: ["attribute", "level"],
  probabilities: ["attribute", "level"],
  factors: ["factor", "level"],
  forbidden_combinations: ["combination", "attribute"],
  exclude: ["combination", "factor"],
  market: ["product", "attribute"],
  personas: ["persona", "field"],
  route_when: ["branch"],
  stances: ["statement"],
  stimuli: ["stimulus"],
  by: ["attribute"],
  all: ["condition"],
  any: ["condition"],
  one_of: ["value"],
};

/** Keys that are shown, in this order, even before they have a value. */
const USUAL: Record<string, string[]> = {
  items: ["id", "text", "options", "rows"],
  blocks: ["id", "items"],
  rounds: ["id"],
  guide: ["text", "phase"],
  jumps: ["if", "goto"],
  conjoint: ["question", "attributes", "tasks", "profiles_per_task"],
  benchmark: ["file", "name"],
  correct: ["file", "sample", "weights"],
  settings: ["temperature"],
  stimulus: ["text", "image"],
};

/** In place of descriptions that speak of the file's syntax. */
const HELP: Record<string, string> = {
  items: "",
  title: "",
  instrument: "A file that holds the questions, or the name of a pack.",
  "items.id": "",
  "items.text": "Write `{answers.ID}` to quote an earlier answer, or `{persona.NAME}` for an attribute.",
  "items.options": "A scale runs from low to high. Paste several lines to add them all.",
  "items.show_if": "",
  "panel.data": "CSV, Excel, SPSS, Stata or Parquet. Whole rows are drawn.",
  "panel.personas": "Each is a description, or a set of fields.",
  guide: "Left empty, it is drafted from the topic.",
  "panel.margins": "Each attribute’s levels, with their shares. Percentages or counts will do.",
};

/** Settings that get a button of their own, beside the menu of the rest. */
const SHORTCUTS = ["items.show_if", "items.jumps", "rounds.route_when"];
const MAIN_PARTS = ["instrument", "conjoint", "maxdiff"];
const FILES = ["data", "file", "image", "human_ratings", "texts", "instrument", "benchmark", "personas"];
const PROSE = ["text", "prompt", "template", "question", "topic", "purpose", "audience", "rules", "stimulus"];

const SHAPES: Record<Shape, string> = {
  text: "Plain text",
  number: "A number",
  switch: "Yes or no",
  choice: "A preset",
  list: "A list",
  tuple: "A pair",
  group: "A set of settings",
  named: "Named entries",
  any: "Anything",
};

const namesIn = (path: Path): string[] => path.filter((step) => typeof step === "string");

/** The entry for a key within its parent, such as `panel.n`, or else for the key anywhere. */
function lookUp(table: Record<string, string>, path: Path): string | undefined {
  const key = [2, 1].map((count) => namesIn(path).slice(-count).join(".")).find((each) => Object.hasOwn(table, each));
  return key && table[key];
}

export const labelAt = (path: Path): string => lookUp(LABELS, path) ?? sentence(namesIn(path).at(-1)!);
export const wordFor = (name: string): string => labelAt([name]);
export const helpAt = (path: Path): string | undefined => lookUp(HELP, path);
export const isShortcut = (path: Path): boolean => SHORTCUTS.includes(namesIn(path).slice(-2).join("."));
export const isMainPart = (path: Path): boolean => path.length === 1 && MAIN_PARTS.includes(String(path[0]));

export function entryAt(path: Path): string {
  const [before, last] = [path.at(-2), path.at(-1)].map(String) as [string, string];
  const known = ENTRIES[before]?.[1] ?? ENTRIES[`${before}.${last}`]?.[0] ?? ENTRIES[last]?.[0];
  return known ?? (/^[a-z_]+s$/.test(last) ? last.slice(0, -1).replaceAll("_", " ") : "entry");
}

export const usualAt = (path: Path): string[] => USUAL[namesIn(path).at(-1) ?? ""] ?? [];
export const namesFile = (path: Path): boolean => FILES.includes(String(path.at(-1)));
export const isProse = (path: Path): boolean => PROSE.includes(String(path.at(-1)));
export const shapeName = (shape: Shape, path: Path): string =>
  shape === "text" && namesFile(path) ? "A file" : SHAPES[shape];

/** Where a value is, for people: "Instrument › Questions › 2 › Options". */
export const placeName = (path: Path): string =>
  path.map((step, index) => (typeof step === "number" ? step + 1 : labelAt(path.slice(0, index + 1)))).join(" › ");
