import { type Contrast, type Fit, type Interval, linearContrasts, scaleContrast, tInterval } from "@sondage/stats";

/** Smooth functions of the coefficients, given their values and gradients, by the delta method. */
export function deltaIntervals(fit: Fit, values: number[], gradients: Contrast[]): Interval[] {
  return linearContrasts(fit, gradients).map(({ std_error, df }, index) =>
    tInterval(values[index]!, std_error ?? Number.NaN, df ?? 0),
  );
}

const logistic = (x: number | null) => (x === null ? null : 1 / (1 + Math.exp(-x)));

/**
 * Each alternative's share, exp(V) / Σ exp(V), given each V and its gradient. Intervals are formed on the log-odds,
 * so they stay within 0 and 1.
 */
export function softmaxIntervals(fit: Fit, utilities: number[], gradients: Contrast[]): Interval[] {
  const odds = utilities.map((own, index) => {
    const rivals = utilities.map((utility, other) => (other === index ? 0 : Math.exp(utility - own)));
    const total = rivals.reduce((sum, rival) => sum + rival, 0);
    const against = gradients.flatMap((gradient, other) => scaleContrast(gradient, -rivals[other]! / total));
    return { value: -Math.log(total), gradient: [...gradients[index]!, ...against] };
  });
  return deltaIntervals(
    fit,
    odds.map(({ value }) => value),
    odds.map(({ gradient }) => gradient),
  ).map((each) => {
    const share = logistic(each.estimate);
    const std_error = each.std_error === null ? null : each.std_error * share! * (1 - share!);
    return { estimate: share, std_error, ci_low: logistic(each.ci_low), ci_high: logistic(each.ci_high) };
  });
}
