import { tableFromRows } from "@sondage/core";
import { describe, expect, test } from "vitest";
import { panelComposition, panelFromData, panelFromPersonas, pilotPanel, withTemplate } from "./index.ts";

const people = [
  { caseid: "c-901", age: 30, party: "A", vote: "Yes", weight: 1 },
  { caseid: "c-902", age: 45, party: "A", vote: null, weight: 1 },
  { caseid: "c-903", age: 70, party: "B", vote: "No", weight: 4 },
];
const texts = (panel) => panel.personas.map((persona) => persona.text);
const sources = (panel) => panel.personas.map((persona) => persona.source_id);

describe("microdata", () => {
  const options = { columns: ["age", "party"], weights: "weight" };

  test("whole rows are drawn in proportion to weight, which is then spent", () => {
    const panel = panelFromData(people, { ...options, n: 6000 });
    expect(panel.origin.margins.party).toEqual({ A: 1 / 3, B: 2 / 3 });
    expect(panelComposition(panel).rows.find((row) => row.level === "B").share).toBeCloseTo(2 / 3, 1.5);
    expect(new Set(texts(panel))).toEqual(new Set(["Age: 30\nParty: A", "Age: 45\nParty: A", "Age: 70\nParty: B"]));
    expect(panel.personas.every((persona) => persona.weight === 1)).toBe(true);
    expect(panelComposition(panel).units).toBe(3);
    expect(panelFromData(people, { ...options, n: 20 }).personas).toEqual(panel.personas.slice(0, 20));
  });

  test("without n each row is used once, and keeps its weight", () => {
    const { personas } = panelFromData(people, options);
    expect(personas.map((persona) => [persona.source_id, persona.weight]).sort()).toEqual([
      ["row-1", 1],
      ["row-2", 1],
      ["row-3", 4],
    ]);
  });

  test("only named fields are stored, and only the template's are sent", () => {
    const panel = panelFromData(people, { template: "Aged {age}.", columns: ["party"], weights: "weight" });
    expect(texts(panel).sort()).toEqual(["Aged 30.", "Aged 45.", "Aged 70."]);
    expect(Object.keys(panel.levels)).toEqual(["party", "age"]);
    expect(JSON.stringify(panel)).not.toMatch(/c-90|vote/);
  });

  test("earlier answers follow the background under their wording, and blanks are skipped", () => {
    const table = tableFromRows(people);
    table.columns[2].label = "Which party is closest to you?";
    const text = (row) =>
      texts(
        panelFromData(table, {
          rows: [row],
          columns: ["age", "party"],
          answers: ["vote"],
          questions: { vote: "Did you vote?" },
        }),
      )[0];
    expect(text(1)).toBe("Age: 30\nWhich party is closest to you? A\n\nEarlier answers:\nQ: Did you vote?\nA: Yes");
    expect(text(2)).toBe("Age: 45\nWhich party is closest to you? A");
  });

  test("all answers leaves out ids and weights", () => {
    const names = "caseid pweights wt RespondentID finalwt wtssall identity party_id covid body_weight".split(" ");
    const panel = panelFromData([Object.fromEntries(names.map((name) => [name, 1]))], { answers: "all" });
    expect(panel.frame.answers).toEqual(["identity", "party_id", "covid", "body_weight"]);
  });

  test("text cells give the same personas however they were typed", () => {
    const rows = [
      { Age: "30", Zip: "00712", Band: "65+", Sex: "Female" },
      { Age: "NA", Zip: "10001", Band: "Under 30", Sex: " female" },
      { Age: "4", Zip: "10001", Band: "30-64", Sex: "Male" },
    ];
    const panel = panelFromData(rows, { columns: ["age", "zip", "band", "sex"], where: { sex: "FEMALE" } });
    expect(panel.personas.map((persona) => persona.attributes)).toEqual(
      expect.arrayContaining([
        { age: 30, zip: "00712", band: "65+", sex: "Female" },
        { zip: "10001", band: "Under 30", sex: "Female" },
      ]),
    );
    expect(panel.levels.band).toEqual(["Under 30", "65+"]);
  });

  test("a blank in a template, and an unused weight, are pointed out", () => {
    const panel = panelFromData(people, { template: "Voted: {vote}" });
    expect(texts(panel)).toContain("Voted: not stated");
    expect(panel.warnings).toEqual([expect.stringContaining("weights: weight"), expect.stringContaining("1 of 3")]);
  });

  test.each([
    [{ columns: undefined }, /Name the columns.*age, party, vote\./],
    [{ columns: ["caseid"] }, /never reach a prompt/],
    [{ template: "{weight}" }, /never reach a prompt/],
    [{ weights: "age" }, /never reach a prompt/],
    [{ template: "{prty}" }, /Did you mean "party"/],
    [{ rows: [1.9] }, /whole number/],
    [{ rows: ["3"] }, /Expected a number/],
    [{ rows: [4] }, /no row 4/],
    [{ rows: [true] }, /1 entries for 3 rows/],
    [{ rows: () => false }, /No row/],
    [{ where: { party: "C" } }, /Nobody has party "C"/],
    [{ n: 2.5 }, /whole number/],
  ])("refuses %o", (faulty, message) => {
    expect(() => panelFromData(people, { ...options, ...faulty })).toThrow(message);
  });

  test.each([[null], [-1]])("refuses a weight of %s", (weight) => {
    expect(() => panelFromData([...people, { age: 1, weight }], options)).toThrow(/Row 4: the weight/);
  });
});

describe("prepared personas", () => {
  const eight = [..."ABCDEFGH"].map((name) => ({ name }));

  test("any fields are described, but never an id or the model", () => {
    const ines = { id: "x7", name: "Ines", age: 47, personality_traits: ["blunt", "thrifty"], model: "haiku" };
    const panel = panelFromPersonas([ines, "Keeps eleven geese."]);
    expect(texts(panel)).toEqual(["Name: Ines\nAge: 47\nPersonality traits: blunt, thrifty", "Keeps eleven geese."]);
    expect(panel.personas.map((persona) => persona.model)).toEqual(["haiku", undefined]);
  });

  test("namesakes are separate people", () => {
    expect(new Set(sources(panelFromPersonas([{ name: "Kim" }, { name: "Kim" }]))).size).toBe(2);
  });

  test("a draw repeats nobody until the pool is used up", () => {
    const draw = (n) => sources(panelFromPersonas(eight, { n, seed: 2 }));
    expect(new Set(draw(8)).size).toBe(8);
    expect(draw(20).slice(0, 5)).toEqual(draw(5));
  });

  test("one selected row is drawn three times, with a warning", () => {
    const panel = panelFromPersonas(eight, { rows: [7], n: 3 });
    expect(texts(panel)).toEqual(["Name: G", "Name: G", "Name: G"]);
    expect(panel.warnings).toEqual([expect.stringContaining("from only 1 row")]);
  });

  test("weights of 8, 1 and 1 give the heavy row 80% of draws of two", () => {
    const pool = [8, 1, 1].map((w, index) => ({ name: `P${index}`, w }));
    const drawn = Array.from({ length: 1000 }, (_, seed) =>
      sources(panelFromPersonas(pool, { n: 2, weights: "w", seed })),
    ).flat();
    expect(drawn.filter((id) => id === "row-1").length / 2000).toBeCloseTo(0.8, 1.3);
  });

  test("an unknown placeholder is refused", () => {
    const template = "{name} values {core_values}";
    expect(() => panelFromPersonas(eight, { template })).toThrow(/core_values/);
  });
});

describe("describing again", () => {
  const panel = panelFromData(people, { template: "Aged {age}.", columns: ["party"], id: "caseid", rows: [3] });

  test("another template changes only the text", () => {
    expect(withTemplate(panel, "{party}, {age}").personas).toEqual([{ ...panel.personas[0], text: "B, 70" }]);
    expect(texts(withTemplate(panel, undefined))).toEqual(["Age: 70"]);
    expect(() => withTemplate(panel, "{vote}")).toThrow(/not defined/);
  });

  test("a pilot's people are described in the same way, once each, without their answers", () => {
    const stored = JSON.parse(JSON.stringify(withTemplate(panel, "{party}, {age}")));
    const rows = [
      { CaseID: "c-903", Age: 70, Party: "b", q1: "secret", w: 2 },
      { CaseID: "c-100", Age: 70, Party: "Z", q1: "secret", w: 0 },
    ];
    const pilot = pilotPanel(stored, rows, { weights: "w" });
    expect(pilot.personas).toMatchObject([
      { id: "pilot-1", text: "B, 70", weight: 2, source_id: panel.personas[0].source_id },
      { id: "pilot-2", text: "Z, 70", weight: 0 },
    ]);
    expect(JSON.stringify(pilot)).not.toContain("secret");
    expect(pilot.warnings).toEqual([expect.stringContaining('party "Z"')]);
    expect(() => pilotPanel(panel, [{ party: "A" }])).toThrow(/described by age/);
  });
});

test("R's NA is missing among numbers, and pointed out among words", () => {
  const rows = [
    { age: "30", party: "left" },
    { age: "NA", party: "NA" },
  ];
  expect(panelFromData(rows, { columns: ["age", "party"] }).warnings).toEqual([
    expect.stringContaining('"NA" in party is'),
  ]);
});
