import { type ConjointPrompts, conjointPrompts, MAX_GROUPS, type Questionnaire } from "@sondage/conjoint";
import {
  type Analysis,
  counted,
  countStatuses,
  InputError,
  isInputError,
  modelName,
  type Panel,
  type Row,
  suggest,
  type Table,
  tableFromRows,
  textSchema,
} from "@sondage/core";
import {
  checkInstrument,
  type Fielding,
  fieldingKeys,
  type Instrument,
  instrumentPrompts,
  instrumentSchema,
  interview,
  interviewCount,
  type Response,
} from "@sondage/instruments";
import { panelPrompts, panelSchema } from "@sondage/panels";
import type { Findings } from "@sondage/report";
import { z } from "zod";
import { fieldingOf } from "../../fielding.ts";
import { under } from "../../file/document.ts";
import { ASKED_AGAIN, commonKeys, type Kind, type Preparation, type Results } from "../../kind.ts";
import {
  checkAudienceGroups,
  conductPanel,
  expectedPanel,
  type PanelPlan,
  panelData,
  panelModels,
  panelSections,
  preparePanel,
  storedPanel,
} from "../../panel.ts";
import { respondentsText } from "../survey/disclosure.ts";
import { firstInterview } from "../survey/saved.ts";
import { responseColumns } from "../survey/tables.ts";
import { type PersonaColumn, personaColumns } from "./columns.ts";

/** The keys that a conjoint's study file shares with a MaxDiff's. */
export const taskStudyKeys = {
  ...commonKeys,
  ...fieldingKeys,
  panel: panelSchema,
  memory: instrumentSchema.shape.memory,
  system_prompt: instrumentSchema.shape.system_prompt,
  by: z
    .union([textSchema, z.array(textSchema)])
    .optional()
    .describe("Persona attributes whose groups to compare. Several models are always compared."),
};

type TaskStudy = z.output<z.ZodObject<typeof taskStudyKeys>>;

/** What sets a conjoint apart from a MaxDiff. `Own` is whatever it reads from files. */
export interface Exercise<Spec, Own, A extends Analysis> {
  label: string;
  schema: z.ZodType<Spec>;
  /** The study file's key for the design. */
  key: string;
  prepare(spec: Spec, context: Preparation): Promise<Own>;
  questionnaire(spec: Spec, options: { seed: number; prompts?: ConjointPrompts }): Questionnaire;
  /** The columns of the long table, and the one among them that names the model. */
  columns(spec: Spec): { names: string[]; model: string };
  rows(spec: Spec, answers: Response[], options: { prompts: ConjointPrompts }): Iterable<Row>;
  analyse(spec: Spec, own: Own, table: Table, by: string[]): A;
  /** For the methods statement: how the results were checked against people, if they were. */
  validation?(own: Own): string | null;
  findings(analysis: A): Findings;
}

export interface Plan<Spec, Own> {
  spec: Spec;
  own: Own;
  panel: PanelPlan;
  fielding: Fielding;
  /** Answers in one interview. */
  answers: number;
  persona_columns: PersonaColumn[];
}

const prompts = { panels: panelPrompts, instruments: instrumentPrompts, conjoint: conjointPrompts };

/** More than the rows that one answer gives, which keeps the long table in the order of the answers. */
const ROWS_PER_ANSWER = 16;

const groupsOf = (spec: TaskStudy): string[] => [spec.by ?? []].flat();

function instrumentOf({ memory, system_prompt }: TaskStudy, { items }: Questionnaire): Instrument {
  return { memory, system_prompt, items } as Instrument;
}

/** The items are ours, so a fault in one lies in the design, under `key`. */
function checkTasks(instrument: Instrument, key: string, panel?: Panel): void {
  try {
    checkInstrument(instrument, panel);
  } catch (error) {
    throw isInputError(error) && error.path?.[0] === "items" ? new InputError(error.message, { path: [key] }) : error;
  }
}

function checkGroups(spec: TaskStudy, { personas }: Panel): void {
  const known = new Set(personas.flatMap(({ attributes }) => Object.keys(attributes)));
  const refusal = (message: string) => new InputError(message, { path: ["by"] });
  for (const name of groupsOf(spec)) {
    if (!known.has(name)) throw refusal(`No persona has the attribute "${name}". ${suggest(name, known)}`);
    const { size } = new Set(personas.flatMap(({ attributes }) => attributes[name] ?? []));
    if (size > MAX_GROUPS) throw refusal(`"${name}" has ${size} values, and the limit is ${MAX_GROUPS}. Group them.`);
  }
}

/** An answer as the long table needs it: its model named in full, and weighted by that model's part of a blend. */
function forAnalysis(answer: Response, { models = {} }: TaskStudy): Response {
  const { provider, model, weight, model_weight } = answer;
  const total = Object.values(models).reduce((sum, each) => sum + each, 0);
  return {
    ...answer,
    model: modelName({ provider, model }),
    weight: model_weight === undefined ? weight : (weight * model_weight) / total,
  };
}

/** The analysis with its subgroups, else without them, else only the reason. Paid answers always get their report. */
function asFarAsPossible(analyse: (by: string[]) => Analysis, by: string[]): Analysis {
  try {
    return analyse(by);
  } catch (error) {
    if (!isInputError(error)) throw error;
    if (by.length === 0) return { estimates: [], warnings: [`Nothing is estimated. ${error.message}`] };
    const overall = asFarAsPossible(analyse, []);
    if (overall.estimates.length > 0) overall.warnings.push(`The subgroups are left out. ${error.message}`);
    return overall;
  }
}

/** A kind of study in which each persona does a series of drawn tasks. */
export function tasksKind<Spec extends TaskStudy, Own, A extends Analysis>(
  exercise: Exercise<Spec, Own, A>,
): Kind<Spec, Plan<Spec, Own>, Results, typeof prompts> {
  return {
    label: exercise.label,
    schema: exercise.schema,
    prompts,

    async prepare(spec, context) {
      const questionnaire = await under([exercise.key], () => exercise.questionnaire(spec, context));
      const panel = await preparePanel(spec.panel, context);
      const expected = expectedPanel(panel) ?? undefined;
      checkTasks(instrumentOf(spec, questionnaire), exercise.key, expected);
      checkAudienceGroups(spec.panel, groupsOf(spec));
      if (expected) checkGroups(spec, expected);
      const attributes = [...Object.keys(expected?.levels ?? {}), ...groupsOf(spec)];
      return {
        spec,
        panel,
        fielding: fieldingOf(spec, panel),
        own: await exercise.prepare(spec, context),
        answers: questionnaire.items.length,
        persona_columns: personaColumns(attributes, exercise.columns(spec).names),
      };
    },

    models: ({ spec, panel }) => [...Object.keys(spec.models ?? {}), ...panelModels(panel)],
    warnings: ({ panel }) => panel.drawn?.warnings ?? [],
    maxCalls: ({ spec, panel, answers }) => panel.calls + interviewCount(spec, panel.size) * answers,

    tables: ({ spec, persona_columns }) => ({
      choices: [...exercise.columns(spec).names, ...persona_columns.map(({ name }) => name)],
      responses: responseColumns,
    }),

    async conduct(plan, run) {
      const { spec } = plan;
      const { seed, runner, prompts: pinned } = run;
      const panel = await conductPanel(plan.panel, run);
      const personas = new Map(panel.personas.map((persona) => [persona.id, persona]));
      const questionnaire = exercise.questionnaire(spec, { seed, prompts: pinned.conjoint });
      const options = { ...plan.fielding, seed, tailor: questionnaire.tailor, prompts: pinned.instruments };

      // An interview's rows come together.
      const answers: Response[] = [];
      for await (const answer of interview(panel, instrumentOf(spec, questionnaire), runner, options)) {
        run.add("responses", answer.position, answer);
        if (answers.push(forAnalysis(answer, spec)) < plan.answers) continue;
        answers.sort((a, b) => a.position - b.position);
        const { attributes } = personas.get(answer.persona_id)!;
        const about = plan.persona_columns.map(({ name, attribute }) => [name, attributes[attribute] ?? null]);
        let order = answers[0]!.position * ROWS_PER_ANSWER;
        for (const row of exercise.rows(spec, answers.splice(0), { prompts: pinned.conjoint })) {
          run.add("choices", order++, Object.assign(row, Object.fromEntries(about)));
        }
      }
    },

    analyse({ spec, own, panel, persona_columns }, stored) {
      const { names, model } = exercise.columns(spec);
      const columns = [...names, ...persona_columns.map(({ name }) => name)];
      const table = { ...tableFromRows(stored.rows<Row>("choices"), columns), source: "choices.csv" };
      const answerers = table.columns[columns.indexOf(model)]!;
      const by = [
        ...persona_columns.filter(({ attribute }) => groupsOf(spec).includes(attribute)).map(({ name }) => name),
        ...(answerers.type === "text" && answerers.levels.length > 1 ? [model] : []),
      ];
      const analysis = asFarAsPossible((groups) => exercise.analyse(spec, own, table, groups), by);
      return {
        ...analysis,
        counts: countStatuses(stored.rows<Response>("responses")),
        warnings: [...(storedPanel(panel, stored)?.warnings ?? []), ...analysis.warnings],
      };
    },

    conversation: firstInterview,

    disclose: (plan) => ({
      purpose: `Models answered ${counted(plan.answers, "randomly drawn question")} of a ${exercise.key} design as synthetic personas. ${respondentsText(plan)}`,
      memory:
        plan.spec.memory === "full"
          ? "Each persona's tasks were one conversation, so requests carried its earlier tasks and answers."
          : "Each task was put on its own, with none of the persona's earlier tasks.",
      validation: exercise.validation?.(plan.own) ?? null,
      processing: `Replies were matched to the options by program. ${ASKED_AGAIN}`,
      human_data: panelData(plan.panel),
    }),

    report(plan, results, stored) {
      const findings = results.estimates.length > 0 ? exercise.findings(results as Analysis as A) : { sections: [] };
      return { ...findings, sections: [...findings.sections, ...panelSections(plan.panel, stored)] };
    },
  };
}
