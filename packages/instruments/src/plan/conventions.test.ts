import { expect, test } from "vitest";
import { ask } from "../../test/support.ts";
import { reportedItems } from "../index.ts";

const itemWith = (type, options) => ({ items: [{ id: "q", type, text: "So?", options }] });

test.each([
  [
    ["Refused", "Delayed", "Granted"],
    [1, 2, 3],
  ],
  [
    ["Approve", "Disapprove", "Don’t know"],
    [1, 2, null],
  ],
  [
    ["1 Left", "2 Right", "8. Don't know/Refused", "9 Prefer not to say"],
    [1, 2, null, null],
  ],
  [
    ["N/A", "Low", "High"],
    [null, 1, 2],
  ],
  [
    ["Disagree", "Not sure", "Agree"],
    [1, 2, 3],
  ],
  [
    ["Very sure", "Fairly sure", "Not sure"],
    [1, 2, 3],
  ],
  [
    ["None", "Some", "A lot"],
    [1, 2, 3],
  ],
  [
    ["Low", "High", { label: "No opinion", pinned: false }],
    [1, 2, 3],
  ],
  [
    ["0", "1", "2 or more"],
    [0, 1, 2],
  ],
  [
    ["3 Good", "2", "1 Bad"],
    [3, 2, 1],
  ],
  [
    ["5 minutes", "10 minutes", "30 minutes"],
    [1, 2, 3],
  ],
])("the scale %j scores %j", (options, scores) => {
  expect(reportedItems(itemWith("likert", options))[0].scores).toEqual(scores);
});

test("none of the above stays last, and cannot be picked with others", async () => {
  const { rows } = await ask(itemWith("multi", ["TV", "Radio", "None of the above"]), () => "1, 3", { n: 4 });
  for (const row of rows) expect([row.status, row.option_order[2]]).toEqual(["invalid", "None of the above"]);
});

const qualtrics = ["$", "{q://QID1/ChoiceGroup/SelectedChoices}"].join("");

test.each([qualtrics, "{{ vote.answer }}", "{ answers.vote }"])("the piping %s never reaches a model", (text) => {
  expect(() => reportedItems({ items: [{ id: "q", type: "open", text }] })).toThrow(/Write \{answers.ID\}/);
});
