import { InputError, isInputError, type JsonSchema, within } from "@sondage/core";
import { checkInstrument, type Instrument, isFinding, type RoundSpec, type RouteSpec } from "@sondage/instruments";
import { locate, type SourceDocument } from "../file/document.ts";
import { type InstrumentFile, instrumentFileIn } from "./instrument-file.ts";
import { toItem } from "./to-item.ts";
import { questionTemplate, type Variables, variableText } from "./variables.ts";

export interface TranslationOptions {
  vars?: Variables;
  /** Sends a placeholder that has no value as it stands. */
  allowUnresolved?: boolean;
  /** The questions extend a run, so they may quote its synthesis, and are checked when they join it. */
  extending?: boolean;
  schema?: JsonSchema;
  extract?: JsonSchema;
  synthesis?: Instrument["synthesis"];
}

export interface Translation {
  instrument: Instrument;
  /** The file's own template for the system prompt. */
  promptTemplate: string | undefined;
  /** What the user should know of the translation. The interview gives its own warnings besides. */
  notes: string[];
}

/** What the keys of an ordinary instrument are called in synthpanel's. */
const THEIR_KEYS: Record<PropertyKey, string> = {
  items: "questions",
  id: "name",
  schema: "response_schema",
  extract: "extraction_schema",
};

function variableNotes(given: Variables, all: Variables, used: Set<string>): string[] {
  const unused = Object.keys(given).filter((name) => !used.has(name));
  const defaulted = [...used].filter((name) => !Object.hasOwn(given, name));
  // Most likely a wrong name, and the panel would be paid to discuss the default.
  if (unused.length > 0 && defaulted.length > 0) {
    throw new InputError(`No question uses {${unused[0]}}, and {${defaulted[0]}} was not set. Set "${defaulted[0]}".`);
  }
  return [
    ...defaulted.map((name) => `{${name}} was not set, so it has its default: "${variableText(all[name]!)}".`),
    ...unused.map((name) => `No question uses the variable {${name}}.`),
  ];
}

/** Python writes the end of the text as `\Z`, and RE2 as `\z`. */
function toRoute(clause: RouteSpec): RouteSpec {
  if (clause.if?.op !== "matches") return clause;
  const value = clause.if.value.replace(/\\./g, (escaped) => (escaped === "\\Z" ? "\\z" : escaped));
  return { ...clause, if: { ...clause.if, value } };
}

function translate(file: InstrumentFile, options: TranslationOptions): Translation {
  const { vars = {}, synthesis, schema, extract, extending = false } = options;
  const variables = { ...file.defaults, ...vars };
  const used = new Set<string>();
  const notes = new Set<string>();
  const firstFork = file.rounds.findIndex((round) => (round.route_when?.length ?? 0) > 1);
  let number = 1;

  const rounds = file.rounds.map(({ name, questions, depends_on, route_when }, place): RoundSpec => {
    // With no synthesis the interview ends at its first fork, so what later rounds quote does not matter.
    const unasked = synthesis === false && firstFork >= 0 && place > firstFork;
    const template = (text: string) =>
      questionTemplate(text, {
        variables,
        isPiped: (key) => (place > 0 || extending) && synthesis !== false && isFinding(key),
        isLiteral: (key) => options.allowUnresolved === true || (unasked && isFinding(key)),
        onUse: (key) => used.add(key),
      });
    const items = questions.map((question, index) =>
      within(["rounds", place, "questions", index], () =>
        toItem(question, `q${number++}`, { schema, extract, template, warn: (note) => notes.add(note) }),
      ),
    );
    return {
      id: name,
      items,
      ...(depends_on && { depends_on }),
      ...(route_when && { route_when: route_when.map(toRoute) }),
    };
  });

  for (const note of variableNotes(vars, variables, used)) notes.add(note);
  const instrument: Instrument = { memory: "full", ...(synthesis !== undefined && { synthesis }), rounds };
  if (!extending) checkInstrument(instrument);
  return { instrument, promptTemplate: file.system_prompt_template ?? undefined, notes: [...notes] };
}

/** An instrument in synthpanel's format as an ordinary one, checked. A fault is given its line in the source. */
export function toInstrument(source: SourceDocument, options: TranslationOptions = {}): Promise<Translation> {
  const file = instrumentFileIn(source);
  return locate(source, () => {
    try {
      return translate(file, options);
    } catch (error) {
      if (!isInputError(error)) throw error;
      const path = file.pathTo((error.path ?? []).map((key) => THEIR_KEYS[key] ?? key));
      throw new InputError(error.message, { path, cause: error });
    }
  });
}
