import { groupBy, type Runner, type Status } from "@sondage/core";
import { hasLevels } from "../analysis/dimension-model.ts";
import { groupingsOf, resolveTargets } from "../analysis/targets.ts";
import type { Flag } from "../checks/check.ts";
import { checkMaterials } from "../checks/run.ts";
import { generateMaterials, type Revision, regenerateMaterials } from "../generate.ts";
import type { Material, MaterialSet } from "../material.ts";
import type { RunOptions } from "../prompts.ts";
import { type RateOptions, rateMaterials } from "../rate.ts";
import type { Rating } from "../rating.ts";
import type { MaterialsPlan } from "./plan.ts";
import { bestTexts } from "./select.ts";

export interface MaterialsRun {
  /** The final texts, and the model ratings by which they are judged. */
  materials: Material[];
  ratings: Rating[];
  /** Texts that were replaced or not chosen. */
  retired: Material[];
  /** With `keep`: the ratings by which texts were chosen. No estimate uses them. */
  screening: Rating[];
}

const isUnanswered = (status: Status | undefined): boolean => status === "failed" || status === "pending";

const isUnfinished = (set: MaterialSet): boolean => set.materials.some((each) => isUnanswered(each.provenance?.status));

/** Writes, repairs, rates and chooses texts. A step that depends on a whole earlier one waits until that is answered. */
export async function runMaterials(plan: MaterialsPlan, runner: Runner, options: RunOptions): Promise<MaterialsRun> {
  const { spec, origin, factors } = plan;
  const flagsOf = (set: MaterialSet): Flag[] => checkMaterials(set, spec.checks).flags;
  let set =
    "design" in origin ? await generateMaterials(origin.design, spec.generate!, runner, options) : origin.supplied;
  let retired: Material[] = [];
  for (let round = 0; round < spec.repair && !isUnfinished(set); round++) {
    const revisions = revisionsFor(set, flagsOf(set));
    if (revisions.length === 0) break;
    const next = await regenerateMaterials(set, revisions, runner, options);
    [set, retired] = [next.set, retired.concat(next.retired)];
  }
  const { dimensions, scale, raters, keep } = spec;
  if (!dimensions || (spec.repair > 0 && isUnfinished(set))) {
    return { materials: set.materials, ratings: [], retired, screening: [] };
  }

  const groupings = groupingsOf(set.materials, factors);
  const targets = resolveTargets(spec.targets, groupings, Object.keys(dimensions));
  const intended: RateOptions["intended"] = ({ levels }, dimension) =>
    targets.some((target) => target.dimension === dimension && hasLevels(levels, target.group.levels));
  const rate = async (texts: MaterialSet, round?: string): Promise<Rating[]> =>
    (await rateMaterials(texts, { dimensions, scale, raters }, runner, { ...options, round, intended })).ratings;

  const first = await rate(set);
  if (keep === undefined || isUnfinished(set) || first.some((each) => isUnanswered(each.status))) {
    return { materials: set.materials, ratings: first, retired, screening: [] };
  }
  const flagged = new Set(flagsOf(set).map((flag) => flag.material_id));
  const chosen = bestTexts(set, first, targets, { keep, flagged });
  const kept = new Set(chosen.materials);
  return {
    materials: chosen.materials,
    ratings: await rate(chosen, "confirmation"),
    retired: retired.concat(set.materials.filter((each) => !kept.has(each))),
    screening: first,
  };
}

/** Texts with a fault that the writer can be told to avoid, and those with no usable reply. A refusal stands. */
function revisionsFor(set: MaterialSet, flags: Flag[]): Revision[] {
  const byText = groupBy(flags, (flag) => flag.material_id);
  return set.materials.flatMap(({ material_id, provenance }) => {
    const own = byText.get(material_id) ?? [];
    const advice = own.flatMap((flag) => flag.advice ?? []).join(" ");
    if (!advice && provenance?.status !== "invalid") return [];
    return [{ material_id, reason: own.map((flag) => flag.reason).join(" "), advice }];
  });
}
