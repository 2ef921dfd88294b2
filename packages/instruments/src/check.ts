import { type Panel, parseNumber, suggest } from "@sondage/core";
import { same } from "./plan/conditions.ts";
import { fail } from "./plan/fail.ts";
import { planOf } from "./plan/plan.ts";
import type { Plan } from "./plan/types.ts";
import type { Instrument } from "./spec/instrument.ts";

/**
 * Makes every check that needs no call: ids, logic, piping and routes, and with a panel also its attributes.
 * @returns Warnings.
 * @throws InputError whose `path` leads into the instrument.
 */
export function checkInstrument(instrument: Instrument, panel?: Panel): string[] {
  const plan = planOf(instrument);
  if (panel) checkAttributes(plan, panel);
  return plan.warnings;
}

export function checkAttributes(plan: Plan, panel: Panel): void {
  if (plan.attributes.length === 0) return;
  const values = new Map(
    Object.entries(panel.levels).map(([name, levels]) => [name, new Set<string | number>(levels)]),
  );
  for (const { attributes } of panel.personas) {
    for (const [name, value] of Object.entries(attributes))
      values.set(name, (values.get(name) ?? new Set()).add(value));
  }
  for (const { name, path, value, numeric } of plan.attributes) {
    const found =
      values.get(name) ?? fail(path, `No persona has the attribute "${name}". ${suggest(name, values.keys())}`);
    const word = [...found].find((each) => typeof each === "string" && parseNumber(each) === undefined);
    if (word === undefined) continue;
    if (numeric) fail(path, `The attribute "${name}" is not always a number ("${word}"). Test it with "one_of".`);
    // A small draw may miss a level that its source has.
    const { margins } = panel.origin;
    const levels = [...found, ...Object.keys(Object.hasOwn(margins, name) ? margins[name]! : {})].map(String);
    if (value !== undefined && !levels.some((level) => same(level, value))) {
      fail(path, `The attribute "${name}" is never "${value}". ${suggest(String(value), new Set(levels))}`);
    }
  }
}
