import { expect, test } from "vitest";
import { callsTo, hold, people } from "../test/support.ts";
import { focusGroup, planFocusGroups } from "./index.ts";

const plan = (spec, personas = people(6), seed = 1) =>
  planFocusGroups(personas, focusGroup({ topic: "trams", ...spec }), seed);

test("several openings and closings are all delivered, and the farewell is last", async () => {
  const { turns } = await hold({ guide: { Opening: ["Hello.", "Be kind."], ENGAGEMENT: 1, closing: 3 } });
  const moderated = turns.filter((turn) => turn.is_moderator);
  expect(moderated.map((turn) => turn.phase)).toEqual([
    "opening",
    "opening",
    "engagement",
    "summarizing",
    "summarizing",
    "closing",
  ]);
  expect(turns.at(-1).text).toContain("Thank you all");
});

test("a single closing still ends the discussion, and counts past the built-in questions are filled", () => {
  const { guide } = plan({ guide: { exploration: 10, closing: 1 } });
  expect(guide).toHaveLength(11);
  expect(new Set(guide.slice(0, 8).map((entry) => entry.text)).size).toBe(8);
  expect(guide.at(-1)).toMatchObject({ phase: "closing", replies: 0 });
});

test("a guide is drafted once for all groups, and the built-in one stands in for an unusable draft", async () => {
  const draft = "Sure!\n1. **Do you ride?**\n2. Why?\n- What would help?\nGood luck.";
  const { runner, result } = await hold({ guide: undefined, groups: 2 }, { guide: draft }, { personas: people(6) });
  expect(result.guide.slice(1, -1).map((entry) => entry.text)).toEqual(["Do you ride?", "Why?", "What would help?"]);
  expect(callsTo(runner, "guide")).toHaveLength(1);

  const fallback = await hold({ guide: undefined }, { guide: "No." });
  expect(fallback.result.guide).toHaveLength(7);
  expect(fallback.result.warnings).toEqual([expect.stringContaining("built-in questions")]);
});

test.each([
  [{ topic: " " }, /blank/],
  [{ flow: "loudest" }, /not allowed/],
  [{ replies: 1.5 }, /whole number/],
  [{ guide: { warmup: 1 } }, /not a phase/],
  [{ guide: { closing: 1, engagement: 1 } }, /out of order/],
  [{ guide: { engagement: 1, Engagement: 1 } }, /repeated/],
  [{ guide: { engagement: -1 } }, /guide/],
  [{ guide: { opening: 2 } }, /asks no question/],
  [{ guide: [] }, /asks no question/],
  [{ size: 4, groups: 2 }, /need 8 personas, but the panel has 6/],
  [{ segment_by: "constructor" }, /No persona has/],
  [{ propensities: { P9: 2 } }, /in no group/],
  [{ stances: ["A.", "A."] }, /given twice/],
  [{ experiments: [{ id: "x", question: 9, text: "Hm?" }] }, /no question 9/],
  [{ experiments: [{ id: "x", turn: 2, speaker: "Zed", text: "Hm?" }] }, /not in group 1/],
])("%j is refused before any call", (spec, message) => {
  expect(() => plan(spec)).toThrow(message);
});

test("segments meet apart, nobody sits twice, and the seed fixes the draw", () => {
  const personas = people(60, (i) => ({ attributes: { side: i % 2 ? "east" : "west" } }));
  const seated = (seed) => plan({ segment_by: "side", groups: 2 }, personas, seed).groups;
  const ids = seated(1).flatMap((group) => group.participants.map(({ persona }) => persona.id));
  expect(new Set(ids).size).toBe(24);
  for (const { segment, participants } of seated(1)) {
    expect(participants.map(({ persona }) => persona.attributes.side)).toEqual(Array(6).fill(segment));
  }
  expect(seated(1)).toEqual(seated(1));
  expect(seated(2)).not.toEqual(seated(1));
});

test("namesakes, and a participant called Moderator, are told apart", () => {
  const personas = people(3, (i) => ({ attributes: { name: ["Ann", "ann", "Moderator"][i] } }));
  expect(plan({}, personas).groups[0].participants.map(({ name }) => name)).toEqual(["Ann", "ann 2", "Moderator 3"]);
});
