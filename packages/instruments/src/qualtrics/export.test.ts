import { randomFor } from "@sondage/core";
import { demoRunner, scriptedRunner } from "@sondage/llm/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { interviews, wasAsked } from "../../test/interviews.ts";
import { fromQsf, reportedItems, toQsf } from "../index.ts";

const roundTrip = (instrument) => fromQsf(JSON.parse(JSON.stringify(toQsf(instrument).qsf)));
const yesNo = (id, keys = {}) => ({ id, type: "choice", text: `Do you like ${id}?`, options: ["Yes", "No"], ...keys });

test("every type of item comes back with its wording, options and codes", () => {
  const options = ["Bus", "Tram & <rail>", "Bike"];
  const instrument = {
    items: [
      { id: "agree", type: "likert", text: "Fares are fair.", dont_know: "Don't know" },
      {
        id: "mode",
        type: "choice",
        text: "Which?",
        options: [{ label: "Bus", code: 7 }, "Tram", { label: "Other", specify: true }],
      },
      { id: "used", type: "multi", text: "Which have you used?", options, max: 2 },
      { id: "order", type: "ranking", text: "Rank them.", options },
      { id: "split", type: "constant_sum", text: "Split your trips.", options, total: 10 },
      { id: "trips", type: "number", text: "How many {{trips}}?", min: 0, integer: true },
      { id: "grid", type: "matrix", text: "Rate them.", rows: [{ id: "bus", text: "Bus" }, "Tram"] },
      { id: "why", type: "open", text: "Why {answers.mode}?\nBe brief." },
    ],
  };
  const back = roundTrip(instrument);
  const essence = (each) =>
    reportedItems(each).map(({ id, text, options, shape, scores, pinned, randomized }) => ({
      id,
      text,
      options,
      shape,
      scores,
      pinned,
      randomized,
    }));
  expect(essence(back.instrument)).toEqual(essence(instrument));
  expect(back.instrument.blocks[0].items).toMatchObject([
    {},
    { options: [{ code: 7 }, {}, { specify: true }] },
    { max: 2 },
    {},
    { total: 10 },
    { min: 0, integer: true },
    {},
    {},
  ]);
  expect([...toQsf(instrument).unsupported, ...back.unsupported]).toEqual([]);
});

test("any rules and jumps pass the same people through the same questions", async () => {
  const simple = fc.oneof(
    fc.record({ item: fc.constantFrom("a", "b"), equals: fc.constantFrom("Yes", "No") }),
    fc.record({ item: fc.constant("b"), answered: fc.boolean() }),
    fc.record({ attribute: fc.constant("age"), at_least: fc.integer({ min: 21, max: 30 }) }),
  );
  const compound = (inner) => {
    const some = fc.array(inner, { minLength: 1, maxLength: 2 });
    return fc.oneof(inner, fc.record({ not: inner }), fc.record({ all: some }), fc.record({ any: some }));
  };
  const rule = compound(compound(simple));
  const goto = fc.constantFrom("e", "last", "__end__", "__end_of_block__");
  // The demo model's answers depend on the logic, which is what is compared.
  const coin = scriptedRunner(({ hint, key }) => (randomFor([hint.persona.id, key.at(-1)])() < 0.5 ? "Yes" : "No"));
  const property = fc.asyncProperty(rule, rule, goto, async (show_if, jump, goto) => {
    const b = yesNo("b", { show_if: { item: "a", equals: "Yes" } });
    const first = {
      id: "first",
      items: [yesNo("a"), b, yesNo("c", { show_if, jumps: [{ if: jump, goto }] }), yesNo("d"), yesNo("e")],
    };
    const instrument = { memory: "full", randomize: false, blocks: [first, { id: "last", items: [yesNo("f")] }] };
    const paths = async (each) => (await interviews(each, 12, coin)).map((rows) => Object.values(rows).map(wasAsked));
    expect(await paths(roundTrip(instrument).instrument)).toEqual(await paths(instrument));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a split ballot and a variable become embedded data that the questions pipe", async () => {
  const instrument = {
    variables: { mood: { cases: [{ if: { item: "a", equals: "Yes" }, value: "glad" }], else: "sorry" } },
    items: [
      yesNo("a"),
      yesNo("b", {
        text: "You are {mood}. Should we {wording} it?",
        wordings: { forbid: "forbid", allow: "not allow" },
      }),
    ],
  };
  const runner = demoRunner();
  const all = await interviews(roundTrip(instrument).instrument, 20, runner);
  const count = (phrase) => runner.calls.filter(({ prompt }) => prompt.includes(phrase)).length;
  expect([count("we forbid it?"), count("we not allow it?")]).toEqual([10, 10]);
  expect(count("You are glad.")).toBe(all.filter(({ a }) => a.response === "Yes").length);
});

test("each cell of a factorial design shows one of its own stimuli", async () => {
  const factors = { frame: ["gain", "loss"], who: ["mayor", "nurse"] };
  const stimuli = factors.frame.flatMap((frame) =>
    factors.who.flatMap((who) =>
      [1, 2].map((n) => ({ id: `${frame}.${who}.${n}`, levels: { frame, who }, text: `Text ${n}: ${frame}, ${who}.` })),
    ),
  );
  const items = [yesNo("a", { experiment: "e" })];
  const back = roundTrip({ experiments: [{ id: "e", factors, stimuli }], items });
  expect(back.unsupported).toEqual([]);
  const runner = demoRunner();
  await interviews(back.instrument, 80, runner);
  const seen = runner.calls.map(({ text }) => text.match(/Text \d: \w+, \w+\./g).join());
  expect(new Set(seen)).toEqual(new Set(stimuli.map(({ text }) => text)));
  expect(seen.filter((text) => text.includes("gain"))).toHaveLength(40);
});

test("what Qualtrics cannot do is listed by item", () => {
  const items = [
    { id: "why", type: "open", text: "Why?" },
    yesNo("a", { show_if: { item: "why", sentiment: "negative" } }),
  ];
  expect(toQsf({ items }).unsupported).toMatchObject([{ where: "a", message: expect.stringContaining("sentiment") }]);
});
