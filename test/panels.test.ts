import { expect, test } from "vitest";
import { scratch } from "./cli.ts";

const panel = { n: 6, margins: { town: { north: 1, south: 1 } }, variants: 2 };
const common = { seed: 1, model: "demo", panel, by: ["variant"] };

test.each([
  ["personas.csv", { instrument: { items: [{ id: "a", type: "likert", text: "Good." }] } }],
  ["choices.csv", { kind: "conjoint", conjoint: { attributes: { size: ["S", "L"], colour: ["red", "blue"] } } }],
])("a drawn panel's variants can be told apart in the estimates, and in %s", async (table, keys) => {
  const { sondage, json, read } = scratch({ "s.json": { ...common, ...keys } });
  expect((await sondage("run s.json")).code).toBe(0);
  const groups = new Set(json("s.run/summary.json").estimates.flatMap(({ by }) => by?.variant ?? []));
  expect(groups).toEqual(new Set(["original", "wording", "trait"]));
  expect(read(`s.run/${table}`)).toMatch(/^.*,variant,[\s\S]*,wording,/);
});

test("a breakdown that written personas will not have is refused", async () => {
  const instrument = { items: [{ id: "a", type: "open", text: "Why?" }] };
  const study = { ...common, panel: { audience: "Bakers", n: 2 }, instrument };
  const { code, stderr } = await scratch({ "s.json": study }).sondage("run s.json");
  expect([code, stderr]).toEqual([1, expect.stringContaining('no attribute "variant"')]);
});
