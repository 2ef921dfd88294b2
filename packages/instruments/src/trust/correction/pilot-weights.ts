import { listed, type Panel, type Persona, range } from "@sondage/core";
import { effectiveSize, holm, independenceTest, type RakingMargin, rakeWeights } from "@sondage/stats";
import { sum } from "simple-statistics";
import type { Breakdown } from "../../summary/subgroups.ts";
import { percent } from "../words.ts";
import { attributeNamed } from "./strata.ts";

export type PilotSample = "random" | "weighted" | "convenience";

/** The pilot beside the panel on one attribute. */
export interface Balance {
  attribute: string;
  /** Holm-adjusted, for the hypothesis that both were drawn from one population. */
  p_value: number | null;
  raked: boolean;
  /** `pilot` has the weights that it came with, and `weighted` those that the correction uses. */
  levels: { level: string; people: number; pilot: number; weighted: number; panel: number }[];
}

export interface PilotWeights {
  weights: Float64Array;
  /** The codes that were raked on, for the people and then the personas. */
  rakedOn: Int32Array[];
  balance: Balance[];
  warnings: string[];
}

/** A level with fewer people than this joins its neighbour. */
const LEAST_IN_LEVEL = 5;
/** Each margin that is fixed costs precision, so the default fixes at most one for this many people. */
const PEOPLE_PER_MARGIN = 8;

/** Weights that make the people stand for the panel's population: as given for a random sample, and otherwise raked. */
export function pilotWeights(
  strata: readonly Breakdown[],
  people: readonly Persona[],
  panel: Panel,
  options: { sample: PilotSample; rakeOn?: readonly string[] },
): PilotWeights {
  const given = Float64Array.from(people, (person) => person.weight);
  const profiles = strata.map((each) => profileOf(each, people, panel.personas));
  const chosen = options.sample === "random" ? [] : candidates(profiles, people.length, options.rakeOn);

  let weights: Float64Array = given;
  const raked = new Map<Profile, RakingMargin & { codes: Int32Array }>();
  for (const profile of chosen) {
    const margin = merged(profile);
    const trial = rakeWeights(people.length, [...raked.values(), margin], { startWeights: given });
    if (margin.shares.length < 2 || !trial.converged) continue;
    raked.set(profile, margin);
    weights = trial.weights;
  }

  const adjusted = holm(profiles.map((profile) => profile.p));
  const balance = profiles.map((profile, index): Balance => {
    const weighted = sharesOf(profile, 0, weights);
    const levels = profile.levels.map((level, code) => ({
      level,
      people: profile.people[code]!,
      pilot: profile.pilot[code]!,
      weighted: weighted[code]!,
      panel: profile.panel[code]!,
    }));
    return { attribute: profile.name, p_value: adjusted[index] ?? null, raked: raked.has(profile), levels };
  });
  const rakedOn = [...raked.values()].map((margin) => margin.codes);
  return { weights, rakedOn, balance, warnings: balanceWarnings(balance, options) };
}

interface Profile extends Breakdown {
  people: number[];
  pilot: number[];
  panel: number[];
  p: number | null;
}

function sharesOf({ codes, levels }: Breakdown, from: number, weights: ArrayLike<number>): number[] {
  const totals = levels.map(() => 0);
  for (let i = 0; i < weights.length; i++) totals[codes[from + i]!]! += weights[i]!;
  const all = sum(totals);
  return totals.map((total) => total / all);
}

function unitSize(personas: readonly Persona[]): number {
  const totals = new Map<string, number>();
  for (const { source_id, weight } of personas) totals.set(source_id, (totals.get(source_id) ?? 0) + weight);
  return effectiveSize(totals.values());
}

function profileOf(strata: Breakdown, people: readonly Persona[], personas: readonly Persona[]): Profile {
  const weightsOf = (side: readonly Persona[]) => side.map((persona) => persona.weight);
  const [pilot, panel] = [sharesOf(strata, 0, weightsOf(people)), sharesOf(strata, people.length, weightsOf(personas))];
  const [n, size] = [unitSize(people), unitSize(personas)];
  const test = independenceTest([pilot.map((share) => share * n), panel.map((share) => share * size)]);
  const counts = sharesOf(strata, 0, Array(people.length).fill(1)).map((share) => Math.round(share * people.length));
  return { ...strata, people: counts, pilot, panel, p: test?.p_value ?? null };
}

/** The attributes that were named, or else as many as the pilot can bear, the least balanced first. */
function candidates(profiles: Profile[], people: number, named: readonly string[] | undefined): Profile[] {
  if (named) return named.map((name, index) => attributeNamed(profiles, name, ["rake_on", index]));
  let margins = 0;
  return profiles
    .toSorted((a, b) => (a.p ?? 1) - (b.p ?? 1))
    .filter((profile, rank) => {
      margins += merged(profile).shares.length - 1;
      return rank === 0 || margins <= people / PEOPLE_PER_MARGIN;
    });
}

/** Joins neighbouring levels until each has enough people and some of the panel, so that nobody gets a weight of 0. */
function merged({ codes, people, panel }: Profile): RakingMargin & { codes: Int32Array } {
  const shares: number[] = [];
  let [count, share] = [0, 0];
  const joined = range(people.length).map((level) => {
    const code = shares.length;
    count += people[level]!;
    share += panel[level]!;
    if (count >= LEAST_IN_LEVEL && share > 0) {
      shares.push(share);
      [count, share] = [0, 0];
    }
    return code;
  });
  const last = Math.max(0, shares.length - 1);
  shares[last] = (shares[last] ?? 0) + share;
  return { codes: codes.map((level) => Math.min(last, joined[level]!)), shares };
}

function balanceWarnings(
  balance: Balance[],
  { sample, rakeOn = [] }: { sample: PilotSample; rakeOn?: readonly string[] },
) {
  const unraked = balance.filter((each) => !each.raked);
  const uneven = unraked.filter((each) => (each.p_value ?? 1) < 0.05).map((each) => each.attribute);
  const failed = unraked.filter((each) => sample !== "random" && rakeOn.includes(each.attribute));
  const absent = balance.flatMap(({ attribute, levels }) =>
    levels
      .filter((row) => row.people === 0 && row.panel >= 0.05)
      .map((row) => `${attribute} ${row.level} (${percent(row.panel)} of the panel)`),
  );
  const remedy =
    sample === "random"
      ? "A random sample of the same population should not. If it is not one, declare it convenience, so that it is raked."
      : "It was not raked on that, so some bias may remain. Choose the attributes with rake_on.";
  return [
    uneven.length > 0 && `The pilot differs from the panel in ${listed(uneven)} by more than chance. ${remedy}`,
    failed.length > 0 && `The pilot is too small to be raked on ${listed(failed.map((each) => each.attribute))}.`,
    absent.length > 0 && `The pilot has nobody with ${listed(absent)}. The model's error for them is unmeasured.`,
  ].filter((warning) => warning !== false);
}
