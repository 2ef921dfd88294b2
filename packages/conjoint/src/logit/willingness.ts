import type { Analysis, Estimate } from "@sondage/core";
import {
  type Contrast,
  contrastCovariance,
  contrastValue,
  type Interval,
  type Logit,
  levelDifference,
  linearContrasts,
  tQuantile,
} from "@sondage/stats";
import { REFERENCE, UNKNOWN } from "../data/sample.ts";
import { type ChoiceModel, logitRow } from "./model.ts";

/** The change in price that offsets each level against its reference: −β / β_price. */
export function willingnessToPay(model: ChoiceModel): Analysis {
  const { fit, attributes, price } = model;
  if (!price) return { estimates: [], warnings: [] };
  const { ci_high } = linearContrasts(fit, [price.slope])[0]!;
  if (ci_high === null || ci_high >= 0) {
    return {
      estimates: [],
      warnings: [`Willingness to pay is withheld, because the coefficient of ${price.name} is not clearly negative.`],
    };
  }
  const span = price.high - price.low;
  const beyond: string[] = [];
  const estimates = attributes.flatMap(({ name, levels, reference }, term) =>
    levels.map((level, code): Estimate => {
      const labels = { ...logitRow(model, "wtp", name, level), reference: levels[reference]! };
      if (code === reference) return { ...labels, ...REFERENCE };
      const interval = fieller(fit, levelDifference(term, code, reference), price.slope);
      const isBeyond = Math.abs(interval.estimate ?? 0) > span;
      if (isBeyond) beyond.push(`${name} "${level}"`);
      return { ...labels, ...interval, method: isBeyond ? "fieller, outside the tested range" : "fieller" };
    }),
  );
  const warning =
    `Willingness to pay for ${beyond.join(", ")} is outside the tested range: it exceeds the whole gap between ` +
    `the prices shown (${price.low} to ${price.high}), so it is an extrapolation.`;
  return { estimates, warnings: beyond.length > 0 ? [warning] : [] };
}

/**
 * Fieller's interval for the ratio: every w at which β + w·β_price is not significantly different from 0. It is
 * bounded exactly when the price coefficient is significant. The standard error is the delta method's.
 */
function fieller(fit: Logit, worth: Contrast, slope: Contrast): Interval {
  const b = contrastValue(fit, worth);
  const p = contrastValue(fit, slope);
  if (Number.isNaN(b)) return UNKNOWN;
  const varB = contrastCovariance(fit, worth, worth);
  const varP = contrastCovariance(fit, slope, slope);
  const covariance = contrastCovariance(fit, worth, slope);
  const t2 = tQuantile(0.975, fit.clusters - 1) ** 2;
  const quadratic = p * p - t2 * varP;
  const linear = b * p - t2 * covariance;
  const root = Math.sqrt(linear * linear - quadratic * (b * b - t2 * varB));
  const estimate = -b / p;
  return {
    estimate,
    std_error: Math.sqrt(varB + 2 * estimate * covariance + estimate * estimate * varP) / Math.abs(p),
    ci_low: (-linear - root) / quadratic,
    ci_high: (-linear + root) / quadratic,
  };
}
