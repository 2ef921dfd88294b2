import {
  maxDiffColumns,
  maxDiffItems,
  maxDiffOptions,
  maxDiffRows,
  maxDiffSchema,
  maxDiffScores,
} from "@sondage/conjoint";
import { maxDiffFindings } from "@sondage/report";
import { z } from "zod";
import { taskStudyKeys, tasksKind } from "./tasks-kind.ts";

export const maxDiffKind = tasksKind({
  label: "MaxDiff",
  schema: z.strictObject({
    kind: z.literal("maxdiff"),
    ...taskStudyKeys,
    maxdiff: maxDiffSchema.describe("The items, and how they are shown."),
  }),
  key: "maxdiff",
  prepare: async () => null,
  questionnaire: ({ maxdiff }, options) => maxDiffItems(maxdiff, options),
  columns: () => ({ names: maxDiffColumns, model: "model" }),
  rows: (_, answers) => maxDiffRows(answers),
  analyse: (_, __, table, by) => maxDiffScores(table, { ...maxDiffOptions, by }),
  findings: (analysis) => maxDiffFindings(analysis, { synthetic: true }),
});
