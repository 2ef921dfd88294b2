import {
  analyseMaterials,
  type Material,
  type MaterialsPlan,
  type MaterialsResults,
  type MaterialsRun,
  materialRows,
  materialsModels,
  materialsPrompts,
  materialsShape,
  maxMaterialsCalls,
  planMaterials,
  type Rating,
  ratingRows,
  runMaterials,
} from "@sondage/materials";
import { materialsFindings } from "@sondage/report";
import { z } from "zod";
import { under } from "../../file/document.ts";
import { commonKeys, type Kind, type Stored } from "../../kind.ts";
import { discloseMaterials } from "./disclosure.ts";

const schema = z.strictObject({ ...commonKeys, kind: z.literal("materials"), ...materialsShape });

const prompts = { materials: materialsPrompts };

const RATING = [
  "rater",
  "dimension",
  "rating",
  "scale_min",
  "scale_max",
  "rater_model",
  "persona",
  "status",
  "response_text",
];
const PROVENANCE = ["status", "generator", "served_model", "version", "replicate", "system", "prompt", "response_text"];
const LINEAGE = ["revision", "replaces", "reason"];

/** A stored text: its row in the table, with the material itself beside the columns. */
export interface StoredText {
  material: Material;
  attention: string | null;
}

function storedTexts(stored: Stored, table = "materials"): Material[] {
  return Array.from(stored.rows<StoredText>(table), (row) => row.material);
}

function storedRun(stored: Stored): MaterialsRun {
  return {
    materials: storedTexts(stored),
    retired: storedTexts(stored, "retired"),
    ratings: [...stored.rows<Rating>("responses")],
    screening: [...stored.rows<Rating>("screening")],
  };
}

export const materialsKind: Kind<z.output<typeof schema>, MaterialsPlan, MaterialsResults, typeof prompts> = {
  label: "Experimental materials",
  schema,
  prompts,
  disclose: discloseMaterials,
  warnings: (plan) => plan.warnings,
  models: materialsModels,
  maxCalls: maxMaterialsCalls,

  withoutModels: (spec) => ({
    ...spec,
    generate: spec.generate && { ...spec.generate, models: undefined },
    raters: { ...spec.raters, models: undefined },
  }),

  async prepare(spec, { files }) {
    const read = (key: string, name?: string) =>
      name === undefined ? undefined : under([key], () => files.table(name));
    const texts = await read("texts", typeof spec.texts === "object" ? spec.texts.file : spec.texts);
    return planMaterials(spec, { texts, humanRatings: await read("human_ratings", spec.human_ratings) });
  },

  tables({ spec, factors }) {
    const design = [...new Set(["material_id", "condition", ...factors])];
    const provenance = spec.generate ? [...PROVENANCE, ...LINEAGE] : [];
    const selects = spec.keep !== undefined;
    return {
      ...(spec.dimensions && { responses: [...design, ...RATING] }),
      materials: [...design, "text", "attention", ...provenance],
      ...((selects || spec.repair > 0) && { retired: [...design, "text", ...provenance] }),
      ...(selects && { screening: [...design, ...RATING] }),
    };
  },

  async conduct(plan, { runner, seed, prompts, add }) {
    const { factors, spec } = plan;
    const run = await runMaterials(plan, runner, { seed, prompts: prompts.materials });
    const reasons = new Map(
      analyseMaterials(plan, run).attention.map((each) => [each.material_id, each.reasons.join(" ")]),
    );
    for (const [table, materials] of [
      ["materials", run.materials],
      ["retired", run.retired],
    ] as const) {
      for (const [i, row] of materialRows({ factors, materials }).entries()) {
        add(table, i, { ...row, attention: reasons.get(materials[i]!.material_id) ?? null, material: materials[i] });
      }
    }
    for (const [table, ratings] of [
      ["responses", run.ratings],
      ["screening", run.screening],
    ] as const) {
      for (const [i, row] of ratingRows({ factors, scale: spec.scale, ratings, warnings: [] }).entries()) {
        add(table, i, { ...row, levels: ratings[i]!.levels });
      }
    }
  },

  analyse: (plan, stored) => analyseMaterials(plan, storedRun(stored)),

  report: (_, results, stored) =>
    materialsFindings(results, { materials: storedTexts(stored), retired: storedTexts(stored, "retired") }),
};
