import { range } from "@sondage/core";
import { scriptedRunner } from "@sondage/llm/testing";
import { expect, test } from "vitest";
import { answer } from "../../../test/experiments.ts";
import { interviews } from "../../../test/interviews.ts";
import { picks } from "../../../test/trust.ts";
import {
  checkInstrument,
  choice,
  collectAnswers,
  likert,
  matrix,
  pretest,
  reportedItems,
  reviewProbes,
  withControlArms,
  withProbes,
} from "../../index.ts";

const scale = { items: [likert("q", "How much?", ["a", "b", "c", "d"], { dont_know: "unsure" })] };
const even = { a: 10, b: 10, c: 10, d: 10 };
const rowsOf = async (form, n, runner) => (await interviews(form, n, runner)).flatMap(Object.values);

test.each([
  [[], picks(even)],
  [["unreached"], picks(even, { status: "skipped" })],
  [[], picks(even, { status: "pending" })],
  [["refusals"], [...picks(even), ...picks({ a: 8 }, { status: "refused" })]],
  [["unusable"], [...picks(even), ...picks({ a: 8 }, { status: "invalid" })]],
  [["unused_options", "ceiling"], picks({ b: 5, c: 5, d: 30 })],
  [["floor"], picks({ ...even, a: 40 })],
  [["off_scale"], picks({ ...even, unsure: 20 })],
  [[], picks({ d: 5 })],
])("finds %j", (kinds, rows) => {
  expect(pretest(collectAnswers(rows, scale)).findings.map((finding) => finding.kind)).toEqual(kinds);
});

test("finds an order effect", () => {
  const form = { items: [choice("q", "Which?", ["a", "b"])] };
  const rows = range(40).map((i) =>
    answer(i, { response: "ab"[i % 2], option_order: i % 2 ? ["b", "a"] : ["a", "b"] }),
  );
  expect(pretest(collectAnswers(rows, form)).findings).toMatchObject([
    { kind: "order", text: expect.stringContaining("50 points") },
  ]);
});

test.each([
  [/poor/, /moved 100 in 100 answers\. A meaningless edit moved 0\.0/, /split the ballot/],
  [/poor|wefl/, /A meaningless edit moved 100/, /reacts to any change/],
])("a wording effect stands beside a meaningless edit, for a model that reacts to %s", async (cue, text, check) => {
  const wordings = { plain: "More on welfare?", kind: "More on the poor?" };
  const form = withControlArms({ items: [{ id: "q", type: "choice", wordings, options: ["for", "against"] }] });
  const rows = await rowsOf(
    form,
    60,
    scriptedRunner(({ prompt }) => (cue.test(prompt) ? "for" : "against")),
  );
  expect(pretest(collectAnswers(rows, form)).findings).toMatchObject([
    { kind: "wording", text: expect.stringMatching(text), check: expect.stringMatching(check) },
  ]);
});

test("probes quote only what a persona wrote", async () => {
  const form = { items: [choice("q", "How do you commute?", ["bus", "car"])] };
  const runner = scriptedRunner(({ prompt, text }) => {
    const cyclist = /number [01]\./.test(text);
    if (prompt.includes("misread"))
      return JSON.stringify({ misread: ["about shortening a sentence", "never said this"] });
    if (prompt.includes("own words"))
      return text.includes("number 3.") ? "It is about shortening a sentence." : "How I get to work.";
    if (prompt.includes("missing")) return cyclist ? "Yes, I cycle." : "No.";
    return prompt.includes("kept you") ? "No, nothing." : "bus";
  });
  const rows = await rowsOf(withProbes(form, ["paraphrase", "missing_option", "cannot_answer"]), 5, runner);
  expect(await reviewProbes(rows, form, runner, { seed: 1 })).toMatchObject([
    {
      probe: "paraphrase",
      flagged: 1,
      dropped_quotations: 1,
      finding: { quotations: [{ text: "about shortening a sentence.", persona_id: "p3" }] },
    },
    {
      probe: "missing_option",
      judged: 5,
      flagged: 2,
      finding: { quotations: [{ persona_id: "p0" }, { persona_id: "p1" }] },
    },
    { probe: "cannot_answer", judged: 5, flagged: 0, finding: null },
  ]);
});

test("probes follow every item that can take them, however it is elicited", () => {
  const items = [
    likert("q", "Fares are fair."),
    matrix("m", "How good?", ["bus", "tram"]),
    { id: "why", type: "open", text: "Why?" },
  ];
  const probed = withProbes({ elicit: "distribution", items }, ["missing_option"]);
  checkInstrument(probed);
  expect(reportedItems(probed).flatMap((item) => item.follows ?? [])).toEqual(["q"]);
});
