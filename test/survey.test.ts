import { readFileSync } from "node:fs";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "./cli.ts";

const HEAD = "seed: 1\nmodel: openai:tiny\npanel: {n: 4, margins: {age: {young: 1, old: 1}}}\n";
const withItems = (items) => `${HEAD}instrument:\n  items:\n${items.map((item) => `    - ${item}\n`).join("")}`;

async function served(files, script?) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  return { server, ...scratch(files, server.env) };
}

test("the demo says in every file that it is simulated, and is compared with people", async () => {
  const { sondage, json, read } = scratch();
  expect((await sondage("demo --out d")).code).toBe(0);
  expect(json("d/summary.json")).toMatchObject({
    status: "complete",
    synthetic: true,
    simulated: true,
    benchmark: { state: "full" },
  });
  for (const name of ["responses.csv", "personas.csv", "report.html"]) expect(read(`d/${name}`)).toMatch(/simulated/i);
});

test("the example questionnaire honours its screener and its branches", async () => {
  const { sondage, json } = scratch({ "c.yaml": readFileSync(new URL("../examples/commuting.yaml", import.meta.url)) });
  expect((await sondage("run c.yaml")).code).toBe(0);
  const { items, estimates } = json("c.run/summary.json");
  const valid = (id) => items.find(({ item_id }) => item_id === id).counts.valid;
  const chose = (id, level) =>
    Math.round(valid(id) * estimates.find((row) => row.term === id && row.level === level && !row.group).estimate);
  expect(valid("modes")).toBe(120 - chose("travels", "No days"));
  expect(valid("parking")).toBe(chose("modes", "Car"));
  expect(valid("no_bike")).toBe(chose("owns_bike", "No"));
  expect(estimates.filter((row) => row.quantity === "mean_effect" && row.group === "arm=parking")).toHaveLength(1);
});

test("labels keep their source text, and a reply stays text in the report and the CSV", async () => {
  const study = withItems([
    "{id: a, type: choice, text: Which?, options: [No, 007, 1.50]}",
    "{id: b, type: open, text: Why?}",
  ]);
  const { sondage, json, read } = await served({ "s.yaml": study }, ({ prompt }) =>
    prompt.startsWith("Why") ? "=1+<script>x</script>" : "007",
  );
  await sondage("run s.yaml");
  const overall = json("s.run/summary.json").estimates.filter((row) => row.quantity === "share" && !row.group);
  expect(overall.map((row) => [row.level, row.estimate])).toEqual([
    ["No", 0],
    ["007", 1],
    ["1.50", 0],
  ]);
  expect(read("s.run/report.html")).not.toContain("<script>");
  expect(read("s.run/responses.csv")).toContain("'=1+");
});

test("an instrument file's image is read from beside it, and sent", async () => {
  const files = {
    "s.yaml": `${HEAD}instrument: forms/logo.yaml`,
    "forms/logo.yaml": "items: [{id: a, type: open, text: Like it?, stimulus: {image: logo.png}}]",
    "forms/logo.png": new Uint8Array([1, 2, 3]),
  };
  const { sondage, server } = await served(files);
  expect((await sondage("run s.yaml")).code).toBe(0);
  expect(JSON.stringify(server.requests[0].body)).toContain("data:image/png;base64,AQID");
});

test.each([
  [withItems(["{id: a, type: open, txt: Why?}"]), /s\.yaml, line 6.*Did you mean "text"/],
  [withItems(["{id: a, type: lickert, text: Why?}"]), /line 6.*Did you mean "likert"/],
  [withItems(["{id: a, type: open, text: Why?}", "{id: b, type: open, text: 'Buy {item}?'}"]), /line 7.*\{item\}/],
  [
    withItems(["{id: a, type: open, text: Why?, show_if: {attribute: age, equals: yong}}"]),
    /line 6.*Did you mean "young"/,
  ],
  [withItems(["{id: a, type: open, text: Why?, stimulus: {image: gone.png}}"]), /line 6.*no file gone\.png/],
  [withItems(["{id: a, type: open, text: Why?, show_if: &loop {not: *loop}}"]), /s\.yaml.*nested over 60 levels/],
  [`${withItems(["{id: a, type: open, text: Why?}"])}by: [agee]`, /line 7.*Did you mean "age"/],
  [`${withItems(["{id: a, type: open, text: Why?}"])}blend: true`, /line 7.*models/],
  [`${HEAD}instrument: gone.yaml`, /line 4.*gone\.yaml/],
])("a faulty study is refused with its line, and nothing is sent: %#", async (study, message) => {
  const { sondage, server } = await served({ "s.yaml": study });
  const { code, stderr } = await sondage("run s.yaml");
  expect([code, server.stats.received]).toEqual([1, 0]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("a forecast's cost range covers the items that its stand-in answers skipped", async () => {
  const questions = (more) => ["b", "c", "d", "e"].map((id) => `{id: ${id}, type: open, text: Why?${more}}`);
  const range = async (more) => {
    const study = `${withItems(["{id: a, type: open, text: Why?}", ...questions(more)])}price: {input: 1, output: 1}`;
    const { sondage } = await served({ "s.yaml": study });
    return JSON.parse((await sondage("run s.yaml --dry-run --output-format json")).stdout).cost_usd;
  };
  const [all, few] = [await range(""), await range(", show_if: {item: a, contains: xylophone}")];
  expect(few.low).toBeLessThan(all.low / 2);
  expect(few.high / all.high).toBeCloseTo(1, 2);
});
