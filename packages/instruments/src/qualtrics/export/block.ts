import type { ItemSpec } from "../../items/registry.ts";
import { type Condition, subjectNames } from "../../spec/condition.ts";
import { type BlockSpec, END, END_OF_BLOCK } from "../../spec/instrument.ts";
import { allOf, anyOf, not, type Rule } from "../rules.ts";
import { branch, type Draft, idOf, type Json, report, step } from "./draft.ts";
import { experimentText, stimulusText } from "./fields.ts";
import { logicOf } from "./logic.ts";
import { randomization } from "./options.ts";
import { addItem, addQuestion, experimentOf, isInline } from "./question.ts";

/**
 * A jump that has not yet landed. Qualtrics' skips take one test and stay within a block, so the questions that a jump
 * passes over get display logic instead.
 */
export interface Jump {
  taken: Rule;
  goto: string;
}

/** A condition in which tests with no subject are of this item. */
function about(item: string, condition: Condition): Condition {
  const { all, any, not: inner } = condition;
  if (inner) return { not: about(item, inner) };
  if (all) return { all: all.map((each) => about(item, each)) };
  if (any) return { any: any.map((each) => about(item, each)) };
  return subjectNames.some((name) => condition[name] !== undefined) ? condition : { item, ...condition };
}

/** A rule that follows an item applies only to those who were shown it. */
function after(item: ItemSpec, condition: Condition | undefined): Rule {
  const rule = condition ? about(item.id, condition) : true;
  const needsAnswer = rule !== true && rule.item === item.id && rule.answered !== false;
  return needsAnswer ? rule : allOf([{ item: item.id, shown: true }, rule]);
}

function jumpsOf(item: ItemSpec): Jump[] {
  const all = [...(item.screen_out_if ? [{ if: item.screen_out_if, goto: END }] : []), ...(item.jumps ?? [])];
  const rules = all.map((jump) => after(item, jump.if));
  return all.map(({ goto }, index) => ({ goto, taken: allOf([rules[index]!, not(anyOf(rules.slice(0, index)))]) }));
}

function land(jumps: Jump[], place: string): Jump[] {
  const landed = jumps.filter(({ goto }) => goto === place);
  jumps.splice(0, jumps.length, ...jumps.filter(({ goto }) => goto !== place));
  return landed;
}

function addText(draft: Draft, tag: string, text: string, shown: Rule): string[] {
  return text === ""
    ? []
    : [addQuestion(draft, tag, text, shown, { QuestionType: "DB", Selector: "TB", ChoiceOrder: [] })];
}

function addStimulus(draft: Draft, { id, stimulus = "" }: BlockSpec | ItemSpec, shown: Rule): string[] {
  return addText(draft, `${id}_text`, stimulusText(draft, stimulus), shown);
}

/** An experiment's stimulus is shown once, before its first outcome. */
function addArmText(draft: Draft, item: ItemSpec, shown: Rule): string[] {
  const experiment = experimentOf(draft, item);
  const tag = `${item.experiment}_stimulus`;
  if (!experiment || isInline(item) || draft.questions.some(({ DataExportTag }) => DataExportTag === tag)) return [];
  return addText(draft, tag, experimentText(draft, experiment), shown);
}

function addFollowUps(draft: Draft, item: ItemSpec): string[] {
  return ("follow_ups" in item ? (item.follow_ups ?? []) : []).map((given, index) => {
    const { id = `${item.id}_${index + 1}`, text, if: condition } = typeof given === "string" ? { text: given } : given;
    return addItem(draft, { id, type: "open", text }, after(item, condition ?? { answered: true }));
  });
}

/** The questions of one screen. */
interface Page {
  questions: string[];
  fixed: boolean;
}

function addBlock(draft: Draft, { id, title, shuffle_items }: BlockSpec, pages: Page[]): Json {
  const ID = idOf("BL", draft.blocks.length + 1);
  const entries = pages.flatMap(({ questions, fixed }) => questions.map((question) => ({ id: question, fixed })));
  // Logic and piped text see an answer only once its page has been sent.
  const elements = pages.flatMap(({ questions }) => [
    { Type: "Page Break" },
    ...questions.map((QuestionID) => ({ Type: "Question", QuestionID })),
  ]);
  const { Advanced } = randomization(entries, false);
  const Options = shuffle_items
    ? {
        RandomizeQuestions: "Advanced",
        Randomization: { Advanced: { ...(Advanced as Json), QuestionsPerPage: "1" }, EvenPresentation: false },
      }
    : { RandomizeQuestions: "false" };
  const isFirst = draft.blocks.length === 0;
  draft.blocks.push({
    Type: isFirst ? "Default" : "Standard",
    SubType: isFirst ? undefined : "",
    Description: title ?? id,
    ID,
    BlockElements: elements.slice(1),
    Options,
  });
  return step(draft, isFirst ? "Block" : "Standard", { ID });
}

/** A block's steps of the flow. It is split wherever a field has to be set before a question. */
export function blockSteps(draft: Draft, block: BlockSpec, jumps: Jump[]): Json[] {
  draft.where = block.id;
  land(jumps, block.id);
  const logic = logicOf(draft, block.show_if);
  const before = draft.setup.splice(0);
  const steps: Json[] = [];
  const pages: Page[] = [];
  const passing = () => not(anyOf(jumps.map(({ taken }) => taken)));

  const items = block.items.map((item) => ({ ...item, experiment: item.experiment ?? block.experiment }));
  const opening = addStimulus(draft, block, passing());
  if (block.experiment) opening.push(...addArmText(draft, items[0]!, passing()));
  if (block.shuffle_items && opening.length > 0) pages.push({ questions: opening.splice(0), fixed: true });
  for (const item of items) {
    draft.where = item.id;
    land(jumps, item.id);
    const shown = allOf([passing(), item.show_if ?? true]);
    const questions = [...opening.splice(0), ...addStimulus(draft, item, shown), ...addArmText(draft, item, passing())];
    questions.push(addItem(draft, item, shown));
    const followUps = addFollowUps(draft, item);
    const isLoose = questions.length > 1 || followUps.length > 0;
    if (block.shuffle_items && isLoose && !item.fixed)
      report(draft, "It keeps its place, to stay with its stimulus or follow-ups.");
    if (draft.setup.length > 0 && pages.length > 0 && !block.shuffle_items)
      steps.push(addBlock(draft, block, pages.splice(0)));
    steps.push(...draft.setup.splice(0));
    pages.push(
      { questions, fixed: isLoose || Boolean(item.fixed) },
      ...followUps.map((id) => ({ questions: [id], fixed: true })),
    );
    jumps.push(...jumpsOf(item));
  }
  steps.push(addBlock(draft, block, pages));

  land(jumps, END_OF_BLOCK);
  const ending = land(jumps, END).map(({ taken }) => logicOf(draft, taken));
  steps.push(...draft.setup.splice(0));
  for (const each of ending) if (each) steps.push(...branch(draft, each, [step(draft, "EndSurvey")]));
  return [...before, ...branch(draft, logic, steps)];
}
