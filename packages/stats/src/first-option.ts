import type { Random } from "@sondage/core";
import { normalCdf } from "./distributions.ts";
import { type Interval, tInterval } from "./interval.ts";

/** Independent answers to one question, each with the option that was shown first. */
export interface OrderedAnswers {
  options: number;
  /** The index of the option that each unit saw first. */
  first: ArrayLike<number>;
  /** Unit by option, row after row: 1 for the chosen option, or the chance that was stated for each. */
  answers: ArrayLike<number>;
}

/** `estimate` is `observed − expected`. */
export interface FirstOptionEffect extends Interval {
  /** The share of answers that went to the option shown first. */
  observed: number;
  /** That share if the same answers had been given whatever the order. */
  expected: number;
  p_value: number;
  method: "permutation" | "permutation, normal approximation";
}

const MOST_PERMUTATIONS = 4999;
/** Besag and Clifford (1991): stopping after this many extreme permutations keeps the p-value valid. */
const ENOUGH_EXTREMES = 50;
/** With this many informative units for each first option, the permutation distribution is close to normal. */
const NORMAL_FROM = 40;

/**
 * How much being shown first adds to an option's share, with a two-sided test that reassigns the orders at random, and
 * so holds in samples of any size. `null` with fewer than four units or two different first options.
 */
export function firstOptionEffect(data: OrderedAnswers, random: Random): FirstOptionEffect | null {
  const { options, first, answers } = data;
  const n = first.length;
  const led = new Array<number>(options).fill(0);
  const chosen = new Array<number>(options).fill(0);
  let hits = 0;
  for (let unit = 0; unit < n; unit++) {
    led[first[unit]!]! += 1 / n;
    hits += answers[unit * options + first[unit]!]!;
    for (let k = 0; k < options; k++) chosen[k]! += answers[unit * options + k]! / n;
  }
  const leaders = led.flatMap((share, k) => (share > 0 ? [k] : []));
  if (n < 4 || leaders.length < 2) return null;

  const expected = leaders.reduce((sum, k) => sum + led[k]! * chosen[k]!, 0);
  const effect = hits / n - expected;
  let influence = 0;
  let nullVariance = 0;
  for (let unit = 0; unit < n; unit++) {
    let own = 0;
    for (const k of leaders) own += led[k]! * answers[unit * options + k]!;
    for (const k of leaders) {
      const centred = answers[unit * options + k]! - own - chosen[k]! + expected;
      // Hoeffding's (1951) variance of a sum over a random permutation.
      nullVariance += (led[k]! * centred ** 2 * n) / (n - 1);
      if (k === first[unit]) influence += (centred - effect) ** 2;
    }
  }
  // The added 1 does what Wilson's z²/4 does for a share: unanimous answers still leave some doubt.
  const interval = tInterval(effect, Math.sqrt((influence + 1) / (n * (n - 1))), n - 1);
  return {
    ...interval,
    ci_low: Math.max(-expected, interval.ci_low!),
    ci_high: Math.min(1 - expected, interval.ci_high!),
    observed: hits / n,
    expected,
    ...permutationTest(data, leaders, effect * n, nullVariance, random),
  };
}

function permutationTest(
  data: OrderedAnswers,
  leaders: number[],
  excess: number,
  variance: number,
  random: Random,
): Pick<FirstOptionEffect, "p_value" | "method"> {
  if (variance < 1e-12) return { p_value: 1, method: "permutation" };
  const { options, first, answers } = data;
  const { usual, unusual } = splitOffUsual(data, leaders);
  if (unusual.length > NORMAL_FROM * leaders.length) {
    const continuity = unusual.every((unit) => Number.isInteger(answers[unit * options + leaders[0]!])) ? 0.5 : 0;
    const z = Math.max(0, Math.abs(excess) - continuity) / Math.sqrt(variance);
    return { p_value: 2 * normalCdf(-z), method: "permutation, normal approximation" };
  }

  const gain = (unit: number, k: number): number => answers[unit * options + k]! - answers[usual * options + k]!;
  const centre = unusual.reduce((sum, unit) => sum + gain(unit, first[unit]!), 0) - excess;
  const orders = Int32Array.from(first);
  let extremes = 0;
  for (let drawn = 1; drawn <= MOST_PERMUTATIONS; drawn++) {
    let total = 0;
    for (let i = 0; i < unusual.length; i++) {
      const j = i + Math.floor(random() * (orders.length - i));
      const leader = orders[j]!;
      orders[j] = orders[i]!;
      orders[i] = leader;
      total += gain(unusual[i]!, leader);
    }
    if (Math.abs(total - centre) >= Math.abs(excess) - 1e-9) extremes++;
    if (extremes === ENOUGH_EXTREMES) return { p_value: extremes / drawn, method: "permutation" };
  }
  return { p_value: (extremes + 1) / (MOST_PERMUTATIONS + 1), method: "permutation" };
}

/**
 * Units that give the same answer are interchangeable, so only those that differ from the usual answer need new orders.
 * That keeps a million near-unanimous answers cheap. Boyer and Moore's vote finds the majority answer, if there is one.
 */
function splitOffUsual({ options, first, answers }: OrderedAnswers, leaders: number[]) {
  const same = (a: number, b: number) => leaders.every((k) => answers[a * options + k] === answers[b * options + k]);
  let usual = 0;
  let lead = 0;
  for (let unit = 0; unit < first.length; unit++) {
    if (lead === 0) usual = unit;
    lead += same(unit, usual) ? 1 : -1;
  }
  const unusual: number[] = [];
  for (let unit = 0; unit < first.length; unit++) if (!same(unit, usual)) unusual.push(unit);
  return { usual, unusual };
}
