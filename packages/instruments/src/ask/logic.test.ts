import { Parked } from "@sondage/core";
import { expect, test } from "vitest";
import { ask, panelOf, personOf, shownIn } from "../../test/support.ts";
import { checkInstrument, mostCalls } from "../index.ts";

const yesNo = (id, more = {}) => ({ id, type: "choice", text: `Question ${id}?`, options: ["Yes", "No"], ...more });
const open = (id, more = {}) => ({ id, type: "open", text: `Question ${id}?`, ...more });
const aged30 = panelOf(1, () => ({ attributes: { age: 30 } }));
const skipping = [
  yesNo("q1", { show_if: { attribute: "age", at_least: 65 } }),
  yesNo("q2", { text: "Do you ride the {line}?", jumps: [{ if: { equals: "No" }, goto: "q4" }] }),
  yesNo("q3"),
  yesNo("q4"),
  yesNo("q5", { show_if: { item: "q2", equals: "Yes" } }),
];

test("skip rules at either end", async () => {
  const { statuses, calls } = await ask({ variables: { line: "tram" }, items: skipping }, () => "No", {
    panel: aged30,
  });
  expect(statuses).toBe("skipped valid skipped valid skipped");
  expect(calls.map((call) => call.messages.length)).toEqual([2, 2]);
});

test("memory holds what was shown, as it was shown", async () => {
  const instrument = { memory: "full", variables: { line: "tram" }, items: skipping };
  const { text } = (await ask(instrument, () => "No", { panel: aged30 })).calls.at(-1);
  expect(text).toContain("Do you ride the tram?");
  expect(text).not.toMatch(/q1|q3/);
});

test("named memory holds just those items, also out of a shared request", async () => {
  const items = [yesNo("a"), yesNo("b"), open("c", { memory: ["b"] })];
  for (const items_per_request of [1, 2]) {
    const script = (call) => (call.prompt.includes("q2") ? "q1: Yes\nq2: No" : "No");
    const { calls, statuses } = await ask({ items, items_per_request }, script);
    expect(statuses).toBe("valid valid valid");
    expect(calls.at(-1).text).toContain("Question b?");
    expect(calls.at(-1).text).not.toContain("Question a?");
  }
});

test("a long conversation is compacted to fit, and keeps its stimulus", async () => {
  const items = Array.from({ length: 30 }, (_, index) => open(`q${index}`));
  const instrument = { memory: "full", blocks: [{ id: "b", stimulus: "A red kettle.", items }] };
  const { calls, rows } = await ask(instrument, (_, index) => `Reply ${index} ${"word ".repeat(200)}`, {
    runner: { contextTokens: 4000 },
  });
  for (const call of calls) {
    expect(call.text.length / 3).toBeLessThan(4000);
    expect(call.text.split("A red kettle.")).toHaveLength(2);
  }
  expect(calls.at(-1).text).toMatch(/Reply 0 .*Reply 28 /s);
  expect(rows.at(-1).note).toMatch(/shortened/);
});

test("each persona is offered only its own piped options", async () => {
  const items = [
    open("grow"),
    { id: "best", type: "choice", text: "Best of {answers.grow}?", options_from: { item: "grow" } },
  ];
  const lists = ["figs, plums", "kale, leeks"];
  const script = (call) => (call.prompt.startsWith("Best") ? "1" : lists[personOf(call)]);
  const { rows, calls } = await ask({ items }, script, { n: 2 });
  expect([rows[1], rows[3]].map((row) => row.option_order.toSorted().join(", "))).toEqual(lists);
  expect(calls.filter((call) => /figs/.test(call.text) && /kale/.test(call.text))).toEqual([]);
});

test("a piped answer stays text", async () => {
  const items = [open("a"), open("b", { text: "Why {answers.a}?" })];
  const { calls } = await ask({ variables: { secret: "x" }, items }, () => "{secret} $&");
  expect(calls[1].prompt).toContain("Why {secret} $&?");
});

test("a screen-out ends the interview, and follow-ups continue their conversation", async () => {
  const follow_ups = [
    "Why?",
    { text: "Which line?", if: { contains: "bus" } },
    { text: "Sad?", if: { sentiment: "negative" } },
  ];
  const items = [yesNo("adult", { screen_out_if: { equals: "No" } }), open("trip", { follow_ups })];
  const script = ({ prompt, ...call }) => {
    if (prompt.includes("tone")) return "Negative";
    return prompt.includes("adult") ? ["Yes", "No"][personOf(call)] : "By tram, sadly.";
  };
  const { statuses, calls } = await ask({ items }, script, { n: 2 });
  expect(statuses).toBe("valid valid valid skipped valid valid skipped skipped skipped skipped");
  expect(calls.find((call) => call.prompt.startsWith("Why?")).text).toContain("By tram, sadly.");
  expect(calls.length).toBeLessThanOrEqual(mostCalls({ items }, 2));
});

test("an item that hangs on an invalid answer is skipped, and says so", async () => {
  const { rows } = await ask(
    { items: [yesNo("a"), yesNo("b", { show_if: { item: "a", not_equals: "Yes" } })] },
    () => "Hmm",
  );
  expect(rows[1]).toMatchObject({ status: "skipped", note: expect.stringContaining("not valid") });
});

test("a failed call leaves its dependants pending, and the rest go on", async () => {
  const items = [yesNo("a"), yesNo("b", { show_if: { item: "a", equals: "Yes" } }), yesNo("c")];
  const script = (call) => {
    if (call.prompt.includes("Question a")) throw new Parked("failed", "Connection reset.");
    return "Yes";
  };
  expect((await ask({ items }, script)).statuses).toBe("failed pending valid");
  expect((await ask({ items, memory: "full" }, script)).statuses).toBe("failed pending pending");
});

test("a matrix is one request, and a row that was answered is not asked for again", async () => {
  const items = [{ id: "m", type: "matrix", text: "Rate these.", rows: ["Tram", "Bus"], options: ["Bad", "Good"] }];
  const { rows, calls } = await ask({ items }, (_, index) => ['{"q1": "Good"}', '{"q1": "Bad", "q2": "Bad"}'][index]);
  expect(rows.map((row) => [row.item_id, row.response, row.score])).toEqual([
    ["m.1", "Good", 2],
    ["m.2", "Bad", 1],
  ]);
  expect(shownIn(calls[0].prompt).toSorted()).toEqual(["Bad", "Good"]);
  expect(calls[1].prompt).toContain("q2:");
});

test("an image goes with its question", async () => {
  const image = { media_type: "image/png", data: "AAAA" };
  const { calls } = await ask({ items: [open("a", { stimulus: { text: "A logo.", image } })] }, () => "Nice.");
  expect(calls[0].messages[1]).toMatchObject({
    content: expect.stringMatching(/^A logo\.\n\nQuestion a/),
    images: [image],
  });
});

test.each([
  [[open("a", { text: "Would you buy {item}?" })], /\{item\}, which is not defined/],
  [[yesNo("a"), open("b", { show_if: { item: "aa", equals: "Yes" } })], /no item "aa". Did you mean "a"/],
  [[yesNo("a"), open("b", { show_if: { item: "a", equals: "Maybe" } })], /can never be "Maybe"/],
  [[open("a", { text: "{answers.b}" }), open("b", { text: "{answers.a}" })], /does not always come before/],
  [[yesNo("a"), yesNo("b", { jumps: [{ goto: "a" }] })], /cycle/],
  [[open("a", { show_if: { attribute: "agee", above: 1 } })], /Did you mean "age"/],
  [[yesNo("a", { options: ["Yes", "yes"] })], /repeats an earlier label/],
  [[yesNo("a"), open("a")], /Two items/],
  [[open("a", { text: " " })], /blank/],
])("refuses %j before any call", (items, message) => {
  expect(() => checkInstrument({ items }, aged30)).toThrow(message);
});
