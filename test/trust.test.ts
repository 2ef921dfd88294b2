import { range } from "@sondage/core";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "./cli.ts";

const study = {
  model: "openai:tiny",
  seed: 1,
  panel: { n: 40, margins: { cohort: { young: 0.5, older: 0.5 } }, template: "A {cohort} voter." },
  instrument: { items: [{ id: "fund", type: "choice", text: "Which first?", options: ["transit", "roads"] }] },
};
const byCohort = ({ text }) => (text.includes("young") ? "transit" : "roads");

async function setUp(files, script = byCohort) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  const project = scratch(files, server.env);
  return { server, project, summary: () => project.json("study.run/summary.json") };
}

test("every output says what unbenchmarked shares describe, and adding a benchmark costs no call", async () => {
  const people = "City survey 2025\n\nItem ID;Response;Share;N\nfund;Transit;60,5 %;900\nfund;Roads;39,5 %;900\n";
  const { server, project, summary } = await setUp({ "study.json": study, "people.csv": people });
  const { stdout } = await project.sondage("run study.json");
  await project.sondage("report study.run --out report.md");
  await project.sondage("export study.run --wide --out wide.jsonl");
  await project.sondage("run study.json --model demo --out demo.run");
  const compared = await project.sondage("compare study.run demo.run --output-format json --report both.html");
  const files = ["report.md", "both.html", "wide.jsonl", "wide.codebook.csv"];
  const own = ["report.html", "summary.json", "responses.csv"].map((name) => `study.run/${name}`);
  for (const output of [stdout, compared.stdout, ...[...files, ...own].map(project.read)]) {
    expect(output).toMatch(/not\s+a\s+population/);
  }
  expect(summary().benchmark.state).toBe("none");

  project.write("study.json", { ...study, benchmark: { file: "people.csv", name: "<b>City</b>" } });
  expect((await project.sondage("run study.json")).code).toBe(0);
  expect(server.requests).toHaveLength(40);
  expect(summary().benchmark).toMatchObject({
    state: "full",
    items_covered: 1,
    items_total: 1,
    max_dev: expect.closeTo(0.105, 12),
  });
  const html = project.read("study.run/report.html");
  expect(html).toContain("cannot be told from guessing");
  expect(html).not.toContain("<b>City");
});

test("Qualtrics' responses are a benchmark, with their weights and without previews", async () => {
  const columns = ["StartDate", "Status", "ResponseId", "fund", "wt"];
  const people = [
    columns,
    ["Start Date", "Response Type", "Response ID", "Which first?", "wt"],
    columns.map((name) => `"{""ImportId"":""${name}""}"`),
    ["2026-03-01 09:00:00", "Survey Preview", "R_1", "roads", ""],
    ["2026-03-02 09:00:00", "IP Address", "R_2", "transit", 3],
    ["2026-03-02 10:00:00", "IP Address", "R_3", "roads", 1],
  ].join("\n");
  const against = (benchmark) => ({ ...study, benchmark });
  const { project, summary } = await setUp({ "study.json": against({ file: "people.csv" }), "people.csv": people });
  expect((await project.sondage("run study.json")).stderr).toMatch(/Left out 1 response.*without weights.*"wt"/s);

  project.write("study.json", against({ file: "people.csv", weights: "wt" }));
  await project.sondage("run study.json");
  expect(summary().benchmark.table[0]).toMatchObject({ response: "transit", share_human: 0.75, human_n: 1.6 });

  await project.sondage("export study.run --wide --out own.csv");
  project.write("study.json", against({ file: "own.csv" }));
  expect(await project.sondage("run study.json")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/marked synthetic/),
  });
});

test.each([
  [{ benchmark: { file: "totals.csv" } }, /totals.csv, line 2: the shares of item "fund" sum to 1.2/],
  [{ correct: { file: "totals.csv", sample: "random" } }, /totals.csv holds totals/],
  [{ correct: { file: "totals.csv" } }, /Say how the people were found/],
])("refuses %j before any call", async (keys, message) => {
  const totals = "item_id,response,share\nfund,transit,0.6\nfund,roads,0.6\n";
  const { server, project } = await setUp({ "study.json": { ...study, ...keys }, "totals.csv": totals });
  expect(await project.sondage("run study.json")).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(server.stats.received).toBe(0);
});

test("a wide export keeps apart two providers of one model", async () => {
  const models = { "openai:tiny": 1, "anthropic:tiny": 1 };
  const { project } = await setUp({ "study.json": { ...study, model: undefined, models, blend: true } });
  expect((await project.sondage("run study.json")).code).toBe(0);
  await project.sondage("export study.run --wide --out wide.json");
  expect(project.json("wide.json")).toHaveLength(80);
});

test("a dry run warns of an answer that is already in the personas", async () => {
  const panel = { n: 10, margins: { fund: { transit: 0.5, roads: 0.5 } } };
  const leaky = { ...study, panel, benchmark: { file: "people.csv" } };
  const { project } = await setUp({ "study.json": leaky, "people.csv": "item_id,response,share\nfund,roads,1\n" });
  expect((await project.sondage("run study.json --dry-run")).stderr).toContain('given the answer to "fund"');
});

test("a pilot's personas get their people's arms, and nothing that those people said", async () => {
  const instrument = {
    experiments: [{ id: "news", arms: { calm: "All is well.", alarm: "The bridge is failing." } }],
    items: [{ ...study.instrument.items[0], experiment: "news" }],
  };
  const pilotOf = (pick) =>
    [
      "Cohort,news_arm,fund,remark",
      ...range(60).map((i) => `${i % 2 ? "Young" : "older"},${i % 4 < 2 ? "calm" : "alarm"},${pick(i)},secret`),
    ].join("\r\n");
  const { server, project, summary } = await setUp({
    "study.json": { ...study, instrument, correct: { file: "pilot.csv", sample: "random" } },
    "pilot.csv": pilotOf((i) => (i % 4 === 1 ? "transit" : "roads")),
  });
  expect((await project.sondage("run study.json")).code).toBe(0);
  expect(server.requests).toHaveLength(100);
  expect(server.requests.filter(({ text }) => text.includes("secret"))).toEqual([]);
  const arms = project.read("study.run/pilot_responses.csv").match(/calm|alarm/g);
  expect(arms).toEqual(range(60).map((i) => (i % 4 < 2 ? "calm" : "alarm")));
  const effect = (source) =>
    summary().estimates.find((row) => row.quantity === `${source}_effect` && row.level === "transit");
  expect(effect("human").estimate).toBeCloseTo(-0.5, 12);
  expect(effect("corrected").ci_high).toBeLessThan(0);
  expect(project.read("study.run/report.html")).toContain("Corrected with people");

  // Other answers from the same people change no request.
  project.write(
    "pilot.csv",
    pilotOf(() => "roads"),
  );
  await project.sondage("run study.json");
  expect(server.requests).toHaveLength(100);
  expect(effect("human").estimate).toBe(0);
});

test("probes are an interview of their own, and change no estimate", async () => {
  const script = (request) => {
    if (request.prompt.includes("misread")) return '{"misread": []}';
    if (request.prompt.includes("missing")) return "Yes: cycle lanes.";
    return request.messages.length > 2 ? "No." : byCohort(request);
  };
  const { project, summary } = await setUp({ "study.json": study }, script);
  await project.sondage("run study.json");
  const { estimates } = summary();
  project.write("study.json", { ...study, pretest: { n: 4 } });
  expect((await project.sondage("run study.json")).code).toBe(0);
  expect(summary()).toMatchObject({
    estimates,
    usage: { calls: 40 + 4 * 4 + 1 },
    pretest: { findings: [{ kind: "missing_option" }] },
  });
  expect(project.read("study.run/report.html")).toContain("Yes: cycle lanes.");
});
