import { InputError } from "@sondage/core";
import type { Category } from "./columns.ts";
import type { Sample } from "./sample.ts";

/** Ratings of random profiles are not all tied in this many tasks. */
const CLEARLY_TIED = 20;

/** The first three values that differ. */
function someValues(outcome: Float64Array): number[] {
  const values: number[] = [];
  for (let row = 0; row < outcome.length && values.length < 3; row++) {
    const value = outcome[row]!;
    if (value !== values[0] && value !== values[1] && !Number.isNaN(value)) values.push(value);
  }
  return values.sort((a, b) => a - b);
}

/** Whether all the rows of each task hold one value, as when each gives the number of the chosen profile. */
function isPerTask({ outcome, respondents }: Sample, { codes, size }: Category): boolean {
  const firsts = new Map<number, number>();
  let ties = 0;
  for (const [row, value] of outcome.entries()) {
    if (Number.isNaN(value) || codes[row]! < 0) continue;
    const task = respondents[row]! * size + codes[row]!;
    if (!firsts.has(task)) firsts.set(task, value);
    else if (firsts.get(task) === value) ties++;
    else return false;
  }
  return ties >= CLEARLY_TIED;
}

/** Tells choices from ratings, and refuses the codings of a choice that would pass for one or the other. */
export function readScale(
  sample: Sample,
  name: string,
  task: Category | undefined,
): { binary: boolean; warnings: string[] } {
  const values = someValues(sample.outcome);
  const binary = values.every((value) => value === 0 || value === 1);
  const remedy = "Write a choice as 1 on the chosen profile's row, and 0 on the others.";
  if (values.join() === "1") throw new InputError(`Column "${name}" holds nothing but 1. ${remedy}`);
  if (values.length > 1 && task && isPerTask(sample, task)) {
    throw new InputError(`Column "${name}" is the same for all the profiles of each task. ${remedy}`);
  }
  const doubt = `Column "${name}" holds only ${values.join(" and ")}, and is read as a rating. ${remedy}`;
  return { binary, warnings: !binary && values.join() === "1,2" ? [doubt] : [] };
}
