import { type Estimate, groupBy } from "@sondage/core";
import { heterogeneity, holm, normalQuantile } from "@sondage/stats";
import { sum } from "simple-statistics";
import { measureNames } from "../fidelity/measures.ts";
import { type Conclusion, conclusionsOf, neutralOf, type Stability, stabilityOf } from "./conclusions.ts";

/** One way of running a study, and what it gave. */
export interface Setup {
  name: string;
  /** How it differs from the first set-up, such as `model` or `wording`. */
  source: string;
  estimates: readonly Estimate[];
}

export interface SetupValue extends Pick<Estimate, "ci_low" | "ci_high" | "n"> {
  setup: string;
  source: string;
  estimate: number;
  conclusion: Conclusion | null;
}

/** How far one source moves one estimate, over the first set-up and those of that source. */
export interface Movement {
  source: string;
  /** The highest estimate less the lowest. */
  range: number;
  /** Their spread, as a multiple of what independent samples would show: √(Q / df). `null` without intervals. */
  noise_ratio: number | null;
  df: number;
  /** Cochran's test, with Holm's adjustment over the source's estimates. */
  p_value: number | null;
  beyond_noise: boolean;
}

export interface ComparedEstimate extends Pick<Estimate, "quantity" | "term" | "level" | "group" | "reference"> {
  /** The first is the first set-up's. */
  values: SetupValue[];
  movements: Movement[];
  /** What `above` and `below` refer to. */
  neutral: number | null;
  /** `null` for an estimate that has no neutral value, and so no conclusion. */
  stability: Stability | null;
}

export interface SourceSummary {
  source: string;
  setups: string[];
  estimates: number;
  beyond_noise: number;
  /** Pooled over its estimates. */
  noise_ratio: number | null;
}

export interface Robustness {
  /** The source that moves the estimates most comes first. */
  sources: SourceSummary[];
  compared: ComparedEstimate[];
}

const ALPHA = 0.05;
const Z = normalQuantile(1 - ALPHA / 2);
const DIAGNOSTICS = new Set<string>([...measureNames, "first_option_effect"]);

/** Such an estimate is about an item's answers, and is not one of them. */
export const isDiagnostic = ({ quantity }: Pick<Estimate, "quantity">): boolean => DIAGNOSTICS.has(quantity);

const keyOf = ({ quantity, term, level, group, reference }: Estimate): string =>
  JSON.stringify([quantity, term, level, group, reference]);

/** The whole panel's estimates, each once. A treatment effect is among them, though its arm is its group. */
function headlines(estimates: readonly Estimate[]): Map<string, Estimate> {
  const overall = estimates.filter(({ quantity, level, reference, estimate, source, by = {} }) => {
    if (estimate === null || source === "human" || isDiagnostic({ quantity })) return false;
    if (quantity === "amce" && level === reference) return false;
    return Object.keys(by).length === (/^(share|mean)_effect$/.test(quantity) ? 1 : 0);
  });
  return new Map([...groupBy(overall, keyOf)].map(([key, [first]]) => [key, first!]));
}

function movementOf(source: string, values: SetupValue[]): Movement {
  const points = values.map(({ estimate }) => estimate);
  // From the interval, since a share of 0 or 1 has no standard error and is still uncertain.
  const errors = values.map(({ ci_low, ci_high }) => ((ci_high ?? Number.NaN) - (ci_low ?? Number.NaN)) / (2 * Z));
  const test = errors.every((error) => error > 0) ? heterogeneity(points, errors) : null;
  return {
    source,
    range: Math.max(...points) - Math.min(...points),
    noise_ratio: test && Math.sqrt(test.q / test.df),
    df: values.length - 1,
    p_value: test?.p_value ?? null,
    beyond_noise: false,
  };
}

/** Adjusts the tests of one source's movements, and sums them up. */
function settleSource(source: string, setups: readonly Setup[], movements: Movement[]): SourceSummary {
  for (const [index, p_value] of holm(movements.map((each) => each.p_value)).entries()) {
    Object.assign(movements[index]!, { p_value, beyond_noise: p_value !== null && p_value < ALPHA });
  }
  const tested = movements.filter((each) => each.noise_ratio !== null);
  const q = sum(tested.map(({ noise_ratio, df }) => noise_ratio! ** 2 * df));
  return {
    source,
    setups: setups.map(({ name }) => name),
    estimates: movements.length,
    beyond_noise: movements.filter((each) => each.beyond_noise).length,
    noise_ratio: tested.length > 0 ? Math.sqrt(q / sum(tested.map(({ df }) => df))) : null,
  };
}

/**
 * For each estimate of the first set-up that another also gives: how much each source moves it, against the noise of
 * drawing another sample, and whether its conclusion holds. `midpoints` gives each scale's neutral mean, by item.
 */
export function compareSetups(
  setups: readonly Setup[],
  midpoints: ReadonlyMap<string, number> = new Map(),
): Robustness {
  const read = setups.map(({ name, source, estimates }) => {
    const byKey = headlines(estimates);
    return { name, source, byKey, conclusions: conclusionsOf([...byKey.values()], midpoints) };
  });
  const compared = [...(read[0]?.byKey ?? [])].flatMap(([key, base]): ComparedEstimate[] => {
    const values = read.flatMap(({ name, source, byKey, conclusions }): SetupValue[] => {
      const row = byKey.get(key);
      if (!row) return [];
      const { estimate, ci_low, ci_high, n } = row;
      return [
        { setup: name, source, estimate: estimate!, ci_low, ci_high, n, conclusion: conclusions.get(row) ?? null },
      ];
    });
    const [first, ...others] = values as [SetupValue, ...SetupValue[]];
    if (others.length === 0) return [];
    const { quantity, term, level, group, reference } = base;
    const movements = [...groupBy(others, ({ source }) => source)].map(([source, own]) =>
      movementOf(source, [first, ...own]),
    );
    const stability = first.conclusion && stabilityOf(values.map(({ conclusion }) => conclusion ?? "unclear"));
    const neutral = neutralOf(base, midpoints) ?? null;
    return [{ quantity, term, level, group, reference, values, movements, neutral, stability }];
  });
  const movements = groupBy(
    compared.flatMap((each) => each.movements),
    ({ source }) => source,
  );
  const sources = [...groupBy(setups.slice(1), ({ source }) => source)].map(([source, own]) =>
    settleSource(source, own, movements.get(source) ?? []),
  );
  return { sources: sources.sort((a, b) => (b.noise_ratio ?? 0) - (a.noise_ratio ?? 0)), compared };
}
