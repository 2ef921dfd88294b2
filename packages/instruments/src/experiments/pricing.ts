import { type Analysis, type Estimate, grouping, range } from "@sondage/core";
import { type SampleDesign, sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import { codesOf } from "../codes.ts";
import type { GaborGrangerItem } from "../items/pricing.ts";
import { planOf } from "../plan/plan.ts";
import type { Unit } from "../plan/types.ts";
import type { Response } from "../response.ts";
import type { Instrument } from "../spec/instrument.ts";
import { gaborGranger } from "./gabor-granger.ts";
import type { PriceCurve, PricingMethod } from "./pricing-method.ts";
import { askedRows, type BreakdownOptions, splitterOf } from "./subgroups.ts";
import { factorsOf } from "./trial.ts";
import { vanWestendorp } from "./van-westendorp.ts";
import { answerWeights } from "./weights.ts";

export interface PricingResult {
  item: string;
  method: "van_westendorp" | "gabor_granger";
  unit: string | null;
  /** Sets of answers, one for each persona, model and replicate. An `incomplete` set lacks a valid answer. */
  counts: { consistent: number; inconsistent: number; incomplete: number };
  curves: PriceCurve[];
  estimates: Estimate[];
}

export interface PricingAnalysis extends Analysis {
  items: PricingResult[];
}

/** Past this share of inconsistent sets of answers, the model has probably not followed the questions. */
const DOUBTFUL = 0.2;

/** Price points, demand and inconsistent answers for each `van_westendorp` and `gabor_granger` item. */
export function pricing(
  responses: Iterable<Response>,
  instrument: Instrument,
  options: BreakdownOptions = {},
): PricingAnalysis {
  const plan = planOf(instrument);
  const units = [...new Set(plan.questions.map((question) => question.unit))].filter(methodOf);
  const asked = askedRows(
    responses,
    units.flatMap((unit) => unit.slots.map((slot) => slot.id)),
  );
  const split = splitterOf(options, plan.experiments.flatMap(factorsOf));

  const items = units.map((unit): PricingResult => {
    const method = methodOf(unit)!;
    const started = answerSets(unit.slots.map((slot) => asked.get(slot.id)!));
    const sets = started.filter((set) => set.filter((row) => row.status === "valid").length === unit.slots.length);
    const firsts = sets.map((set) => set[0]!);
    const inconsistent = Float64Array.from(sets, (set) => Number(!method.isConsistent(set)));
    const { experiment } = unit.slots[0]!;
    const names = new Set([...(experiment ? factorsOf(experiment) : []).map(([name]) => name), ...(options.by ?? [])]);
    const groups = [...names].map((name) => split(firsts, name)).filter((each) => each.length > 1);

    const estimates = [{ by: {}, members: range(sets.length) }, ...groups.flat()].flatMap(({ by, members }) => {
      const own = members.map((index) => sets[index]!);
      const design = designOf(own);
      const share = shareEstimate(
        weightedMean(
          design,
          members.map((index) => inconsistent[index]!),
        ),
      );
      const rows = [...method.estimates(own, design), { quantity: "inconsistent_share", level: null, ...share }];
      return rows.map((row) => ({ term: unit.item.id, ...grouping(by), ...row }));
    });
    const count = inconsistent.reduce((a, b) => a + b, 0);
    return {
      item: unit.item.id,
      method: unit.item.type as PricingResult["method"],
      unit: (unit.item as { unit?: string }).unit ?? null,
      counts: { consistent: sets.length - count, inconsistent: count, incomplete: started.length - sets.length },
      curves: method.curves(sets, designOf(sets)),
      estimates,
    };
  });

  const warnings = items.flatMap(({ item, counts: { consistent, inconsistent } }) =>
    inconsistent > DOUBTFUL * (consistent + inconsistent)
      ? `${inconsistent} of ${consistent + inconsistent} sets of answers to "${item}" contradict themselves. Do not rely on its prices; try a stronger model.`
      : [],
  );
  return { estimates: items.flatMap((item) => item.estimates), warnings, items };
}

function methodOf({ item }: Unit): PricingMethod | undefined {
  if (item.type === "van_westendorp") return vanWestendorp;
  return item.type === "gabor_granger" ? gaborGranger(item as unknown as GaborGrangerItem) : undefined;
}

/** Each interview's answers to an item's parts, in their order. One that was not reached is left out. */
function answerSets(parts: Response[][]): Response[][] {
  const sets = new Map<string, Response[]>();
  for (const row of parts.flat()) {
    if (row.status === "pending") continue;
    const key = JSON.stringify([row.persona_id, row.provider, row.model, row.replicate]);
    if (!sets.has(key)) sets.set(key, []);
    sets.get(key)!.push(row);
  }
  return [...sets.values()];
}

function designOf(sets: Response[][]): SampleDesign {
  const rows = sets.map((set) => set[0]!);
  return sampleDesign(rows.length, { weights: answerWeights(rows), clusters: codesOf(rows, (row) => row.source_id) });
}
