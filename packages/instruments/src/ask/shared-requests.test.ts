import { expect, test } from "vitest";
import { ask } from "../../test/support.ts";
import { mostAttempts, mostCalls } from "../index.ts";

const matrix = {
  randomize: false,
  items: [{ id: "m", type: "matrix", text: "I trust", rows: ["Congress", "Courts"] }],
};
const responses = ({ rows }) => rows.map((row) => row.response);

test.each([
  "q1: D, q2: B",
  "**q1:** Congress\nD\n\n**q2:** Courts\nB",
  "- Congress: Agree\n- Courts: Disagree",
  '{"Courts": "B", "Congress": "D"}',
  '{"answers": {"Q1": "D", "Q2": "B"}}',
])("%j answers both rows", async (reply) => {
  const result = await ask(matrix, () => reply);
  expect([...responses(result), result.calls.length]).toEqual(["Agree", "Disagree", 1]);
});

test("a model that gives one label to several questions is asked them one at a time", async () => {
  const result = await ask(matrix, ({ prompt }) => (prompt.includes("Congress") ? "Agree" : "Disagree"));
  expect([...responses(result), result.calls.length]).toEqual(["Agree", "Disagree", 3]);
  expect(result.rows[0].note).toMatch(/^Asked alone/);
  expect(new Set(result.calls.map((call) => String(call.key))).size).toBe(3);
});

test.each([
  ["is answered in two ways", "q1: D\nq2: A\nq2: E"],
  ["is cut off", { text: '{"q1": "D", "q2": "A', finish: "length" }],
  ["may be unfinished", { text: "q1: D\nq2: A", finish: "length" }],
])("a row that %s is asked alone, and the other stands", async (_, reply) => {
  const result = await ask(matrix, ({ text }) => (text.includes("Congress") ? reply : "B"));
  expect(responses(result)).toEqual(["Agree", "Disagree"]);
  expect(result.calls.length).toBeLessThanOrEqual(mostCalls(matrix, 1) * mostAttempts(matrix));
});

test("a model that cannot answer one row alone is not asked the rest", async () => {
  const { statuses, calls } = await ask(matrix, () => "Lovely weather.");
  expect([statuses, calls.length]).toEqual(["invalid invalid", 6]);
});

test("an open answer keeps all its lines", async () => {
  const items = ["a", "b"].map((id) => ({ id, type: "open", text: `Why ${id}?` }));
  const result = await ask({ items, items_per_request: 2 }, () => "q1: Jobs.\nAnd rents.\nq2: Schools.");
  expect(responses(result)).toEqual(["Jobs.\nAnd rents.", "Schools."]);
});
