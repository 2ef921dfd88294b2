import { randomFor, range } from "@sondage/core";
import { expect, test } from "vitest";
import { callsTo, hold, people } from "../../test/support.ts";
import { analyseFocusGroups } from "../index.ts";
import { stanceEstimates } from "./conformity.ts";

const flow = "round_robin";
const overall = (result, quantity, level = null) =>
  analyseFocusGroups(result).estimates.find((row) => row.quantity === quantity && row.level === level && !row.group);

test("stances are private, and show a group closing ranks", async () => {
  const alone = ({ name }) => ({ P1: "1", P2: "4", P3: "7" })[name];
  const { result, runner } = await hold(
    { flow, stances: ["Trams are good."] },
    { before: alone, control: alone, after: "5" },
  );
  // By hand: the others began at 5.5, 4 and 2.5, so distances fall from 4.5, 0, 4.5 to 0.5, 1, 2.5.
  expect(overall(result, "conformity")).toMatchObject({ estimate: expect.closeTo(5 / 3), ci_low: null, n: 1 });
  expect(overall(result, "stance_shift").estimate).toBe(1);
  expect(["before", "after"].map((level) => overall(result, "stance_spread", level).estimate)).toEqual([3, 0]);
  for (const call of callsTo(runner, "speak")) expect(call.text).not.toContain("Trams are good");
  for (const call of callsTo(runner, "control")) expect(call.text).not.toContain("Why?");
  for (const call of callsTo(runner, "after")) expect(call.text).toContain("Why?");
});

test("ratings that are only noise show conformity no more often than a 95% interval allows", () => {
  const estimates = range(300).map((seed) => {
    const random = randomFor([seed]);
    const rated = (speaker) =>
      ["before", "control", "after"].map((moment) => ({
        speaker,
        statement: "Yes.",
        moment,
        rating: Math.ceil(7 * random()),
      }));
    const groups = range(8).map((group) => ({ label: `${group}`, stances: ["A", "B", "C", "D"].flatMap(rated) }));
    return stanceEstimates(groups).find((row) => row.quantity === "conformity");
  });
  expect(estimates[0].n).toBe(8);
  // 15 misses are expected, with a standard deviation of 3.8.
  expect(estimates.filter((row) => row.ci_low > 0 || row.ci_high < 0).length).toBeLessThan(27);
  expect(Math.abs(estimates.reduce((sum, row) => sum + row.estimate, 0) / 300)).toBeLessThan(0.05);
});

test("themes are counted in each group, and quote only participants' real words", async () => {
  const quotations = [
    { answer: 1, text: "Too dear" },
    { answer: 1, text: "Why" },
  ];
  const themes = JSON.stringify({ summary: "Dear.", themes: [{ name: "Cost", answers: [1, 2, 4], quotations }] });
  const { result } = await hold(
    { flow, groups: 2, themes: true },
    { speak: "Too dear.", themes },
    { personas: people(6) },
  );
  expect(result.synthesis).toMatchObject({ dropped_quotations: 1, themes: [{ quotations: [{ text_id: "g1-t3" }] }] });
  expect(analyseFocusGroups(result).themes).toEqual([
    { theme: "Cost", group: "g1", speakers: 2, participants: 3 },
    { theme: "Cost", group: "g2", speakers: 1, participants: 3 },
  ]);
});

test("an experiment replays both versions, and estimates the difference", async () => {
  const experiments = [
    {
      id: "fare",
      question: 1,
      text: "At triple the fare?",
      speaker: "P3",
      replies: 2,
      replicates: 4,
      mentions: ["prices"],
    },
  ];
  const speak = ({ text, key }) => (text.includes("triple") && key[4] > 1 ? "The price hurts." : "Fine.");
  const { result } = await hold({ flow, experiments }, { speak });
  const { replays } = result.experiments[0];
  expect(replays.map((replay) => replay.turns.map((turn) => turn.speaker))).toEqual(Array(8).fill(["P3", "P1"]));
  // By hand: the changed arm's shares are 0, 1, 1, 1, with a standard deviation of 0.5, and the original's all 0.
  const effect = overall(result, "replay_effect", 'Share of replies that mention "prices"');
  expect(effect).toMatchObject({ estimate: 0.75, std_error: expect.closeTo(0.25, 1), n: 8 });
  expect(effect.ci_high).toBeGreaterThan(0.75);
});

test("a replay keeps flat mode, and no summary shows it later or unchanged text", async () => {
  const replies = {
    speak: ({ key }) => `${key[1] === "group" ? `Secret${key[3]}x` : "Replayed"}. ${"la".repeat(330)}`,
    memory: ({ text }) => text.match(/Secret\d+x|Changed/g).join(" "),
  };
  const experiments = [{ id: "x", turn: 3, cut: 13, text: "Changed", replies: 1, replicates: 2 }];
  const spec = { flow, message_mode: "flat", experiments, guide: range(6).map((i) => `Question ${i}?`) };
  const { runner } = await hold(spec, replies, { contextTokens: 2600 });
  const replayed = callsTo(runner, "changed").filter((call) => call.key.includes("speak"));
  expect(replayed).toHaveLength(2);
  for (const { messages, text } of replayed) {
    expect(messages).toHaveLength(1);
    expect(text).toMatch(/Earlier in the discussion: Changed Secret4x/);
    expect(text).not.toMatch(/Secret(3|1[4-9]|2\d)x/);
  }
});

test("a kept invitation repeats the changed question", async () => {
  const experiments = [{ id: "x", question: 1, cut: 4, text: "How?", replicates: 2 }];
  const { runner, turns } = await hold({ flow, replies: 1, invitations: 1, experiments });
  expect(turns[3]).toMatchObject({ kind: "invitation", text: expect.stringContaining("Why?") });
  expect(callsTo(runner, "changed").map((call) => call.text.includes("Why?"))).toEqual([false, false]);
});

test("replays that copy are reported, and replays that never vary give no interval", async () => {
  const copy = range(25).map((i) => `word${i}`);
  const speak = ({ key }) => (key[1] === "experiment" ? copy.join(" ") : "Fine.");
  const experiments = [{ id: "x", question: 1, text: "How?", replicates: 2 }];
  const { result } = await hold({ flow, experiments }, { speak });
  expect(result.warnings).toEqual([expect.stringContaining("copied an earlier turn")]);
  expect(overall(result, "replay_effect", "Words per reply")).toMatchObject({
    estimate: 0,
    ci_low: null,
    ci_high: null,
  });
});

test("an experiment on a turn that never came is reported, and costs nothing", async () => {
  const { result, runner } = await hold({ flow, experiments: [{ id: "late", turn: 99, text: "Hm." }] });
  expect(result.warnings).toEqual([expect.stringMatching(/"late" was not run.*6 turns/)]);
  expect(callsTo(runner, "experiment")).toEqual([]);
});
