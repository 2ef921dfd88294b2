// Small Qualtrics survey files, written in the shape of real ones.

const numbered = (entries) => Object.fromEntries(entries.map((entry, index) => [index + 1, entry]));
export const choices = (...labels) =>
  numbered(labels.map((each) => (typeof each === "string" ? { Display: each } : each)));

export const question = (number, QuestionType, Selector, keys = {}) => ({
  QuestionID: `QID${number}`,
  DataExportTag: `Q${number}`,
  QuestionText: `Question ${number}?`,
  QuestionType,
  Selector,
  ...keys,
});

export const yesNo = (number, keys = {}) => question(number, "MC", "SAVR", { Choices: choices("Yes", "No"), ...keys });

export const when = (locator, Operator, keys = {}) => ({
  LogicType: "Question",
  LeftOperand: `q://${locator}`,
  Operator,
  ...keys,
});

export const logic = (...tests) => ({ 0: { ...tests, Type: "If" }, Type: "BooleanExpression" });

export const block = (ID, questions, keys = {}) => ({ ID, Type: "Standard", Description: ID, questions, ...keys });

export const at = (ID) => ({ Type: "Standard", ID });

/** By default the flow is the blocks in order. A question's `SkipLogic` moves to its place in the block. */
export function surveyFile(blocks, Flow = blocks.filter(({ Type }) => Type !== "Trash").map(({ ID }) => at(ID))) {
  const Payload = blocks.map(({ questions, ...keys }) => ({
    ...keys,
    BlockElements: questions.map(({ QuestionID, SkipLogic }) => ({ Type: "Question", QuestionID, SkipLogic })),
  }));
  return {
    SurveyEntry: { SurveyName: "Test survey" },
    SurveyElements: [
      { Element: "BL", Payload },
      { Element: "FL", Payload: { Type: "Root", Flow } },
      ...blocks.flatMap(({ questions }) => questions.map((each) => ({ Element: "SQ", Payload: each }))),
    ],
  };
}
