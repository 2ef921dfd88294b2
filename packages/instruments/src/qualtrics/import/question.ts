import type { ItemSpec } from "../../items/registry.ts";
import type { Question } from "../qsf.ts";
import { allOf, type Rule } from "../rules.ts";
import { ruleOf } from "./logic.ts";
import { carriedEntries, entriesOf } from "./options.ts";
import { freshName, report, type Survey } from "./survey.ts";
import { templateOf } from "./text.ts";
import type { Built, Draft } from "./types/built.ts";
import { constantSum, multipleChoice, rankOrder } from "./types/choices.ts";
import { matrix } from "./types/matrix.ts";
import { slider, textEntry } from "./types/typed.ts";

/** By Qualtrics' name for the type. A builder returns nothing for a variant that has no counterpart. */
const builders = new Map<string, (draft: Draft) => Built | undefined>([
  ["MC", multipleChoice],
  ["TE", textEntry],
  ["Matrix", matrix],
  ["Slider", slider],
  ["RO", rankOrder],
  ["CS", constantSum],
]);

const TYPE_NAMES = new Map([
  ["HeatMap", "heat map"],
  ["HotSpot", "hot spot"],
  ["PGR", "pick, group and rank"],
  ["DD", "drill down"],
  ["SS", "graphic slider"],
  ["HL", "highlight"],
  ["Draw", "signature"],
  ["FileUpload", "file upload"],
  ["Meta", "meta info"],
]);

/** The checks on an answer that the item itself makes. */
const KEPT_VALIDATION = ["", "None", "ValidNumber", "ChoiceRange", "MinChoices", "ChoicesTotal"];

export const shownRule = (survey: Survey, question: Question): Rule =>
  allOf([ruleOf(survey, question.DisplayLogic) ?? true, ruleOf(survey, question.InPageDisplayLogic) ?? true]);

/** Each column of a side-by-side question is a matrix with the same rows. */
function columnsOf(question: Question): Question[] {
  return [...question.AdditionalQuestions].map(([key, column]) => ({
    ...question,
    ...column,
    QuestionID: `${question.QuestionID}#${key}`,
    QuestionType: "Matrix",
    DataExportTag: `${question.DataExportTag}_${key}`,
    QuestionText: `${question.QuestionText}<br>${column.QuestionText}`,
    Choices: question.Choices,
    ChoiceOrder: question.ChoiceOrder,
  }));
}

/** A question's items, which later logic and piped text may then refer to. */
export function itemsOf(survey: Survey, question: Question): ItemSpec[] {
  const { QuestionID, QuestionType, Selector, DataExportTag, Validation } = question;
  if (QuestionType === "SBS") return columnsOf(question).flatMap((column) => itemsOf(survey, column));
  const shown = shownRule(survey, question);
  const own = entriesOf(survey, question.Choices, question.ChoiceOrder, question.Randomization);
  const choices = new Map([...carriedEntries(survey, question.DynamicChoices.Locator), ...own]);
  const build = builders.get(QuestionType);
  if (build && (shown === false || (choices.size === 0 && QuestionType !== "TE"))) {
    report(survey, "It is left out, since nobody would see it or it has no choices.");
    return [];
  }

  // As in Qualtrics' own data, each pass of a loop puts its number first.
  const id = freshName(survey, `${survey.loop ? `${survey.loop.number}_` : ""}${DataExportTag || QuestionID}`);
  const text = templateOf(question.QuestionText, survey) || "Please answer.";
  const built = build?.({ survey, question, id, text, shown, choices });
  if (!built) {
    const type = TYPE_NAMES.get(QuestionType) ?? (build ? `${QuestionType} ${Selector}` : QuestionType);
    report(survey, `A ${type} question is not supported, and is left out.`);
    return [];
  }
  const { Type, ContentType } = Validation.Settings;
  const validation = Type === "ContentType" ? ContentType : Type;
  if (!KEPT_VALIDATION.includes(validation)) report(survey, `Its answers are not checked against "${validation}".`);
  if (question.QuestionJS !== "") report(survey, "Its JavaScript is not run.");
  survey.asked.set(QuestionID, { choices, answers: new Map(), text, ...built.asked });
  return built.items;
}
