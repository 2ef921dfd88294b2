import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { answer, effectsOf, vignettes } from "../../test/experiments.ts";
import { panelOf } from "../../test/trust.ts";
import { breakdownsOf, collectAnswers, treatmentEffects } from "../index.ts";

const ballot = { items: [{ id: "q", type: "number", wordings: { a: "How many?", b: "How few?" } }] };
const y = (i) => ((i * 7) % 11) + 2 * (i % 2);
const arm = (i) => "ab"[i % 2];
const ballotRows = range(24).map((i) => answer(i, { score: y(i), assignment: { arm: arm(i) } }));
const find = ({ estimates }, quantity, group) =>
  estimates.find((row) => row.quantity === quantity && row.group === group);
const close = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 7)]));

// Expected values are from estimatr 1.0.0, lm_robust(…, se_type = "CR2").
test("a split ballot equals y ~ arm", () => {
  const effect = find(effectsOf(ballotRows, ballot), "mean_effect", "arm=b");
  expect(effect).toMatchObject({
    ...close({ estimate: 2.583333333, std_error: 1.366768289, df: 22.0, ci_low: -0.251170611 }),
    term: "q",
    reference: "a",
    n: 24,
  });
});

test("a weighted factorial with repeated source rows equals y ~ a + b, clustered by source", () => {
  const instrument = {
    experiments: [{ id: "e", factors: { a: ["0", "1"], b: ["0", "1"] }, text: "{a} {b}" }],
    items: [{ id: "q", type: "number", text: "How many?", experiment: "e" }],
  };
  const rows = range(24).map((i) => {
    const assignment = { a: String(i % 2), b: String((i >> 1) % 2) };
    return answer(i, { score: y(i), weight: 1 + (i % 3), source_id: String(Math.floor(i / 3)), assignment });
  });
  expect(find(effectsOf(rows, instrument), "mean_effect", "b=1")).toMatchObject(
    close({ estimate: -0.208333333, std_error: 1.753473343, df: 6.749526905, ci_low: -4.386035656 }),
  );
});

test("sampled stimuli give the errors of clustering by stimulus", () => {
  const rows = range(24).map((i) => {
    const text = (i >> 1) % 3;
    return answer(i, {
      score: y(i) + 5 * text * (1 + (i % 2)),
      assignment: { arm: arm(i), stimulus: `${arm(i)} #${text + 1}` },
    });
  });
  const analysis = effectsOf(rows, vignettes({ a: 3, b: 3 }));
  expect(find(analysis, "mean_effect", "arm=b")).toMatchObject(
    close({ estimate: 7.583333333, std_error: 6.409086432, df: 4.0, ci_low: -10.211143319 }),
  );
  expect(find(analysis, "arm_mean", "arm=b").df).toBeCloseTo(2, 7);
});

test("replicates and a second model are no more people", () => {
  const repeated = ballotRows.flatMap((row) => [
    { ...row, model_weight: 0.75 },
    { ...row, model_weight: 0.75, replicate: 2 },
    { ...row, model_weight: 0.25, model: "other" },
  ]);
  const { estimate, n, std_error } = find(effectsOf(repeated, ballot), "mean_effect", "arm=b");
  const once = find(effectsOf(ballotRows, ballot), "mean_effect", "arm=b");
  expect([estimate, n]).toEqual([expect.closeTo(once.estimate, 10), 24]);
  expect(std_error / once.std_error).toBeCloseTo(1, 1);
});

/** One model always says 1 and the other 5, whatever the wording, and the second refuses these rows of arm b. */
const blendRefusing = (refuses) =>
  ballotRows.flatMap((row, i) => [
    { ...row, score: 1, model_weight: 3 },
    {
      ...row,
      score: 5,
      model_weight: 1,
      model: "shy",
      status: row.assignment.arm === "b" && refuses(i) ? "refused" : "valid",
    },
  ]);

test("a blended model that refuses more in one arm makes no effect", () => {
  const analysis = effectsOf(
    blendRefusing((i) => i < 16),
    ballot,
  );
  expect(find(analysis, "arm_mean", "arm=b").estimate).toBeCloseTo(0.75 * 1 + 0.25 * 5, 10);
  expect(find(analysis, "mean_effect", "arm=b").estimate).toBeCloseTo(0, 10);
});

test("a blended model that refuses a whole arm is left out of both", () => {
  const analysis = effectsOf(
    blendRefusing(() => true),
    ballot,
  );
  expect(find(analysis, "mean_effect", "arm=b").estimate).toBeCloseTo(0, 10);
  expect(analysis.warnings).toContainEqual(expect.stringContaining("leave that model out"));
});

test("subgroups get their own effects, and the gap between them", () => {
  const panel = panelOf(range(24).map((i) => ({ party: i < 12 ? "right" : "left" })));
  const analysis = treatmentEffects(collectAnswers(ballotRows, ballot, panel), breakdownsOf(panel));
  const alone = (rows) => find(effectsOf(rows, ballot), "mean_effect", "arm=b").estimate;
  const [right, left] = [alone(ballotRows.slice(0, 12)), alone(ballotRows.slice(12))];
  expect(find(analysis, "mean_effect", "arm=b, party=right")).toMatchObject({ ...close({ estimate: right }), n: 12 });
  expect(find(analysis, "mean_effect_gap", "arm=b, party=right").estimate).toBeCloseTo(right - left, 10);
});

test("the personas' gender is not taken for the gender in a vignette", () => {
  const instrument = {
    experiments: [{ id: "e", factors: { gender: ["man", "woman"] }, text: "A {gender} applies." }],
    items: [{ id: "q", type: "number", text: "What pay?", experiment: "e" }],
  };
  const panel = panelOf(range(24).map((i) => ({ gender: i < 12 ? "man" : "woman" })));
  // Only men offer a woman less.
  const rows = range(24).map((i) =>
    answer(i, { score: i % 2 && i < 12 ? 7 : 10, assignment: { gender: i % 2 ? "woman" : "man" } }),
  );
  const analysis = treatmentEffects(collectAnswers(rows, instrument, panel), breakdownsOf(panel));
  expect(find(analysis, "mean_effect", "gender=woman, persona_gender=man").estimate).toBeCloseTo(-3, 10);
  expect(find(analysis, "mean_effect_gap", "gender=woman, persona_gender=woman").estimate).toBeCloseTo(3, 10);
});

test("unanimous arms still have an interval", () => {
  const instrument = { items: [{ ...ballot.items[0], type: "choice", options: ["Yes", "No"] }] };
  const rows = ballotRows.map((row) => ({ ...row, response: row.assignment.arm === "b" ? "Yes" : "No" }));
  const effect = find(effectsOf(rows, instrument), "share_effect", "arm=b");
  expect(effect).toMatchObject({ level: "Yes", ...close({ estimate: 1, ci_high: 1 }) });
  expect(effect.ci_low).toBeLessThan(0.85);
});

test("an arm that was refused throughout has no effect, and a warning", () => {
  const rows = ballotRows.map((row) => (row.assignment.arm === "b" ? { ...row, status: "refused", score: null } : row));
  const analysis = effectsOf(rows, ballot);
  expect(find(analysis, "mean_effect", "arm=b")).toMatchObject({ estimate: null, ci_low: null });
  expect(analysis.warnings).toEqual([expect.stringContaining('100% under "b", 0% under "a"')]);
});
