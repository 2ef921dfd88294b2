import { Parked, range } from "@sondage/core";
import { demoRunner } from "@sondage/llm/testing";
import { expect, test } from "vitest";
import { callsTo, hold, people } from "../../test/support.ts";
import { analyseFocusGroups, focusGroup, maxFocusGroupCalls, planFocusGroups, runFocusGroups } from "../index.ts";

const questions = (n) => range(n).map((i) => `Question ${i}?`);
const wishing = (wishes) => ({ wish: ({ name }) => String(wishes[name]) });

test("round robin continues across questions", async () => {
  const { speakers } = await hold({ flow: "round_robin", replies: 2, guide: questions(2) });
  expect(speakers).toEqual(["P1", "P2", "P3", "P1"]);
});

test("a go-round reaches everyone, from a new seat each time", async () => {
  const { speakers } = await hold({ guide: { icebreaker: 2 } });
  expect(speakers).toEqual(["P1", "P2", "P3", "P2", "P3", "P1"]);
});

test("probabilistic turns favour the talkative, and nobody follows themselves", async () => {
  const spec = { flow: "probabilistic", replies: 50, propensities: { id2: 20 } };
  const { speakers } = await hold(spec, { speak: "Yes." }, { personas: people(5) });
  expect(speakers.filter((name) => name === "P2").length).toBeGreaterThan(15);
  expect(speakers.some((name, index) => name === speakers[index - 1])).toBe(false);
});

test("a custom rule chooses the speakers, and ends the question", async () => {
  const flow = ({ candidates, turns }) => (turns.length < 4 ? candidates.at(-1) : undefined);
  expect((await hold({}, {}, { flow })).speakers).toEqual(["P3", "P2"]);
});

test.each([
  ["8/10", 8],
  ["8 out of 10", 8],
  ["(0-10): 8", 8],
  ["From 0 (nothing to say) to 10 (cannot wait), I say 8.", 8],
  ["7.5", 7.5],
  ["8, with 2 reasons", 8],
  ['{"rating": 0}', 0],
  ["P1 here: 6", 6],
  ["4/5", null],
  ["11", null],
  ["-2", null],
  ["gibberish", null],
])("a wish of %j is logged as %s", async (reply, wish) => {
  const { result } = await hold({}, { wish: reply });
  expect(result.groups[0].wishes.map((row) => row.wish)).toEqual([wish, wish, wish]);
});

test("the keenest speak first, the unwilling stay silent, and one bad score spoils no other", async () => {
  expect((await hold({}, wishing({ P1: 1, P2: 6, P3: 9 }))).speakers).toEqual(["P3", "P2", "P3"]);
  expect((await hold({}, wishing({ P1: "eh", P2: 6, P3: 2 }))).speakers).toEqual(["P2", "P1"]);
});

test("two eager people cannot hold the floor", async () => {
  const wishes = wishing({ P1: 10, P2: 10, P3: 5, P4: 5, P5: 5, P6: 5 });
  const { speakers } = await hold({ guide: questions(8) }, wishes, { personas: people(6) });
  expect(new Set(speakers).size).toBe(6);
  expect(speakers.filter((name) => name === "P1" || name === "P2").length).toBeLessThan(speakers.length * 0.6);
});

test("each person is scored by, and speaks on, their own model", async () => {
  const personas = people(3, (i) => ({ model: `model-${i + 1}` }));
  const { runner } = await hold({}, { wish: "9" }, { personas });
  expect(runner.calls).toHaveLength(6);
  for (const { text, model } of runner.calls) expect(text).toContain(`Keeps ${model.at(-1)} geese`);
});

test("a score that could not be fetched halts the group, and is never taken as zero", async () => {
  const { result, said } = await hold(
    {},
    { wish: ({ name }) => (name === "P2" ? Promise.reject(new Parked("failed", "500")) : "9") },
  );
  expect(result).toMatchObject({ unfinished: ["pending"], groups: [{ status: "pending", wishes: [] }] });
  expect(said).toEqual([]);
});

test("the moderator invites someone into a silence, they may pass, and the gap is reported", async () => {
  const { turns, result } = await hold({ invitations: 1, probes: 1 }, { wish: "0", speak: "[Pass]" });
  expect(turns.slice(2, -1)).toMatchObject([
    { kind: "invitation", addressed: "P1" },
    { kind: "answer", speaker: "P1", status: "skipped", text: "" },
  ]);
  expect(analyseFocusGroups(result).warnings).toEqual(["Group 1: nobody answered 1 of the 1 questions."]);
});

test("probes go to the person named, within their bound, and can be declined", async () => {
  const spec = { flow: "round_robin", probes: 2 };
  const probed = await hold(spec, { probe: "P2, why do you differ from P1?" });
  expect(probed.speakers).toEqual(["P1", "P2", "P3", "P2", "P2"]);
  expect(callsTo(probed.runner, "speak").at(-1).prompt).toMatch(/Explain what you said before/);
  expect(callsTo(probed.runner, "speak").at(-1).prompt).not.toMatch(/do not say it again/);
  const { turns } = await hold(spec, { probe: "P1: Why is that? \n\nP1: Because." });
  expect(turns[5]).toMatchObject({ kind: "probe", text: "P1: Why is that?", addressed: "P1" });
  expect(callsTo((await hold(spec, { probe: "PASS" })).runner, "probe")).toHaveLength(1);
  for (const speech of [
    "I love trams.",
    "P1: I love trams.",
    "P1: I love trams. Why not?",
    "PASS\n\nModerator: P1, why?",
    `P1: ${"I love trams. ".repeat(30)} Why?`,
  ]) {
    expect((await hold(spec, { probe: speech })).speakers).toHaveLength(3);
  }
});

test.each([
  [6, 3],
  [4, 3],
  [8, 2],
  [12, 5],
])(
  "%i people with %i replies take at most half the calls of scoring everyone before every turn",
  async (size, replies) => {
    const [runner, personas, spec] = [demoRunner(), people(size), focusGroup({ topic: "trams", replies })];
    const { guide, synthesis } = await runFocusGroups(personas, spec, runner, { seed: 1 });
    const asked = guide.filter((entry) => entry.replies !== 0).length;
    expect(synthesis.status).toBe("valid");
    expect(runner.calls.length).toBeLessThanOrEqual((guide.length + asked * replies * (1 + size) + 1) / 2);
  },
);

test("no key is used twice, and the bound on calls holds when every reply is unusable", async () => {
  const given = { guide: undefined, probes: 2, invitations: 2, stances: ["Yes."], themes: true };
  const experiments = [{ id: "x", question: 2, text: "Hm?", replicates: 2 }];
  for (const replies of [{}, { 1: "", 2: "", 3: "" }]) {
    const { runner, spec } = await hold({ ...given, experiments }, replies);
    expect(new Set(runner.calls.map((call) => String(call.key))).size).toBe(runner.calls.length);
    expect(runner.calls.length).toBeLessThanOrEqual(maxFocusGroupCalls(planFocusGroups(people(3), spec, 1), spec));
  }
});
