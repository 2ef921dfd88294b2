import { Parked } from "@sondage/core";
import { demoRunner, scriptedRunner } from "@sondage/llm/testing";
import { describe, expect, it } from "vitest";
import {
  analyseMaterials,
  factorialDesign,
  maxMaterialsCalls,
  planMaterials,
  rateMaterials,
  ratingRows,
  readMaterials,
  replicateDesign,
  runMaterials,
  shuffleDesign,
} from "../index.ts";

const factors = { frame: { economic: "jobs and wages", moral: "right and wrong" }, speaker: ["nurse", "farmer"] };
const spec = {
  factors,
  generate: { prompt: "Have a {speaker} argue from {frame}.", versions: 2 },
  dimensions: { economic: "Is it about money?", moral: "Is it about duty?" },
  targets: { economic: "economic", moral: "moral" },
};
const writes = (call) => call.key[1] === "write";

async function study(changes = {}, runner = demoRunner(), inputs = {}) {
  const plan = planMaterials({ ...spec, ...changes }, inputs);
  const run = await runMaterials(plan, runner, { seed: 1 });
  expect(runner.calls.filter((call) => call.key.at(-1) === 1).length).toBeLessThanOrEqual(maxMaterialsCalls(plan));
  return { run, results: analyseMaterials(plan, run), calls: runner.calls };
}

describe("a design", () => {
  const cells = (design) => design.rows.map((row) => `${row.condition_id} ${Object.values(row.levels)}`);

  it("varies the first factor fastest, and renumbers after exclusions", () => {
    const design = factorialDesign(factors, [{ frame: "moral", speaker: "nurse" }]);
    expect(cells(design)).toEqual(["1 economic,nurse", "2 economic,farmer", "3 moral,farmer"]);
    expect(cells(factorialDesign(factors, () => undefined))).toEqual(cells(factorialDesign(factors)));
  });

  it("replicates and shuffles without changing ids", () => {
    const design = replicateDesign(factorialDesign(factors), 2);
    expect(design.rows.slice(0, 3).map((row) => [row.condition_id, row.replicate])).toEqual([
      [1, 1],
      [1, 2],
      [2, 1],
    ]);
    expect(cells(shuffleDesign(design, 1))).not.toEqual(cells(design));
    expect(cells(shuffleDesign(design, 1)).toSorted()).toEqual(cells(design));
    expect(() => replicateDesign(design)).toThrow(/already replicated/);
    expect(() => replicateDesign(factorialDesign(factors), Infinity)).toThrow(/replicates/);
  });

  it.each([
    [{ factors: { frame: ["a", "A"] } }, /repeats/],
    [{ factors: { text: ["a", "b"] } }, /cannot be called/],
    [{ exclude: [{ frame: "morale" }] }, /Did you mean "moral"/],
    [{ generate: { prompt: "{frame} {speeker}" } }, /Did you mean "speaker"/],
    [{ generate: { prompt: "{frame}" } }, /never uses \{speaker\}/],
    [{ targets: { legal: "moral" } }, /not a condition/],
    [{ targets: {}, keep: 1 }, /needs targets/],
  ])("refuses %o before any call", (changes, message) => {
    expect(() => planMaterials({ ...spec, ...changes })).toThrow(message);
  });

  it("flags a level in the shared system prompt", () => {
    const plan = planMaterials({ ...spec, generate: { ...spec.generate, system: "Write morally." } });
    expect(plan.warnings).toEqual([expect.stringContaining('"moral"')]);
  });
});

describe("a run", () => {
  it("keeps each condition's instruction to its own requests, and raters blind", async () => {
    const texts = [];
    const runner = scriptedRunner((call) => (writes(call) ? `Story <${texts.push(call.prompt)}>` : undefined));
    const { calls, results } = await study({ raters: { personas: ["a teacher", "a clerk"] } }, runner);
    expect(texts).toHaveLength(8);
    for (const prompt of texts) expect(prompt.match(/jobs|wrong|nurse|farmer/g)).toHaveLength(2);
    const rating = calls.filter((call) => !writes(call)).map((call) => JSON.stringify(call.request));
    expect(rating).toHaveLength(16);
    for (const request of rating) {
      expect(request).not.toMatch(/economic|moral|nurse|farmer|argue|jobs/);
      expect(request.match(/Story/g)).toHaveLength(1);
    }
    expect(rating.filter((request) => request.includes("a clerk"))).toHaveLength(8);
    expect(results.model_ratings.recovery.map((row) => row.verdict)).toEqual(["recovered", "recovered"]);
  });

  it("keeps failed, empty and cut-off texts as rows", async () => {
    const runner = scriptedRunner(({ key }) => {
      if (key[1] !== "write" || !key[2].startsWith("moral")) return undefined;
      if (key[2] === "moral.nurse.v1") throw new Parked("failed", "down");
      return key[2] === "moral.nurse.v2" ? { text: "It is", finish: "length" } : "";
    });
    const { run, results } = await study({}, runner);
    const statuses = run.materials.filter((each) => each.text === null).map((each) => each.provenance.status);
    expect(statuses).toEqual(["failed", "invalid", "invalid", "invalid"]);
    expect(results.checks.verdict).toBe("fail");
    expect(results.warnings.join()).toMatch(/do not cover a target/);
  });

  it("rewrites a leaking text, and keeps its lineage", async () => {
    const runner = scriptedRunner((call) => (call.key[2] === "moral.nurse.v1" ? "It is a moral duty." : undefined));
    const { run, calls } = await study(
      { repair: 2, checks: { skip: ["length", "readability", "duplicates"] } },
      runner,
    );
    expect(run.retired).toMatchObject([{ material_id: "moral.nurse.v1", text: "It is a moral duty." }]);
    expect(run.materials[2].provenance).toMatchObject({ revision: 1, replaces: "moral.nurse.v1", reason: /"moral"/ });
    expect(calls.find((call) => call.key[2] === "moral.nurse.v1.r1").prompt).toContain('any form of "moral"');
  });

  it("judges chosen texts on fresh ratings alone", async () => {
    const runner = scriptedRunner(({ key }) => {
      if (key[1] !== "rate") return undefined;
      return key[2] === "confirmation" ? '{"q1": 4}' : `{"q1": ${key[5].endsWith("v2") ? 7 : 1}}`;
    });
    const changes = { keep: 1, dimensions: { moral: "Duty?" }, targets: { moral: "moral" } };
    const skip = ["length", "readability", "duplicates"];
    const { run, results } = await study({ ...changes, checks: { skip } }, runner);
    expect(run.materials.map((each) => each.material_id)).toEqual([
      "economic.nurse.v1",
      "moral.nurse.v2",
      "economic.farmer.v1",
      "moral.farmer.v2",
    ]);
    expect(results.model_ratings.recovery[0].margin).toBe(0);
  });

  it("compares generators, and takes several rating models as random", async () => {
    const runner = scriptedRunner((call) => {
      if (writes(call)) return `${call.model} ${call.key[2].split(".")[0].length} ${call.key[2].length}`;
      return String(
        (call.prompt.includes("bold 5") ? 6 : call.prompt.includes("mild 5") ? 3 : 1) +
          (call.key[5].includes("v2") ? 1 : 0),
      );
    });
    const generate = { ...spec.generate, models: ["bold", "mild"] };
    const changes = {
      generate,
      dimensions: { moral: "Duty?" },
      targets: { moral: "moral" },
      raters: { n: 1, models: ["x", "y"] },
    };
    const { results } = await study(changes, runner);
    const compared = results.estimates
      .filter((row) => row.by)
      .map((row) => [row.quantity, row.by.generator, row.estimate]);
    expect(compared).toEqual([
      ["margin", "bold", 5],
      ["margin", "mild", 2],
      ["margin_difference", "mild", -3],
    ]);
    expect(results.model_ratings.raters).toBe("random");
  });

  it("leaves out people's ratings of a text that has since changed", async () => {
    const { run } = await study();
    const texts = new Map(run.materials.map((each, i) => [each.material_id, i === 0 ? "An older draft." : each.text]));
    const ratings = run.ratings.map((each) => ({ ...each, rater_model: undefined, text: texts.get(each.material_id) }));
    const humanRatings = ratingRows({ factors: ["frame", "speaker"], scale: [1, 7], ratings });
    const { results } = await study({}, demoRunner(), { humanRatings });
    expect(results.warnings.join()).toMatch(/left out 6 ratings/);
    expect(results.tiers).toHaveLength(14);
  });

  it("keep the scale that their table records, and are not compared with another", async () => {
    const ratings = (await study({ scale: [1, 5] })).run.ratings.map((each) => ({ ...each, rater_model: undefined }));
    const humanRatings = ratingRows({ factors: ["frame", "speaker"], scale: [1, 5], ratings });
    const { results } = await study({}, demoRunner(), { humanRatings });
    expect(results).toMatchObject({ human_ratings: { scale: [1, 5] }, tiers: [] });
    expect(results.warnings.join()).toMatch(/different scales/);
  });
});

describe("a rater's reply", () => {
  const set = readMaterials([{ condition: "a", text: "Some {text}." }]);

  it.each([
    ['```json\n{"q1": "5"}\n```', 5],
    ["**Q1**: 5.", 5],
    ["5", 5],
    ["q1: 5/7", 5],
    ['{"q1": 8}', null],
    ['{"q1": [5]}', null],
    ["q1: 4-5", null],
    ["q1: 45 or 5", null],
    ["q1: 4\nq1: 6", null],
    ["five", null],
  ])("%j is %s", async (reply, rating) => {
    const task = { dimensions: { d: "?" }, raters: { n: 1 } };
    const { ratings } = await rateMaterials(
      set,
      task,
      scriptedRunner(() => reply),
      { seed: 1 },
    );
    expect(ratings).toMatchObject([{ rating, status: rating ? "valid" : "invalid", response_text: reply }]);
  });
});
