import { type Analysis, type Estimate, groupBy, grouping } from "@sondage/core";
import { sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import type { GaborGrangerItem } from "../items/pricing.ts";
import type { Unit } from "../plan/types.ts";
import type { Answer } from "../response.ts";
import type { Asked, ItemAnswers, SurveyAnswers, ValidAnswer } from "../summary/answers.ts";
import { type Breakdown, factorSplits, splitsOf, subgroupsOf } from "../summary/subgroups.ts";
import { gaborGranger } from "./gabor-granger.ts";
import type { PriceCurve, PricingMethod } from "./pricing-method.ts";
import { vanWestendorp } from "./van-westendorp.ts";
import { sampleOf } from "./weights.ts";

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
export function pricing(answers: SurveyAnswers, breakdowns: readonly Breakdown[] = []): PricingAnalysis {
  const items = [...groupBy(answers.items, ({ question }) => question.unit)].flatMap(
    ([unit, parts]): PricingResult[] => {
      const method = methodOf(unit);
      if (!method) return [];
      const { complete, started } = answerSets(parts);
      const { experiment } = parts[0]!.question;
      const groups = [...factorSplits(experiment), ...splitsOf(answers, breakdowns, experiment)]
        .map((split) => subgroupsOf(complete, split))
        .filter((each) => each.length > 1);
      const sampled = (members: AnswerSet[]) =>
        [members.map(({ set }) => set), sampleDesign(members.length, sampleOf(members, answers))] as const;

      const estimates = [{ by: {}, members: complete }, ...groups.flat()].flatMap(({ by, members }) => {
        const [sets, design] = sampled(members);
        const contradictions = sets.map((set) => Number(!method.isConsistent(set)));
        const share = shareEstimate(weightedMean(design, contradictions));
        const rows = [...method.estimates(sets, design), { quantity: "inconsistent_share", level: null, ...share }];
        return rows.map((row) => ({ term: unit.item.id, ...grouping(by), ...row }));
      });
      const consistent = complete.filter(({ set }) => method.isConsistent(set)).length;
      return [
        {
          item: unit.item.id,
          method: unit.item.type as PricingResult["method"],
          unit: (unit.item as { unit?: string }).unit ?? null,
          counts: { consistent, inconsistent: complete.length - consistent, incomplete: started - complete.length },
          curves: method.curves(...sampled(complete)),
          estimates,
        },
      ];
    },
  );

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

/** An interview's answer to an item's first part, with its answers to all the parts in their order. */
type AnswerSet = ValidAnswer & { set: Answer[] };

/** The interviews with a valid answer to every part, and how many were asked any part. */
function answerSets(parts: ItemAnswers[]): { complete: AnswerSet[]; started: number } {
  const interviewOf = ({ persona, model, replicate }: Asked): string => `${persona} ${model} ${replicate}`;
  const interviews = groupBy(
    parts.flatMap(({ valid }) => valid),
    interviewOf,
  );
  const complete = [...interviews.values()].flatMap((own) =>
    own.length === parts.length ? { ...own[0]!, set: own.map(({ answer }) => answer) } : [],
  );
  const started = new Set([...interviews.keys(), ...parts.flatMap(({ lost }) => lost.map(interviewOf))]);
  return { complete, started: started.size };
}
