import { InputError, textSchema } from "@sondage/core";
import { routeSchema } from "@sondage/instruments";
import { z } from "zod";
import { checkSource, type SourceDocument } from "../file/document.ts";
import { asTyped, variablesSchema } from "./variables.ts";

const mappingSchema = z.record(z.string(), z.unknown());

const followUpSchema = z.union([textSchema, z.object({ text: textSchema, condition: z.string().nullish() })]);

const labelsAsTyped = z.array(z.union([z.string(), z.boolean()])).optional();

const responseSchema = z.union([
  textSchema.transform((type) => ({ type })),
  z.looseObject({ options: labelsAsTyped, taxonomy: labelsAsTyped }),
]);

const questionSchema = z.object({
  text: textSchema,
  follow_ups: z.array(followUpSchema).nullish(),
  response_schema: responseSchema.nullish(),
  extraction_schema: z.union([textSchema, mappingSchema]).nullish(),
});

const questionsSchema = z.array(z.union([textSchema, questionSchema])).min(1, "Give at least one question.");

const clauseSchema = z.object({ ...routeSchema.shape, if: routeSchema.shape.if.unwrap().strip().optional() });

const roundSchema = z.object({
  name: textSchema,
  questions: questionsSchema,
  depends_on: textSchema.nullish(),
  route_when: z.array(clauseSchema).min(1, 'Give at least the "else" clause, or remove this key.').nullish(),
});

// Unlike a study file, this format ignores the keys that it does not know.
const bodySchema = z.object({
  rounds: z.array(roundSchema).min(1, "Give at least one round.").optional(),
  questions: questionsSchema.optional(),
  system_prompt_template: textSchema.nullish(),
});

const manifestSchema = z.object({ variables: variablesSchema.optional() });

export type Question = z.infer<typeof questionSchema>;
export type FollowUp = z.infer<typeof followUpSchema>;
export type Round = z.infer<typeof roundSchema>;

export interface InstrumentFile {
  rounds: Round[];
  system_prompt_template?: string | null;
  /** Values for the placeholders that the user leaves unset. */
  defaults: z.infer<typeof variablesSchema>;
  /** The place in the file of a path that starts at `rounds`. */
  pathTo(path: readonly PropertyKey[]): PropertyKey[];
}

/** Reads an instrument in synthpanel's format, whose body is under `instrument` or at the top. */
export function instrumentFileIn(source: SourceDocument): InstrumentFile {
  const { instrument, ...top } = checkSource(mappingSchema, source);
  const base = instrument === undefined ? [] : ["instrument"];
  // Rounds win, whatever the questions beside them hold.
  const hasRounds = "rounds" in Object(instrument ?? top);
  const schema: z.ZodType<z.infer<typeof bodySchema>> = hasRounds ? bodySchema.omit({ questions: true }) : bodySchema;
  const body =
    base.length > 0 ? checkSource(z.object({ instrument: schema }), source).instrument : checkSource(schema, source);
  const { rounds, questions, system_prompt_template } = body;
  if (!rounds && !questions) {
    const hint =
      "items" in { ...top, ...(instrument as object) } ? ' A file with "items" goes with "sondage run".' : "";
    throw new InputError(`${source.name} has neither "questions" nor "rounds". Give one of them.${hint}`);
  }
  return {
    rounds: rounds ?? [{ name: "default", questions: questions! }],
    system_prompt_template,
    defaults: asTyped(manifestSchema.safeParse(top).data?.variables ?? {}, source, ["variables"]),
    pathTo: (path) => [...base, ...path.slice(rounds ? 0 : 2)],
  };
}
