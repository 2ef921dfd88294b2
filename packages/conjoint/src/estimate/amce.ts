import type { Analysis, Estimate } from "@sondage/core";
import { type Contrast, isIdentified, linearContrasts, waldTest } from "@sondage/stats";
import type { Choices } from "../data/choices.ts";
import { fitSample, REFERENCE, tally, UNKNOWN } from "../data/sample.ts";
import { blockWith, cellsWith, describeCell } from "../design/blocks.ts";
import { type JointTest, jointTest } from "./joint-test.ts";

/**
 * A level against its reference, within each combination of linked attributes that allows both, averaged by the
 * design's chances of those combinations (Hainmueller, Hopkins and Yamamoto, 2014). Empty if none allows both.
 */
function amceContrast({ blocks, attributes }: Choices, attribute: number, level: number): Contrast {
  const { term, block, slot } = blockWith(blocks, attribute);
  const references = cellsWith(block, slot, attributes[attribute]!.reference);
  const pairs = cellsWith(block, slot, level)
    .map((cell, index) => ({ cell, base: references[index]!, chance: block.probabilities[cell]! }))
    .filter(({ base, chance }) => chance > 0 && block.probabilities[base]! > 0);
  const total = pairs.reduce((sum, { chance }) => sum + chance, 0);
  return pairs.flatMap(({ cell, base, chance }) => [
    { term, level: cell, weight: chance / total },
    { term, level: base, weight: -chance / total },
  ]);
}

/** Average marginal component effects from one regression, and a joint test of each attribute. */
export function estimateAmces(choices: Choices): Analysis & { tests: JointTest[] } {
  const fit = fitSample(choices, choices.blocks);
  const attributes = choices.attributes.slice(0, choices.reported);
  const contrasts = attributes.map(({ levels }, index) =>
    levels.map((_, level) => amceContrast(choices, index, level)),
  );
  const results = linearContrasts(fit, contrasts.flat()).values();
  const estimates: Estimate[] = [];
  const refusals: Refusals = new Map();
  const tests: JointTest[] = [];

  for (const [index, { name, levels, reference }] of attributes.entries()) {
    for (const [code, level] of levels.entries()) {
      const contrast = contrasts[index]![code]!;
      const result = results.next().value!;
      const numbers = { ...(contrast.length > 0 ? result : UNKNOWN), n: fit.clusters, method: fit.se };
      const row = { quantity: "amce", term: name, level, group: null, ...numbers, reference: levels[reference]! };
      estimates.push(code === reference ? asReference(row) : row);
      if (code === reference || row.std_error !== null) continue;
      const reason = row.estimate === null ? whyUnidentified(choices, contrast) : TOO_FEW;
      refusals.set(reason, [...(refusals.get(reason) ?? []), `${name} "${level}"`]);
    }
    const testable = contrasts[index]!.filter((contrast) => isIdentified(fit, contrast));
    if (levels.length > 1) tests.push(jointTest("attribute", name, waldTest(fit, testable), fit.se));
  }
  const warnings = [...refusals].map(([reason, levels]) => `The AMCE of ${levels.join(", ")} ${reason}`);
  for (const { name, levels } of attributes) {
    if (levels.length === 1) warnings.push(`Every profile has ${name} "${levels[0]}", so its effect is unknown.`);
  }
  return { estimates, warnings, tests };
}

/** The levels that share each reason. */
type Refusals = Map<string, string[]>;

const TOO_FEW = "has no standard error: it rests on too few respondents or rows.";

function asReference({ df, p_value, ...row }: Estimate): Estimate {
  return { ...row, ...REFERENCE };
}

function whyUnidentified(choices: Choices, contrast: Contrast): string {
  if (contrast.length === 0) {
    return "is not estimated: no combination allows both it and the reference. Choose another reference.";
  }
  const block = choices.blocks[contrast[0]!.term]!;
  const { rows } = tally(choices, block);
  const empty = contrast.find(({ level }) => rows[level!] === 0);
  if (empty) return `is not estimated: no row shows ${describeCell(choices.design, block, empty.level!)}.`;
  return "is not estimated: in these rows it cannot be told apart from other attributes. Drop one of them, or add rows.";
}
