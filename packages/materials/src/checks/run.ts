import { checked, counted, groupBy, InputError, type Row, suggest } from "@sondage/core";
import type { z } from "zod";
import { conditionOf, designColumns, isLabelledText, type MaterialSet } from "../material.ts";
import { lengthCheck, measuresOf, readabilityCheck } from "./balance.ts";
import { type CheckInput, checkSettingsSchema, type Finding, type Flag, notChecked, type TextCheck } from "./check.ts";
import { duplicatesCheck } from "./duplicates.ts";
import { overlapCheck } from "./overlap.ts";
import { leakageCheck, rulesCheck } from "./wording.ts";

const completenessCheck: TextCheck = {
  name: "completeness",
  run({ set: { materials }, texts }) {
    const flags = materials.flatMap(({ material_id, text, levels }): Flag[] => {
      if (text === null) return [{ material_id, reason: "It has no text." }];
      return levels === null ? [{ material_id, reason: "It has no condition." }] : [];
    });
    const summary = `${texts.length} of ${counted(materials.length, "row")} have both a text and a condition.`;
    return { status: flags.length > 0 ? "fail" : "pass", summary, flags };
  },
};

/** In the order in which they are reported. */
const textChecks: TextCheck[] = [
  completenessCheck,
  lengthCheck,
  readabilityCheck,
  leakageCheck,
  overlapCheck,
  duplicatesCheck,
  rulesCheck,
];

/** Adds a check to every later `checkMaterials` and study in this process. */
export function registerTextCheck(check: TextCheck): void {
  if (textChecks.some((each) => each.name === check.name)) {
    throw new InputError(`There is already a text check called "${check.name}". Give this one another name.`);
  }
  textChecks.push(check);
}

export interface CheckResult extends Required<Finding> {
  check: string;
  /** The factor whose levels were compared, `condition` for the cells, or `null` for a check of the whole set. */
  factor: string | null;
}

export interface MaterialChecks {
  /** `incomplete`: nothing failed, but a check could not run. */
  verdict: "pass" | "fail" | "incomplete";
  n_texts: number;
  n_missing: number;
  n_no_condition: number;
  checks: CheckResult[];
  /** Each reason once, however many factors raised it. */
  flags: Flag[];
  /** Each text's length and reading grade. */
  per_text: Row[];
}

/** The checks that these settings leave in. An unknown name in `skip` is the user's error. */
export function chosenChecks(skip: readonly string[], extra: readonly TextCheck[] = []): TextCheck[] {
  const all = [...textChecks, ...extra];
  const names = all.map((check) => check.name).filter((name) => name !== completenessCheck.name);
  const unknown = skip.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InputError(`"${unknown}" is not a check that can be skipped. ${suggest(unknown, names)}`, {
      path: ["skip"],
    });
  }
  return all.filter((check) => !skip.includes(check.name));
}

/** Tier 1: every local check, for each factor and for the cells. `extra` adds your own. */
export function checkMaterials(
  set: MaterialSet,
  given: z.input<typeof checkSettingsSchema> = {},
  extra: readonly TextCheck[] = [],
): MaterialChecks {
  const settings = checked(checkSettingsSchema, given, "checks");
  const { factors, materials } = set;
  const texts = materials.filter(isLabelledText);
  const labelled = materials.filter((material) => material.levels !== null);
  const groupsOn = (by: string[]): CheckInput["groups"] => {
    const groups = groupBy(labelled, (material) => conditionOf(material.levels!, by));
    return new Map([...groups].map(([label, own]) => [label, own.filter(isLabelledText)]));
  };
  const cells = groupsOn(factors);
  const groupings = new Map(factors.map((factor) => [factor, groupsOn([factor])]));
  if (factors.length > 1) groupings.set("condition", cells);

  const checks = chosenChecks(settings.skip, extra).flatMap((check) =>
    [...(check.perFactor ? groupings : [[null, cells] as const])].flatMap(([factor, groups]): CheckResult[] => {
      const finding = attempt(check, { set, texts, groups, settings });
      if (finding === null) return [];
      const { status, summary, notes = [], flags = [], figures = {}, tables = {} } = finding;
      return [{ check: check.name, factor, status, summary, notes, flags, figures, tables }];
    }),
  );
  const any = (status: Finding["status"]): boolean => checks.some((result) => result.status === status);
  const flags = groupBy(
    checks.flatMap((result) => result.flags),
    (flag) => `${flag.material_id}\n${flag.reason}`,
  );
  const graded = checks.some((result) => result.check === readabilityCheck.name && result.status !== "not_checked");
  return {
    verdict: any("fail") ? "fail" : any("not_checked") ? "incomplete" : "pass",
    n_texts: texts.length,
    n_missing: materials.filter((material) => material.text === null).length,
    n_no_condition: materials.length - labelled.length,
    checks,
    flags: [...flags.values()].map(([first]) => first!),
    per_text: texts.map((text) => {
      const { words, fk_grade } = measuresOf(text);
      const { condition = null } = designColumns(text.levels, factors);
      return { material_id: text.material_id, condition, words, fk_grade: graded ? fk_grade : null };
    }),
  };
}

/** A fault in one check, which may be a user's own, neither passes nor hides the others. */
function attempt(check: TextCheck, input: CheckInput): Finding | null {
  if (input.texts.length === 0 && check !== completenessCheck) return notChecked("There is no text to check.");
  try {
    const finding = check.run(input);
    if (finding === null || ["pass", "fail", "not_checked"].includes(finding?.status)) return finding;
    return notChecked('The check returned no status. It must be "pass", "fail" or "not_checked".');
  } catch (error) {
    return notChecked(`The check stopped with an error: ${error instanceof Error ? error.message : error}`);
  }
}
