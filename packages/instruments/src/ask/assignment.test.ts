import { groupBy } from "@sondage/core";
import { expect, test } from "vitest";
import { ask, shownIn } from "../../test/support.ts";

const tally = (rows, key) => Object.fromEntries([...groupBy(rows, key)].map(([name, own]) => [name, own.length]));
const first = (call) => shownIn(call.prompt)[0];
const scale = { items: [{ id: "q", type: "likert", text: "How?", options: ["low", "mid", "high"] }] };

test("orders balance exactly, are recorded, and leave a pinned option in place", async () => {
  const options = ["Ash", "Beech", "Cedar", { label: "None", pinned: true }];
  const instrument = { items: [{ id: "q", type: "choice", text: "Which?", options }] };
  const { rows } = await ask(instrument, first, { n: 300 });
  expect(tally(rows, (row) => row.response)).toEqual({ Ash: 100, Beech: 100, Cedar: 100 });
  for (const row of rows) expect([row.option_order[0], row.option_order[3]]).toEqual([row.response, "None"]);
  expect((await ask(instrument, first, { n: 300, runner: { width: 1 } })).rows).toEqual(rows);
  expect((await ask(instrument, first, { n: 300, seed: 2 })).rows).not.toEqual(rows);
});

test("a scale is reversed for half, and scored as declared", async () => {
  const { rows } = await ask(scale, first, { n: 40 });
  expect(tally(rows, (row) => `${row.option_order} ${row.score}`)).toEqual({
    "low,mid,high 1": 20,
    "high,mid,low 3": 20,
  });
});

test("a numbered label keeps its number when its scale is reversed", async () => {
  const items = [{ id: "q", type: "likert", text: "How?", options: ["1 Strongly disagree", "2", "3 Strongly agree"] }];
  const { rows } = await ask({ items }, () => "1", { n: 10 });
  expect(tally(rows, (row) => `${row.response} ${row.score}`)).toEqual({ "1 Strongly disagree 1": 10 });
});

test("adding an item changes no other request", async () => {
  const requests = async (items) =>
    (await ask({ items }, first, { n: 6 })).calls.map(({ key, request }) => JSON.stringify([key, request]));
  const more = await requests([{ id: "new", type: "likert", text: "New?" }, ...scale.items]);
  expect(more).toEqual(expect.arrayContaining(await requests(scale.items)));
});

test("item order is balanced and recorded", async () => {
  const items = ["a", "b", "c"].map((id) => ({ id, type: "open", text: `Question ${id}?` }));
  const { rows } = await ask(
    { memory: "full", shuffle_items: true, items },
    (call) => `Turn ${call.messages.length / 2}`,
    { n: 30 },
  );
  for (const row of rows) expect(row.response).toBe(`Turn ${row.item_position}`);
  expect(new Set(Object.values(tally(rows, (row) => row.item_id + row.item_position)))).toEqual(new Set([10]));
});

test("arms and stimuli are balanced, recorded, and the same in each replicate", async () => {
  const experiments = [
    { id: "e", factors: { who: ["Ana", "Ben"], what: ["won", "lost"] }, text: ["{who} {what}.", "So {who} {what}!"] },
  ];
  const items = [{ id: "q", type: "open", text: "And?", experiment: "e" }];
  const { rows } = await ask({ experiments, items }, (call) => call.prompt, { n: 40, replicates: 2 });
  expect(Object.values(tally(rows, (row) => row.assignment.stimulus))).toEqual(Array(8).fill(10));
  for (const { response, assignment } of rows) expect(response).toContain(`${assignment.who} ${assignment.what}`);
  expect(groupBy(rows, (row) => row.persona_id + row.assignment.stimulus).size).toBe(40);
});

test("rounding never drops a model", async () => {
  const models = { a: 0.9, b: 0.05, c: 0.05 };
  expect(tally((await ask(scale, first, { n: 4, models })).rows, (row) => row.model)).toEqual({ a: 2, b: 1, c: 1 });
  await expect(ask(scale, first, { n: 2, models })).rejects.toThrow(/2 personas cannot be split over 3 models/);
});

test("each replicate is a call of its own", async () => {
  const { rows, calls } = await ask(
    { items: [{ id: "q", type: "number", text: "Count?" }] },
    (_, index) => String(index),
    { replicates: 5 },
  );
  expect(rows.map((row) => row.score)).toEqual([0, 1, 2, 3, 4]);
  expect(new Set(calls.map((call) => String(call.key))).size).toBe(5);
});
