import { Parked, range } from "@sondage/core";
import { demoRunner, scriptedRunner } from "@sondage/llm/testing";
import { expect, test } from "vitest";
import { applyCodebook, codeAgreement, codebook, codeShares, draftCodebook, humanCodings } from "../index.ts";

const key = [1];
const book = codebook({ codes: ["Price", "Price, hidden", { name: "Trust", definition: "Doubts about the seller" }] });
const codeOne = async (reply, given = book) =>
  (
    await applyCodebook(
      [{ id: "a", text: "x" }],
      given,
      scriptedRunner(() => reply),
      { key },
    )
  )[0];

test.each([
  ['{"codes": ["trust", "PRICE"]}', ["Price", "Trust"]],
  ['```json\n["Trust"]\n```', ["Trust"]],
  ["Codes: price, hidden, and Trust.", ["Price, hidden", "Trust"]],
  ["- Price\n- Trust", ["Price", "Trust"]],
  ["None.", []],
  ['{"codes": []}', []],
  ["Not price", null],
  ["Priceless", null],
  ['{"codes": ["Price", "Colour"]}', null],
])("the reply %j gives %j", async (reply, codes) => {
  expect(await codeOne(reply)).toMatchObject({ codes, status: codes ? "valid" : "invalid" });
});

test("a codebook of exclusive codes takes one, and repeated codes are refused", async () => {
  expect((await codeOne("Price; Trust", { ...book, multiple: false })).status).toBe("invalid");
  expect(() => codebook({ codes: ["Price", " price"] })).toThrow(/codes\[1\].*repeats/);
});

test("every text gets a row, identical ones share a call, and a failure is never read as no code", async () => {
  const runner = scriptedRunner(({ prompt }) =>
    prompt.includes("down") ? Promise.reject(new Parked("failed", "500")) : "Price",
  );
  const texts = ["dear", " ", "dear ", "down"].map((text, index) => ({ id: `t${index}`, text }));
  const rows = await applyCodebook(texts, book, runner, { key });
  expect(rows.map(({ status, codes }) => [status, codes])).toEqual([
    ["valid", ["Price"]],
    ["skipped", null],
    ["valid", ["Price"]],
    ["failed", null],
  ]);
  expect(runner.calls).toHaveLength(2);
});

test("shares are weighted, split by subgroup, and leave out uncoded texts", () => {
  const rows = [
    { age: "young", w: 3 },
    { age: "young", w: 1 },
    { age: "old", w: 1 },
    { age: "old", w: 9 },
  ];
  const shares = codeShares([["Price"], [], ["Trust"], null], book, rows, { by: ["age"], weights: "w" });
  expect(shares.filter((row) => row.level === "Price")).toMatchObject([
    { group: null, estimate: 0.6, count: 1, texts: 3 },
    { group: "age=young", estimate: 0.75, count: 1, texts: 2 },
    { group: "age=old", estimate: 0, count: 0, texts: 1 },
  ]);
});

test("the texts of a single group give a share but no interval", () => {
  const rows = ["a", "a", "b"].map((group) => ({ group }));
  const shares = codeShares([["Price"], [], []], book, rows, { by: ["group"], cluster: "group" });
  expect(shares.slice(0, 2)).toMatchObject([
    { group: null, ci_low: expect.any(Number) },
    { group: "group=a", estimate: 0.5, ci_low: null, ci_high: null },
  ]);
});

test("agreement matches a two-by-two table worked by hand", () => {
  // 20 both, 5 model only, 10 people only, 15 neither. Kappa = (0.7 − 0.5) / 0.5; alpha = 1 − 99 × 15 / (55 × 45).
  const model = range(51).map((i) => (i < 25 ? ["Price"] : []));
  const human = range(51).map((i) => (i === 50 ? null : i < 20 || (i >= 25 && i < 35) ? ["Price"] : []));
  const { estimates, warnings } = codeAgreement(model, human, book);
  const values = (code) => estimates.filter((row) => row.level === code).map((row) => row.estimate);
  expect(values("Price")).toEqual([0.8, 2 / 3, 0.4, 0.4].map((value) => expect.closeTo(value, 12)));
  expect(values("Trust")).toEqual([null, null, null, null]);
  expect(warnings).toEqual([expect.stringContaining("below 0.667 for: Price.")]);
});

test("people's codes are read from a list column or from a column for each code", () => {
  const expected = [["Price", "Trust"], [], null];
  expect(humanCodings([{ by: "trust;PRICE " }, { by: "None" }, { by: "" }], book, "by")).toEqual(expected);
  const ticks = [{ price: 1, "Price, hidden": 0, Trust: "x" }, { price: 0 }, {}];
  expect(humanCodings(ticks, book)).toEqual(expected);
  expect(() => humanCodings([{ by: "Prize" }], book, "by")).toThrow(/Row 1: "Prize".*not in the codebook/);
});

test("a drafted codebook has real examples, and can be applied", async () => {
  const texts = range(900).map((i) => ({ id: `t${i}`, text: i % 3 ? "The price is steep." : "Delivery was slow." }));
  const demo = demoRunner();
  const draft = await draftCodebook(texts, demo, { key });
  expect(draft.codebook.codes[0]).toMatchObject({ name: "Price", examples: expect.arrayContaining([texts[1].text]) });
  const rows = await applyCodebook(texts.slice(0, 2), codebook(draft.codebook), demo, { key });
  expect(rows.map((row) => row.codes)).toEqual([["Delivery"], ["Price"]]);
  expect(
    await draftCodebook(
      texts,
      scriptedRunner(() => "No."),
      { key },
    ),
  ).toMatchObject({ codebook: null });
});
