import { type SampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import { buyingOptions, type GaborGrangerItem } from "../items/pricing.ts";
import { type Answer, chanceOf } from "../response.ts";
import type { PricingMethod } from "./pricing-method.ts";

/** Inconsistent sets are counted and kept: leaving them out would keep just those who answer alike at every price. */
export function gaborGranger(item: GaborGrangerItem): PricingMethod {
  const buying = buyingOptions(item);
  const chance = (answer: Answer): number => buying.reduce((sum, label) => sum + chanceOf(answer, label), 0);
  const demand = (sets: Answer[][], design: SampleDesign) =>
    item.prices.map((price, step) => ({
      price,
      share: shareEstimate(
        weightedMean(
          design,
          sets.map((set) => chance(set[step]!)),
        ),
      ),
    }));

  return {
    isConsistent(set) {
      const buys = set.map((row) => chance(row) > 0.5);
      return buys.every((does, step) => !does || step === 0 || buys[step - 1]);
    },
    estimates(sets, design) {
      const steps = demand(sets, design);
      const revenue = steps.map(({ price, share }) => {
        const times = (value: number | null) => (value === null ? null : value * price);
        const { estimate, std_error, ci_low, ci_high } = share;
        const scaled = {
          estimate: times(estimate),
          std_error: times(std_error),
          ci_low: times(ci_low),
          ci_high: times(ci_high),
        };
        return { quantity: "revenue", level: String(price), ...share, ...scaled };
      });
      return [...steps.map(({ price, share }) => ({ quantity: "demand", level: String(price), ...share })), ...revenue];
    },
    curves(sets, design) {
      const points = demand(sets, design).flatMap(({ price, share }) =>
        share.estimate === null ? [] : { price, share: share.estimate },
      );
      return [{ name: "would buy", points }];
    },
  };
}
