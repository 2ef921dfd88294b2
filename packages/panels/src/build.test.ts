import { isParked, Parked, randomFor } from "@sondage/core";
import { expect, test } from "vitest";
import { buildPanel, panelBounds, panelComposition, panelSource, withTemplate } from "./index.ts";

function scripted(write) {
  const calls = [];
  return {
    calls,
    width: 4,
    describe: () => ({ provider: "test", model: "scripted", context_tokens: 8000 }),
    async ask(call) {
      calls.push(call);
      return { text: write(call), finish: "stop" };
    },
  };
}
const simulated = () => scripted((call) => call.hint.reply({ random: randomFor(call.key) }));
const margins = { party: { left: 1, right: 1 } };

test.each([
  [{ n: 5 }, /Say where the personas come from/],
  [{ margins }, /needs n/],
  [{ margins, n: 5, data: "a.csv" }, /one source/],
  [{ margins, n: 5, weights: "w" }, /weights goes with data or personas/],
  [{ margins, n: 5, tempalte: "x" }, /Did you mean "template"/],
  [{ personas: "us-adults" }, /needs n/],
  [{ personas: "us-adults", n: 5, template: "{party}" }, /not defined/],
  [
    { personas: "us-adults", n: 5, where: { age_group: "18-24", marital_status: "Widowed", employment: "Retired" } },
    /Widen/,
  ],
  [{ audience: "nurses", n: 5, template: "{income}" }, /not defined/],
  [{ margins: { variant: { a: 1 } }, n: 5, variants: 1 }, /Rename/],
])("refuses %j before any call", async (spec, message) => {
  const runner = simulated();
  await expect(buildPanel(spec, { runner })).rejects.toThrow(message);
  expect(() => panelBounds(spec)).toThrow(message);
  expect(runner.calls).toEqual([]);
});

test("says what the caller must load", () => {
  expect(panelSource({ data: "a.csv" })).toEqual({ key: "data", name: "a.csv" });
  expect(panelSource({ personas: "developer" })).toEqual({ key: "personas", name: "developer" });
  expect(panelSource({ personas: "us-adults" })).toBeNull();
  expect(panelSource({ personas: [{ name: "Kim" }] })).toBeNull();
});

test("us-adults needs no file, carries its credit, and can be narrowed", async () => {
  const spec = { personas: "us-adults", columns: ["age_group", "region"], where: { region: ["south", "West"] } };
  const panel = await buildPanel({ ...spec, n: 80 }, { seed: 4 });
  for (const { text } of panel.personas) expect(text).toMatch(/^Age: [\d+-]+\nUS region: (South|West)$/);
  expect(panel.origin.credit).toContain("Consumer Financial Protection Bureau");
  expect(panel.origin.description).toContain("no party or ideology");
  expect((await buildPanel({ ...spec, n: 30 }, { seed: 4 })).personas).toEqual(panel.personas.slice(0, 30));
});

test("a model writes an audience, and a larger n repeats the earlier requests", async () => {
  const [small, large] = [simulated(), simulated()];
  const panel = await buildPanel({ audience: "night nurses {sic}", n: 4 }, { runner: small });
  await buildPanel({ audience: "night nurses {sic}", n: 9 }, { runner: large });
  const requests = (runner) => runner.calls.map((call) => JSON.stringify([call.key, call.request]));
  expect(requests(large).slice(0, 4)).toEqual(requests(small));
  expect(new Set(large.calls.map((call) => call.request.messages[0].content)).size).toBe(9);
  expect(panel.origin.kind).toBe("generated");
  expect(panel.personas[3].text).toMatch(/^Name: .+\nAge: \d+\nOccupation: /);
});

test("a plain reply is read, and an unusable one is counted", async () => {
  const plain =
    "**Name:** Ola\n- Age: 52 years\nOccupation: nurse\nBackground: Works nights: always.\nTraits: calm, dry";
  const runner = scripted((call) => (call.key[2] === 1 ? plain : "No idea"));
  const panel = await buildPanel({ audience: "nurses", n: 2, template: "{name}, {age}. {background}" }, { runner });
  expect(panel.personas.map((persona) => persona.text)).toEqual(["Ola, 52. Works nights: always."]);
  expect(panel.warnings[1]).toContain("1 usable personas of 2");
});

test("variants are labelled, and are no more people", async () => {
  const spec = { margins, n: 6, variants: 4 };
  const panel = await buildPanel(spec, { runner: simulated() });
  expect(panelBounds(spec)).toEqual({ personas: 30, calls: 72 });
  expect(panelComposition(panel)).toMatchObject({ personas: 30, units: 6, effective_size: 6 });
  expect(panel.levels.variant).toEqual(["original", "wording", "trait", "mood", "demographics"]);
  expect(new Set(panel.personas.map((persona) => persona.id)).size).toBe(30);
  expect(() => withTemplate(panel, "{party}")).toThrow(/variants/);
});

test("a persona that loses a variant keeps its share of the panel", async () => {
  const runner = scripted((call) => (call.key[2] === "1" ? "I'm sorry, I can't help." : "Someone with a party."));
  const panel = await buildPanel({ margins, n: 2, variants: 2 }, { runner });
  expect(panel.personas.map((persona) => persona.weight)).toEqual([3, 1, 1, 1]);
  expect(panel.warnings).toEqual([expect.stringContaining("2 of 4")]);
});

test("an unanswered call parks the panel, and does not shrink it", async () => {
  const runner = scripted(() => {
    throw new Parked("cap", "The cap is reached.");
  });
  await expect(buildPanel({ audience: "nurses", n: 3 }, { runner })).rejects.toSatisfy(isParked);
});
