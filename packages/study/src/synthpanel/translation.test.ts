import { fill } from "@sondage/core";
import { reportedItems } from "@sondage/instruments";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSource, sourceOf } from "../file/document.ts";
import { getInstrumentPack, getPersonaPack, listInstrumentPacks, listPersonaPacks } from "../packs/index.ts";
import { defaultModel, modelBlocks, modelList } from "./models.ts";
import { toInstrument } from "./to-instrument.ts";

const translate = async (yaml, options?) => toInstrument(parseSource(yaml, "i.yaml"), options);
const round = (name, more = "") => `\n  - name: ${name}\n    questions: [Why?]${more && `\n    ${more}`}`;
const test1 = "if: {field: themes, op: contains, value: x}";

test.each([
  ["instrument: {version: 1}", 'neither "questions" nor "rounds"'],
  ["questions: []", "line 1 (questions): Give at least one question"],
  ["instrument:\n  rounds: one", "line 2 (instrument.rounds): Expected a list"],
  ["rounds:\n  - questions: [Why?]", "line 2 (rounds[0].name): This is missing"],
  [`rounds:${round("a")}${round("a")}`, "line 4 (rounds[1].name)"],
  [`rounds:${round("a", "route_when: []")}`, "line 4 (rounds[0].route_when)"],
  [`rounds:${round("a", "depends_on: b")}`, 'line 4 (rounds[0].depends_on): There is no round "b"'],
  [`rounds:${round("a", "route_when: [else: b]")}`, 'There is no round "b"'],
  [`rounds:${round("a", `route_when: [{${test1}}, else: __end__]`)}`, 'needs "if" and "goto"'],
  [`rounds:${round("a", `route_when: [{${test1}, goto: __end__}]`)}`, 'The last clause must be only an "else"'],
  [
    `rounds:${round("a", "route_when: [{if: {field: theme, op: equals, value: x}, goto: a}, else: a]")}`,
    'Did you mean "themes"',
  ],
  [`rounds:${round("a", "depends_on: b")}${round("b", "depends_on: a")}`, "cycle"],
  [
    "questions:\n  - Why?\n  - {text: How?, extraction_schema: likart}",
    'line 3 (questions[1].extraction_schema): There is no extraction schema "likart"',
  ],
  ["questions:\n  - {text: How?, response_schema: {type: scale, min: 5, max: 1}}", "line 2"],
  ["questions:\n  - {text: How?, response_schema: {type: enum, options: [a, A]}}", "repeats"],
  [
    "instrument:\n  questions:\n    - Would you buy {item}?",
    "line 3 (instrument.questions[0].text): {item} has no value",
  ],
])("%j is refused with its place", async (yaml, message) => {
  await expect(translate(yaml)).rejects.toThrow(message);
});

test("each kind of response schema becomes an item type, and unknown keys are ignored", async () => {
  const { instrument } = await translate(`
colour: blue
questions:
  - {text: A, response_schema: {type: enum, options: [yes, no, 3]}, note: ignored}
  - {text: B, response_schema: {type: scale, min: 0, max: 10}}
  - {text: C, response_schema: {type: scale, min: 0, max: 100}}
  - {text: D, response_schema: {type: tagged_themes, taxonomy: [x, y], multi: yes}}
  - {text: E, response_schema: {type: text, max_tokens: 50}}
  - {text: F, response_schema: {type: object}}`);
  const items = reportedItems(instrument);
  expect(items.map(({ type }) => type)).toEqual(["choice", "rating", "number", "multi", "open", "json"]);
  expect(items[0]).toMatchObject({ options: ["yes", "no", "3"], round: "default" });
});

test("what synthpanel lets pass is accepted, and numbers stay as they were typed", async () => {
  const { instrument, notes } = await translate(`
variables: {price: 9.90, sizes: [1.0, 1.50]}
questions: []
rounds:
  - name: a
    questions:
      - {text: "{price} for {sizes}?", response_schema: {type: enum, options: [9.90, 10.00]}}
      - {text: B, response_schema: {type: likert}}
      - {text: C, response_schema: text, follow_ups: [{text: D, condition: "response_sentiment: mixed"}]}
    route_when: [{if: {field: themes, op: matches, value: 'cost\\Z'}, goto: __end__}, else: __end__]`);
  expect(reportedItems(instrument)).toMatchObject([
    { text: "9.90 for 1.0, 1.50?", options: ["9.90", "10.00"] },
    { type: "open" },
    { type: "open" },
  ]);
  expect(notes.join()).toMatch(/"likert" is unknown.*"mixed" is not/);
});

test("with no variable, any text reaches the model as it was written", async () => {
  const texts = fc.array(fc.constantFrom("{", "}", "a", " ", "theme_0", '"'), { maxLength: 10 });
  await fc.assert(
    fc.asyncProperty(texts, async (parts) => {
      const text = `(${parts.join("")})`;
      const { instrument } = await toInstrument(sourceOf({ questions: [text] }, "i"), { allowUnresolved: true });
      expect(fill(instrument.rounds[0].items[0].text, () => undefined)).toBe(text);
    }),
  );
});

test("the bundled packs are all there, and run with no variable given", async () => {
  const env = { HOME: "/nonexistent" };
  const [instruments, personas] = [await listInstrumentPacks(env), await listPersonaPacks(env)];
  expect([instruments.length, personas.length]).toEqual([8, 5]);
  for (const { id, variables } of instruments) {
    const { notes } = await toInstrument(sourceOf(await getInstrumentPack(id, env), id));
    expect(notes).toHaveLength(Object.keys(variables).length);
  }
  for (const { id } of personas) expect((await getPersonaPack(id, env)).personas).toHaveLength(6);
});

test("a weight follows the last colon, on all models or none", () => {
  expect(modelList(["ollama:phi3:3", " b:1"])).toMatchObject({ names: ["ollama:phi3", "b"], weights: [0.75, 0.25] });
  expect(modelList(["ollama:phi3", "tiny:1b"]).weighted).toBe(false);
  expect(() => modelList(["a:1", "b"])).toThrow("all of them");
  expect(() => modelList(["a:0", "b:1"])).toThrow("above 0");
  expect(() => modelBlocks(modelList(["a:1", "b:1", "c:1"]), 2)).toThrow("cannot be split");
});

test("a split gives every persona a model, and every model a persona", () => {
  const weights = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(weights, fc.integer({ min: 6, max: 40 }), (given, size) => {
      const blocks = modelBlocks(modelList(given.map((weight, index) => `m${index}:${weight}`)), size);
      expect([blocks.length, new Set(blocks).size]).toEqual([size, given.length]);
    }),
  );
});

test("the first key picks the default model", () => {
  const envs = [{}, { XAI_API_KEY: "k", GOOGLE_API_KEY: "k" }, { OPENAI_API_KEY: "k", ANTHROPIC_API_KEY: " " }];
  expect(envs.map(defaultModel)).toEqual(["sonnet", "gemini", "gpt"]);
});
