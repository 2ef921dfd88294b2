import { isInputError } from "@sondage/core";
import { demoRunner } from "@sondage/llm/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { interviews, wasAsked } from "../../test/interviews.ts";
import { at, block, choices, logic, question, surveyFile, when, yesNo } from "../../test/qsf.ts";
import { checkInstrument, fromQsf } from "../index.ts";

const itemsOf = ({ instrument }) => instrument.blocks.flatMap((each) => each.items);
const imported = (...questions) => fromQsf(surveyFile([block("Main", questions)]));

const mixed = surveyFile([
  block("Main", [
    question(1, "Matrix", "Likert", {
      SubSelector: "SingleAnswer",
      Choices: choices("Buses", "Trams"),
      Answers: choices("Very good", "Good", "Fair", "Poor", "Very poor"),
      RecodeValues: { 1: "5", 2: "4", 3: "3", 4: "2", 5: "1" },
    }),
    question(2, "TE", "ML", { DisplayLogic: logic(when("QID1/SelectableChoice/2/5", "Selected")) }),
    question(3, "HeatMap", "Image"),
  ]),
  block("Trash", [yesNo(4)], { Type: "Trash" }),
]);

test("recodes and a display rule are kept, the trash is left out, and a heat map is reported", () => {
  const result = fromQsf(mixed);
  const [matrix, why, ...others] = itemsOf(result);
  expect(matrix.options.map(({ code }) => code)).toEqual([5, 4, 3, 2, 1]);
  expect(why.show_if).toEqual({ item: "Q1.2", equals: "Very poor" });
  expect(others).toEqual([]);
  expect(result.unsupported).toEqual([
    { where: "Q3", message: "A heat map question is not supported, and is left out." },
  ]);
  expect(result.instrument).toMatchObject({ memory: "full", randomize: false });
});

test("a question that a block names and the file lacks is listed", () => {
  const file = surveyFile([block("Main", [yesNo(1), yesNo(2)])]);
  file.SurveyElements.pop();
  expect(fromQsf(file).unsupported).toMatchObject([{ where: "Main", message: expect.stringContaining("QID2") }]);
});

test("sliders, rankings, sums and forms become items", () => {
  const Choices = choices("Bus", "Tram");
  const result = imported(
    question(1, "Slider", "HSLIDER", { Choices, Configuration: { CSSliderMin: 1, CSSliderMax: 7, NumDecimals: "0" } }),
    question(2, "RO", "DND", { Choices, ChoiceOrder: [2, 1], Randomization: { Type: "All" } }),
    question(3, "CS", "VRTL", { Choices, Validation: { Settings: { Type: "ChoicesTotal", ChoiceTotal: "24" } } }),
    question(4, "MC", "NPS", { Choices: Array.from({ length: 11 }, (_, point) => ({ Display: point })) }),
    yesNo(5, { DisplayLogic: logic(when("QID1/ChoiceNumericEntryValue/2", "GreaterThan", { RightOperand: "4" })) }),
  );
  expect(itemsOf(result)).toMatchObject([
    { id: "Q1_1", type: "number", min: 1, max: 7, integer: true, text: "Question 1?\nBus" },
    { id: "Q1_2" },
    { type: "ranking", options: [{ label: "Tram" }, { label: "Bus" }], randomize: true },
    { type: "constant_sum", total: 24 },
    { type: "rating", min: 0, max: 10 },
    { show_if: { item: "Q1_2", above: 4 } },
  ]);
  expect(result.unsupported).toEqual([]);
});

test("rich text becomes plain, pipes become placeholders, and other braces stay text", () => {
  const pipe = (locator) => `\${${locator}}`;
  const QuestionText = `<style>p{}</style><p>Why&nbsp;<b>${pipe("q://QID1/ChoiceGroup/SelectedChoices")}</b>?</p>{x} &amp; ${pipe("loc://City")}`;
  const result = imported(yesNo(1), question(2, "TE", "SL", { QuestionText }));
  expect(itemsOf(result)[1].text).toBe("Why {answers.Q1}?\n{{x}} &");
  expect(result.unsupported).toMatchObject([{ where: "Q2", message: expect.stringContaining("loc://City") }]);
});

test('"and" binds more tightly than "or"', () => {
  const yes = (number, Conjuction?) => when(`QID${number}/SelectableChoice/1`, "Selected", { Conjuction });
  const result = imported(
    yesNo(1),
    yesNo(2),
    yesNo(3),
    yesNo(4, { DisplayLogic: logic(yes(1), yes(2, "Or"), yes(3, "And")) }),
  );
  const is = (item) => ({ item, equals: "Yes" });
  expect(itemsOf(result)[3].show_if).toEqual({ any: [is("Q1"), { all: [is("Q2"), is("Q3")] }] });
});

test("skips, and a branch that ends the survey, are honoured", async () => {
  const SkipLogic = [{ Locator: "q://QID1/SelectableChoice/2", Condition: "Selected", SkipToDestination: "QID3" }];
  const ending = {
    Type: "Branch",
    BranchLogic: logic(when("QID3/SelectableChoice/1", "NotSelected")),
    Flow: [{ Type: "EndSurvey" }],
  };
  const blocks = [block("A", [yesNo(1, { SkipLogic }), yesNo(2), yesNo(3)]), block("B", [yesNo(4)])];
  const all = await interviews(fromQsf(surveyFile(blocks, [at("A"), ending, at("B")])).instrument, 40);
  for (const { Q1, Q2, Q3, Q4 } of all) {
    expect([wasAsked(Q2), wasAsked(Q3), wasAsked(Q4)]).toEqual([Q1.response === "Yes", true, Q3.response === "Yes"]);
  }
  expect(new Set(all.map(({ Q2, Q4 }) => `${Q2.status} ${Q4.status}`)).size).toBe(4);
});

test("a randomizer that shows one of two texts is a balanced experiment on the questions that follow", async () => {
  const text = (number, QuestionText) => question(number, "DB", "TB", { QuestionText });
  const blocks = [
    block("Gain", [text(1, "200 are saved.")]),
    block("Loss", [text(2, "400 die.")]),
    block("Outcome", [yesNo(3)]),
  ];
  const randomizer = { Type: "BlockRandomizer", FlowID: "FL_2", SubSet: 1, Flow: [at("Gain"), at("Loss")] };
  const { instrument, unsupported } = fromQsf(surveyFile(blocks, [randomizer, at("Outcome")]));
  const runner = demoRunner();
  const all = await interviews(instrument, 10, runner);
  const seen = runner.calls.map((call) => call.text.match(/200 are saved|400 die/g).join());
  expect(seen.toSorted()).toEqual([...Array(5).fill("200 are saved"), ...Array(5).fill("400 die")]);
  expect(all.filter(({ Q3 }) => Q3.assignment.arm === "Gain")).toHaveLength(5);
  expect(unsupported).toEqual([]);
});

test("a loop over the selected choices is asked once for each", async () => {
  const Options = { Looping: "Question", LoopingOptions: { Locator: "q://QID1/ChoiceGroup/SelectedChoices" } };
  const modes = question(1, "MC", "MAVR", { Choices: choices("bus", "tram") });
  const looped = yesNo(2, { QuestionText: ["Is the $", "{lm://Field/1} clean?"].join("") });
  const result = fromQsf(surveyFile([block("A", [modes]), block("B", [looped], { Options })]));
  expect(itemsOf(result).slice(1)).toMatchObject([
    { id: "1_Q2", text: "Is the bus clean?" },
    { id: "2_Q2", text: "Is the tram clean?" },
  ]);
  for (const rows of await interviews(result.instrument, 12))
    expect(wasAsked(rows["2_Q2"])).toBe(rows.Q1.value.includes("tram"));
});

test("a shuffle that would break a rule is listed, and the rule is kept", () => {
  const Options = { RandomizeQuestions: "RandomWithXPerPage" };
  const dependent = yesNo(2, { DisplayLogic: logic(when("QID1/SelectableChoice/1", "Selected")) });
  const blocks = [block("A", [yesNo(1), dependent], { Options }), block("B", [yesNo(3), yesNo(4)], { Options })];
  const { instrument, unsupported } = fromQsf(surveyFile(blocks));
  expect(instrument.blocks.map((each) => each.shuffle_items)).toEqual([undefined, true]);
  expect(instrument.blocks[0].items[1].show_if).toBeDefined();
  expect(unsupported).toMatchObject([{ where: "A" }]);
});

test("a file with any part replaced gives a valid instrument or a clear refusal", () => {
  function* places(value) {
    for (const key of typeof value === "object" && value ? Object.keys(value) : [])
      yield* [[value, key], ...places(value[key])];
  }
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("__proto__", "constructor", "{x}", "QID1", -1));
  const property = fc.property(fc.nat(), junk, (position, value) => {
    const file = structuredClone(mixed);
    const all = [...places(file)];
    const [holder, key] = all[position % all.length];
    holder[key] = value;
    let result = { instrument: undefined };
    try {
      result = fromQsf(file, { source: "survey.qsf" });
    } catch (error) {
      return isInputError(error) && error.message.includes("survey.qsf");
    }
    return checkInstrument(result.instrument).length === 0;
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
