import { asTable, type Data, InputError, type Panel, type Persona, textSchema } from "@sondage/core";
import { z } from "zod";
import type { InterviewOptions } from "../../ask/session.ts";
import { isSynthesized } from "../../ask/synthesis.ts";
import { planOf } from "../../plan/plan.ts";
import type { Arm, Plan, Question } from "../../plan/types.ts";
import { reportedItem } from "../../reported.ts";
import type { Instrument } from "../../spec/instrument.ts";
import { leaksIn, leakWarning } from "../leaks.ts";
import { type PilotAnswers, readPilotAnswers, refuseToplines } from "./pilot-answers.ts";
import { type Balance, type PilotSample, pilotWeights } from "./pilot-weights.ts";
import { attributeNamed, strataOf } from "./strata.ts";

const SAMPLE_HELP =
  "Say how the people were found: random (a simple random sample), weighted (a probability sample with weights) " +
  "or convenience (volunteers or an opt-in panel).";

/** A study file's `correct:` key. */
export const correctSchema = z
  .strictObject({
    file: textSchema.describe("One row for each person: the panel's fields, and a column named after each item."),
    sample: z.enum(["random", "weighted", "convenience"], SAMPLE_HELP).describe(SAMPLE_HELP),
    weights: textSchema.optional().describe("The column of the people's weights."),
    rake_on: z
      .array(textSchema)
      .optional()
      .describe("The attributes to rake on; by default as many as the pilot bears."),
    by: z.array(textSchema).optional().describe("Also corrects within each level of these attributes."),
  })
  .refine((spec) => spec.sample !== "weighted" || spec.weights !== undefined, {
    path: ["sample"],
    message: "A weighted sample needs its column of weights. Add weights: COLUMN.",
  })
  .refine((spec) => spec.sample !== "random" || spec.rake_on === undefined, {
    path: ["rake_on"],
    message: "A random sample is not raked. Remove rake_on, or declare the sample weighted or convenience.",
  });

export type CorrectSpec = z.infer<typeof correctSchema>;

/** A pilot that has been checked and weighted. It is plain data, and nothing in it depends on a model. */
export interface Pilot {
  /** The people's own personas. */
  panel: Panel;
  answers: PilotAnswers;
  sample: PilotSample;
  /** These have a value for each person, and then for each of the panel's personas. */
  weights: number[];
  clusters: number[];
  raked_on: number[][];
  subgroups: { name: string; levels: string[]; codes: number[] }[];
  balance: Balance[];
  warnings: string[];
}

export interface PilotOptions extends Omit<CorrectSpec, "file" | "weights"> {
  instrument: Instrument;
  panel: Panel;
  /** A persona for each row, with its weight, as `pilotPanel` of `@sondage/panels` makes them. */
  personas: Panel;
}

/** Checks people's answers against the study, and weights them, before any call is made. */
export function preparePilot(data: Data, options: PilotOptions): Pilot {
  const { panel, personas, sample, by = [] } = options;
  const table = asTable(data);
  refuseToplines(table);
  if (table.length < 2 || table.length !== personas.personas.length) {
    throw new InputError(`${table.source ?? "The pilot"} needs at least two people, and one persona for each.`);
  }
  if (panel.personas.some((persona) => persona.model !== undefined)) {
    throw new InputError(
      "Some personas name a model of their own, and the pilot's could not match them. Remove those.",
    );
  }
  const people = personas.personas;
  const plan = planOf(options.instrument);
  const answers = readPilotAnswers(table, plan.questions, panel);
  const corrected = plan.questions.filter(({ id }) => answers.items.some(({ item_id }) => item_id === id));
  checkRounds(plan, corrected);

  const strata = strataOf(panel, people);
  const subgroups = by.map((name, index) => {
    const { levels, codes } = attributeNamed(strata, name, ["by", index]);
    return { name, levels, codes: [...codes] };
  });
  const { weights, rakedOn, balance, warnings } = pilotWeights(strata, people, panel, {
    sample,
    rakeOn: options.rake_on,
  });
  const units = unitsOf(people, panel.personas, sample);
  const leaks = leaksIn(
    panel.personas,
    corrected.map((question) => reportedItem(question, plan)),
  );
  return {
    panel: personas,
    answers,
    sample,
    weights: [...weights, ...units.weights],
    clusters: units.clusters,
    raked_on: rakedOn.map((codes) => [...codes]),
    subgroups,
    balance,
    warnings: [
      ...personas.warnings,
      ...answers.warnings,
      ...leaks.map(leakWarning),
      ...originWarnings(panel),
      ...warnings,
    ],
  };
}

/** The pilot's personas would be given a synthesis of their own, and so be asked something else than the panel. */
function checkRounds(plan: Plan, corrected: Question[]): void {
  const steered = plan.rounds.filter((round) => isSynthesized(round, { ...plan, spec: {} }));
  const late = corrected.find(({ unit }) => steered.some((round) => plan.later.get(round)!.has(unit.block.round)));
  if (!late) return;
  throw new InputError(
    `"${late.id}" depends on a synthesis of the panel's earlier answers, which the pilot's people did not see. ` +
      "Remove its column from the pilot, or ask it in an earlier round.",
  );
}

/**
 * The independent units of both sides, and the panel's weights. Someone who is in a random pilot counts there alone.
 * Taking the members of any other pilot out of the panel would skew what is left of it, so they stay.
 */
function unitsOf(
  people: Persona[],
  personas: Persona[],
  sample: PilotSample,
): { weights: number[]; clusters: number[] } {
  // Two files can use the same ids for different people.
  const identity = ({ source_id, text }: Persona): string => `${source_id}\n${text}`;
  const inPilot = new Set(sample === "random" ? people.map(identity) : []);
  const weights = personas.map((persona) => (inPilot.has(identity(persona)) ? 0 : persona.weight));
  if (!weights.some((weight) => weight > 0)) {
    throw new InputError(
      "Everyone in the panel is also in the pilot, so the model has nothing to add. Draw a larger panel.",
    );
  }
  const units = [people, personas].flatMap((side, index) => side.map(({ source_id }) => `${index} ${source_id}`));
  const codes = new Map([...new Set(units)].map((unit, code) => [unit, code]));
  return { weights, clusters: units.map((unit) => codes.get(unit)!) };
}

/** Options for interviewing `pilot.panel`: its calls are kept apart, and each persona is given its person's arm. */
export function pilotOptions(
  { panel, answers }: Pilot,
  instrument: Instrument,
): Pick<InterviewOptions, "key" | "armOf"> {
  const { experiments } = planOf(instrument);
  const places = new Map(panel.personas.map(({ id }, place) => [id, place]));
  return {
    key: ["pilot"],
    armOf(persona, id) {
      const seen = answers.arms.filter(({ experiment }) => experiment === id);
      const fits = ({ name, levels }: Arm): boolean =>
        seen.every(
          ({ factor, levels: given }) =>
            given[places.get(persona.id)!] === (Object.hasOwn(levels, factor) ? levels[factor] : name),
        );
      return seen.length > 0 ? experiments.find((each) => each.id === id)!.arms.find(fits)?.name : undefined;
    },
  };
}

function originWarnings({ origin, levels }: Panel): string[] {
  const independent = origin.kind === "margins" && Object.keys(levels).length > 1;
  if (!independent) return [];
  return [
    "The panel's attributes are independent of each other, and people's are not. Where the model's answers depend on " +
      "a combination of them, the correction keeps some bias. A panel drawn from microdata avoids that.",
  ];
}
