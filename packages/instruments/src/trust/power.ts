import { type Analysis, checked, type Estimate, InputError } from "@sondage/core";
import {
  breakEvenCorrelation,
  cheapestSplit,
  meanPower,
  mixedEffectiveSize,
  sharePower,
  solvePower,
} from "@sondage/stats";
import { z } from "zod";

const SOURCE_HELP =
  "Give the variance source. Say where the spread of people's answers comes from: pilot (people that you asked), published (an earlier study " +
  "of people) or assumed. Personas vary less than people do, so their spread would give too small a sample.";

const positive = z.number().positive("This must be above 0.");
const fraction = z.number().gt(0, "This must be above 0.").lt(1, "This must be below 1: write 50% as 0.5.");

export const powerSchema = z.strictObject({
  sd: positive.optional().describe("For a mean: the standard deviation of people's answers."),
  share: fraction.optional().describe("For a share: its value in the control group."),
  variance_source: z.enum(["pilot", "published", "assumed"], SOURCE_HELP).describe(SOURCE_HELP),
  effect: z.number().optional().describe("The difference to detect, in the outcome's own units."),
  n: z.int().min(2, "Give at least 2.").max(1e9).optional().describe("People in each group."),
  power: fraction.default(0.8),
  alpha: fraction.max(0.5).default(0.05),
  sides: z.literal([1, 2]).default(2),
  groups: z.literal([1, 2]).default(2).describe("2 compares two arms; 1 compares one sample with a fixed value."),
  correlation: z.number().min(0).lt(1).optional().describe("Between people's answers and their personas' answers."),
  cost_ratio: positive.optional().describe("The cost of one persona over the cost of one person."),
  personas: z.int().min(0).optional().describe("With n: further personas in each group."),
});

export type PowerSpec = z.input<typeof powerSchema>;
type Spec = z.output<typeof powerSchema>;

interface Solution {
  /** People in each group, without a model. */
  n: number;
  effect: number;
  power: number;
}

export interface PowerPlan extends Analysis, Solution {
  solved: keyof Solution;
  inputs: Spec;
  /** The same question if the stated spread is off. */
  sensitivity: (Solution & { sd?: number; share?: number })[];
  /** The cheapest way to that power with a model, for each group. `cost` is relative to people alone. */
  mixed: { people: number; personas: number; cost: number; break_even_correlation: number } | null;
}

/** The sample size for an effect, the power of a size, or the effect that a size can detect: whichever is left out. */
export function planPower(input: PowerSpec): PowerPlan {
  const spec = checked(powerSchema, input, "Power");
  checkQuestion(spec);
  const solved = spec.n === undefined ? "n" : spec.effect === undefined ? "effect" : "power";
  const solution = solve(spec);
  if (!solution) {
    throw new InputError(
      `No ${solved === "n" ? "sample of up to a billion" : "possible effect"} reaches that power. Ask for less, or change the design.`,
    );
  }
  const variants = spec.sd
    ? [0.8, 1, 1.25].map((factor) => ({ sd: spec.sd! * factor }))
    : [-0.1, 0, 0.1].map((shift) => ({ share: Number((spec.share! + shift).toFixed(10)) }));
  const sensitivity = variants.flatMap((variant) => {
    const other = solve({ ...spec, ...variant });
    return other ? [{ ...variant, ...other }] : [];
  });
  const mixed = spec.cost_ratio === undefined ? null : mixedDesign(solution.n, spec.correlation!, spec.cost_ratio);
  const warnings = [];
  if (mixed?.personas === 0) {
    warnings.push(`At this cost, personas pay only above a correlation of ${mixed.break_even_correlation.toFixed(2)}.`);
  }
  return {
    solved,
    ...solution,
    inputs: spec,
    sensitivity,
    mixed,
    estimates: [estimateOf(spec, solved, solution)],
    warnings,
  };
}

function checkQuestion(spec: Spec): void {
  const given = (key: keyof Spec): boolean => spec[key] !== undefined;
  const end = (spec.share ?? 0.5) + (spec.effect ?? 0);
  const faults: [boolean, string][] = [
    [given("sd") === given("share"), "Give either sd, for a mean, or share, for a share."],
    [!given("effect") && !given("n"), "Give the effect to detect, the size n of each group, or both."],
    [spec.effect === 0, "No sample can detect an effect of 0. Give the smallest effect that would matter."],
    [given("share") && (end < 0 || end > 1), "The share plus the effect must lie from 0 to 1: write 5 points as 0.05."],
    [spec.power <= spec.alpha, "The power must be above alpha."],
    [given("personas") && !given("n"), "A number of personas needs n. For the cheapest split, give the cost ratio."],
    [given("cost_ratio") && given("n"), "The cheapest split is found for an effect. Leave out n, or the cost ratio."],
    [
      given("correlation") !== (given("cost_ratio") || given("personas")),
      "A mixed design needs the correlation, and with it either the cost ratio or the number of personas.",
    ],
  ];
  const fault = faults.find(([found]) => found);
  if (fault) throw new InputError(fault[1]);
}

function solve(spec: Spec): Solution | null {
  const { sd, share = 0.5, n, effect } = spec;
  if (!sd && [share, share + (effect ?? 0)].some((value) => value < 0 || value > 1)) return null;
  const powerAt = (size: number, difference: number): number =>
    sd ? meanPower(size, difference / sd, spec) : sharePower(size, share, share + difference, spec);
  if (n === undefined) {
    const size = solvePower((each) => powerAt(each, effect!), spec.power, 2, 1e9);
    return size === null ? null : { n: Math.ceil(size), effect: effect!, power: powerAt(Math.ceil(size), effect!) };
  }
  const size = mixedEffectiveSize(n, spec.personas ?? 0, spec.correlation ?? 0);
  if (effect !== undefined) return { n, effect, power: powerAt(size, effect) };
  const least = solvePower((each) => powerAt(size, each), spec.power, 0, sd ? 1000 * sd : 1 - share);
  return least === null ? null : { n, effect: least, power: spec.power };
}

function mixedDesign(size: number, correlation: number, costRatio: number): PowerPlan["mixed"] {
  const split = cheapestSplit(size, correlation, costRatio);
  const [people, personas] = [Math.ceil(split.humans), Math.ceil(split.predictions)];
  const cost = (people + costRatio * (people + personas)) / size;
  const best = cost < 1 ? { people, personas, cost } : { people: size, personas: 0, cost: 1 };
  return { ...best, break_even_correlation: breakEvenCorrelation(costRatio) };
}

function estimateOf(spec: Spec, solved: keyof Solution, solution: Solution): Estimate {
  return {
    quantity: { n: "sample_size", effect: "detectable_effect", power: "power" }[solved],
    term: spec.sd ? "mean" : "share",
    level: null,
    group: null,
    estimate: solution[solved],
    std_error: null,
    ci_low: null,
    ci_high: null,
    n: solution.n,
    method: spec.sd ? "noncentral t" : "normal approximation",
  };
}
