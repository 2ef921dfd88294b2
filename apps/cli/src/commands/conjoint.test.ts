import { randomFor } from "@sondage/core";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";

const conjoint = {
  attributes: { age: ["new", "used"], brand: ["Aster", "Birch", "Cedar"], price: ["$10", "$20", "$30"] },
  forbidden_combinations: [{ brand: "Cedar", price: "$10" }],
  price: "price",
};
const panel = (n) => ({ n, margins: { age: { young: 1, old: 1 } }, template: "Someone {age}." });
const study = (keys) => ({ kind: "conjoint", seed: 1, model: "openai:tiny", panel: panel(20), conjoint, ...keys });

async function projectWith(script, files) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  return { ...scratch(files, server.env), server };
}

/** The levels of each profile, as the model reads them in the prompt. */
const profilesIn = (prompt) =>
  prompt
    .split("\n\n")
    .slice(0, 2)
    .map((profile) => [...profile.matchAll(/^- \w+: (.+)$/gm)].map((match) => match[1]));

const UTILITY = { used: -0.6, Birch: 0.5, Cedar: 1, $20: -0.8, $30: -1.6 };

function logitChooser() {
  const random = randomFor(["chooser"]);
  return ({ prompt }) => {
    const [a, b] = profilesIn(prompt).map((levels) => levels.reduce((sum, level) => sum + (UTILITY[level] ?? 0), 0));
    return random() < 1 / (1 + Math.exp(b - a)) ? "Option A" : "Option B";
  };
}

const find = ({ estimates }, quantity, level, group = null) =>
  estimates.find((row) => row.quantity === quantity && row.level === level && row.group === group);

test("a chooser with known utilities is recovered from its replies, and again from the exported table", async () => {
  const project = await projectWith(logitChooser(), { "study.json": study({ panel: panel(400), by: "age" }) });
  expect((await project.sondage("run study.json")).code).toBe(0);
  const summary = project.json("study.run/summary.json");
  const truths = [
    ...["used", "Birch", "Cedar"].map((level) => [find(summary, "part_worth", level), UTILITY[level]]),
    [find(summary, "price_slope", null), -0.08],
    [find(summary, "wtp", "Cedar"), 12.5],
  ];
  for (const [{ estimate, std_error }, truth] of truths) {
    expect(Math.abs(estimate - truth)).toBeLessThan(4 * std_error);
    expect(std_error).toBeLessThan(Math.abs(truth) / 4);
  }
  expect(find(summary, "amce", "used", "persona_age=old").n).toBeLessThan(400);
  expect(
    project.server.requests.filter(({ prompt }) =>
      profilesIn(prompt).some((each) => each.includes("Cedar") && each.includes("$10")),
    ),
  ).toEqual([]);

  await project.sondage("export study.run --out choices.sav");
  const flags = "--outcome chosen --respondent respondent --design study.json --output-format json";
  const again = JSON.parse((await project.sondage(`conjoint choices.sav ${flags}`)).stdout);
  expect(again.synthetic).toBe(true);
  for (const key of ["estimate", "std_error"])
    expect(find(again, "amce", "Cedar")[key]).toBeCloseTo(find(summary, "amce", "Cedar")[key], 12);
});

test("a blend mixes its models by weight, and replicates never count as more people", async () => {
  // One model always takes the first profile, and the other the second.
  const keys = { model: undefined, models: { "openai:a": 3, "openai:b": 1 }, blend: true, replicates: 2 };
  const project = await projectWith(({ model }) => (model === "a" ? "1" : "2"), { "study.json": study(keys) });
  await project.sondage("run study.json");
  const summary = project.json("study.run/summary.json");
  expect(summary.counts.valid).toBe(20 * 5 * 2 * 2);
  expect(find(summary, "position_mean", "1").estimate).toBeCloseTo(0.75, 12);
  expect(find(summary, "amce", "used").n).toBe(20);
  expect(find(summary, "amce", "used", "model=openai:b").n).toBe(20);
});

test("a run's own table gives the run's estimates, with no flag for its weights, people or repeated task", async () => {
  const attributes = { ...conjoint.attributes, weight: ["1", "2"] };
  const keys = { model: undefined, models: { "openai:a": 3, "openai:b": 1 }, blend: true, panel: panel(12) };
  const design = { attributes, repeat_task: true, none: "Neither" };
  const project = await projectWith(logitChooser(), { "study.json": study({ ...keys, conjoint: design }) });
  await project.sondage("run study.json");
  const flags = "--outcome chosen --respondent respondent --design study.json --output-format json";
  const again = JSON.parse((await project.sondage(`conjoint study.run/choices.csv ${flags}`)).stdout);
  const own = find(project.json("study.run/summary.json"), "amce", "Cedar");
  for (const key of ["estimate", "std_error", "n"]) expect(find(again, "amce", "Cedar")[key]).toBeCloseTo(own[key], 10);
  expect((await project.sondage("conjoint study.run")).stderr).toContain("choices.csv");
});

test("people's effects stand beside the personas', and a faulty file is refused before any call", async () => {
  const benchmark = { file: "people.csv", name: "the pilot" };
  const project = await projectWith(logitChooser(), { "study.json": study({}), "with.json": study({ benchmark }) });
  await project.sondage("run study.json");
  const paid = project.server.requests.length;
  const table = project.read("study.run/choices.csv");
  for (const [content, message] of [
    [table, /marked synthetic/],
    [table.replace("synthetic", "other").replace("Birch", "Burch"), /line \d+: "Burch" is not a level/],
  ]) {
    project.write("people.csv", content);
    expect(await project.sondage("run with.json")).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  }
  // The same choices reversed have the opposite effects.
  project.write(
    "people.csv",
    table.replace("synthetic", "other").replace(/valid,(\d)/g, (_, chosen) => `valid,${1 - chosen}`),
  );
  const { stdout } = await project.sondage("run with.json --out study.run");
  expect(stdout).toContain("correlate -1.00 with those of the pilot, with a slope of -1.00");
  expect(project.server.requests).toHaveLength(paid);
});

test("a run with no usable answer still has its report, and says why it has no estimates", async () => {
  const project = await projectWith(() => "Hard to say.", { "study.json": study({ panel: panel(2), by: "age" }) });
  expect((await project.sondage("run study.json")).code).toBe(2);
  expect(project.json("study.run/summary.json")).toMatchObject({ counts: { invalid: 10 }, estimates: [] });
  expect(project.read("study.run/report.html")).toContain("Nothing is estimated");
});

test("a MaxDiff gives back the order in which its chooser likes the items", async () => {
  const items = ["ant", "bee", "cat", "dog", "eel", "fox"];
  function choose({ prompt }) {
    const shown = items.filter((item) => prompt.includes(`. ${item}`));
    return prompt.includes("least") ? shown.at(-1) : shown[0];
  }
  const keys = { kind: "maxdiff", conjoint: undefined, maxdiff: { items: items.toReversed(), items_per_task: 3 } };
  const project = await projectWith(choose, { "study.json": study(keys) });
  expect((await project.sondage("run study.json")).code).toBe(0);
  const scores = project.json("study.run/summary.json").estimates.filter((row) => row.quantity === "maxdiff_score");
  expect(scores.map(({ level }) => level)).toEqual(items);
  expect([scores[0].estimate, scores.at(-1).estimate].map(Math.round)).toEqual([1, -1]);
});

test.each([
  [{ by: "agee" }, /\(by\): No persona has the attribute "agee". Did you mean "age"/],
  [{ conjoint: { ...conjoint, price: "cost" } }, /\(conjoint.price\): "cost" is not an attribute/],
  [
    { conjoint: { ...conjoint, rating: { min: 5, max: 1 }, price: undefined } },
    /\(conjoint\): The highest point must be above/,
  ],
  [{ blend: true }, /\(blend\): Name the models/],
])("%j is refused at its place", async (keys, message) => {
  const { code, stderr } = await scratch({ "study.json": study(keys) }).sondage("run study.json --dry-run");
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});
