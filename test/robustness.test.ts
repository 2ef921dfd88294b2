import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { served } from "./served.ts";

const choice = (id, text = `${id}?`, options = ["tram", "bike"]) => ({ id, type: "choice", text, options });
const panel = { n: 40, margins: { age: { young: 1, old: 1 } }, template: "Aged {age}." };
const study = (items, more = {}) => ({ seed: 1, model: "a", panel, instrument: { items }, ...more });

test("each planted sensitivity is laid at its own source's door", async () => {
  const first = (prompt) => /tram|bike/.exec(prompt)[0];
  const flips = {
    by_model: ({ model }) => model === "b",
    by_template: ({ text }) => text.includes("You are"),
    by_wording: ({ prompt }) => prompt.includes("reworded"),
    by_order: ({ prompt }) => first(prompt) === "bike",
    steady: () => false,
  };
  const items = [...Object.keys(flips).map((id) => choice(id)), { id: "why", type: "open", text: "steady, why?" }];
  const robustness = {
    models: ["b"],
    templates: ["You are {age}."],
    wordings: { by_wording: "by_wording, reworded?" },
    orders: true,
    draws: 1,
  };
  const { result, server, write, read } = await served({ "s.json": study(items) }, (request) =>
    flips[/^\w+/.exec(request.prompt)[0]](request) ? "bike" : "tram",
  );
  const plain = await result("run s.json");
  write("s.json", study(items, { robustness }));
  const added = 40 * (5 * 5 + 1);
  expect((await result("run s.json --dry-run")).calls).toBe(added);
  const summary = await result("run s.json");
  expect(server.requests).toHaveLength(40 * 6 + added);
  expect(summary).toMatchObject({ estimates: plain.estimates, counts: plain.counts, models: ["openai:a"] });

  const trams = summary.robustness.compared.filter(({ level }) => level === "tram");
  const moved = (row) => row.movements.filter((each) => each.beyond_noise).map((each) => [each.source, each.range]);
  expect(trams.map((row) => [row.term, row.stability, moved(row)])).toEqual([
    ["by_model", "reverses", [["model", 1]]],
    ["by_template", "reverses", [["template", 1]]],
    ["by_wording", "reverses", [["wording", 1]]],
    ["by_order", "reverses", [["order", 1]]],
    ["steady", "holds", []],
  ]);
  expect(read("s.run/report.html")).toContain("Robustness: 8 conclusions reverse");
});

test("a set-up that gives no usable answer is left out, and never counts as agreement", async () => {
  const files = { "s.json": study([choice("q")], { robustness: { models: ["b"] } }) };
  const { result } = await served(files, ({ model }) => (model === "b" ? "eleven" : "tram"));
  const { robustness, warnings } = await result("run s.json");
  expect(robustness.compared).toEqual([]);
  expect(warnings.join()).toContain('leaves out "b"');
});

test.each([
  ["wordings: {qq: Other?}", /line 5 \(robustness.wordings.qq\).*Did you mean "q"/],
  ['wordings: {q: "Buy {item}?"}', /robustness.wordings.q\).*item/],
  ['templates: ["A {party} voter"]', /robustness.templates\[0\].*party/],
  ["models: [azure:m]", /Set AZURE_OPENAI_ENDPOINT/],
])("%s is refused before any call", async (key, message) => {
  const yaml = `model: a\npanel: ${JSON.stringify(panel)}\ninstrument: ${JSON.stringify({ items: [choice("q")] })}\nrobustness:\n  ${key}\n`;
  const { sondage, server } = await served({ "s.yaml": yaml }, () => "tram");
  expect(await sondage("run s.yaml")).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(server.requests).toEqual([]);
});

test("compare says what differs between runs, and finds the blend that people are", async () => {
  const items = range(4).map((index) => choice(`q${index}`));
  const human = ["item_id,response,share", ...items.flatMap(({ id }) => [`${id},tram,0.75`, `${id},bike,0.25`])].join(
    "\n",
  );
  const files = {
    "s.json": study(items),
    "blend.json": study(items, {
      model: undefined,
      models: { a: 1, b: 1 },
      blend: true,
      benchmark: { file: "human.csv" },
    }),
    "other.json": study([items[0], choice("q1", "q1?", ["tram", "bike", "car"])]),
    "human.csv": human,
  };
  const { result, sondage } = await served(files, ({ model }) => (model === "a" ? "tram" : "bike"));
  for (const args of ["s.json", "s.json --model b --out b.run", "blend.json", "other.json"])
    await result(`run ${args}`);

  const { runs, compared, ranking } = await result("compare s.run b.run --benchmark human.csv");
  expect(runs[1].differs_in).toBe("model");
  expect(compared.map((row) => row.stability)).toEqual(Array(8).fill("reverses"));
  expect(ranking.weights.map(({ weight }) => weight)).toEqual([0.75, 0.25]);
  expect(ranking.ranked[0]).toMatchObject({ kind: "fitted_blend", estimate: 0 });
  expect(ranking.ranked.at(-1)).toMatchObject({ name: "b.run", estimate: 0.75 });
  expect((await result("compare blend.run")).ranking.weights[0]).toEqual({
    setup: "blend.run (openai:a)",
    weight: 0.75,
  });

  const unlike = await result("compare s.run other.run");
  expect(unlike.runs[1].differs_in).toBe("instrument");
  expect(new Set(unlike.compared.map(({ term }) => term))).toEqual(new Set(["q0"]));
  expect((await sondage("compare s.run ./s.run")).stderr).toContain("named twice");
});
