import { basename } from "node:path";
import {
  amce,
  analyzeConjoint,
  type ConjointAnalysis,
  choiceColumns,
  choiceOptions,
  choiceRows,
  conjointItems,
  conjointSchema,
  ownColumn,
} from "@sondage/conjoint";
import { type Analysis, findColumn, InputError, isMarked, looseName, textSchema } from "@sondage/core";
import { conjointFindings, type HumanComparison } from "@sondage/report";
import { z } from "zod";
import { under } from "../../file/document.ts";
import type { Files } from "../../file/files.ts";
import { markColumns } from "./columns.ts";
import { compareWithPeople, withComparison } from "./human.ts";
import { taskStudyKeys, tasksKind } from "./tasks-kind.ts";

const column = (what: string) => textSchema.optional().describe(what);

const benchmarkSchema = z.strictObject({
  file: textSchema.describe("People's answers: a row for each profile shown, and a column for each attribute."),
  name: textSchema.optional().describe("What the report calls their study. Default: the file's name."),
  outcome: column("The column of choices or ratings. Default: chosen, or for ratings score."),
  respondent: column("The column that says who answered. Default: respondent."),
  weights: column("The column of sampling weights, if there are any."),
  none: column("The column that marks the rows for choosing none, if there are any."),
});

const schema = z.strictObject({
  kind: z.literal("conjoint"),
  ...taskStudyKeys,
  conjoint: conjointSchema.describe("The design."),
  benchmark: benchmarkSchema.optional().describe("People's answers to the same design, to set beside the personas'."),
});

type Spec = z.output<typeof schema>;

/** People's effects. Their rows are not stored. */
type People = Analysis & { name: string };

async function readPeople({ conjoint, benchmark }: Spec, files: Files): Promise<People | null> {
  if (!benchmark) return null;
  const { file, name = basename(file), ...columns } = benchmark;
  const table = await files.table(file);
  if (isMarked(table, "synthetic")) throw new InputError(`${file} is marked synthetic. Name people's answers.`);
  const { outcome, respondent } = choiceOptions(conjoint);
  const all = Object.keys(conjoint.attributes);
  const shared = all.filter((attribute) => findColumn(table, attribute));
  const attributes = shared.length > 0 ? shared : all;
  const { estimates, warnings } = amce(table, { outcome, respondent, ...columns, design: conjoint, attributes });
  return { estimates, warnings, name };
}

export const conjointKind = tasksKind<Spec, People | null, ConjointAnalysis & { human?: HumanComparison }>({
  label: "Conjoint",
  schema,
  key: "conjoint",

  async prepare(spec, { files }) {
    const mark = Object.keys(spec.conjoint.attributes).find((name) => markColumns.includes(looseName(name)));
    if (mark !== undefined) {
      const path = ["conjoint", "attributes", mark];
      throw new InputError(`Every output has a column "${mark}" of its own. Rename the attribute.`, { path });
    }
    return under(["benchmark"], () => readPeople(spec, files));
  },

  questionnaire: ({ conjoint }, options) => conjointItems(conjoint, options),
  columns: ({ conjoint }) => ({ names: choiceColumns(conjoint), model: ownColumn(conjoint, "model") }),
  rows: ({ conjoint }, answers, options) => choiceRows(conjoint, answers, options),

  analyse({ conjoint }, people, table, by) {
    const analysis = analyzeConjoint(table, { ...choiceOptions(conjoint), by });
    return withComparison(analysis, people ? compareWithPeople(analysis, people, people.name) : undefined);
  },

  validation: (people) => people && `The effects were compared with people's in ${people.name}.`,
  findings: (analysis) => conjointFindings(analysis, { synthetic: true, comparison: analysis.human }),
});
