import type { ItemSpec } from "../../items/registry.ts";
import { type BlockSpec, END, END_OF_BLOCK } from "../../spec/instrument.ts";
import type { Block, Skip } from "../qsf.ts";
import { allOf, not, type Rule, showIf } from "../rules.ts";
import { testOf } from "./logic.ts";
import { carriedEntries, orderOf } from "./options.ts";
import { itemsOf, shownRule } from "./question.ts";
import { addVariable, freshName, report, type Survey } from "./survey.ts";
import { templateOf } from "./text.ts";

/** Descriptive text that waits for the next question, since every item here takes an answer. */
export interface Passage {
  where: string;
  text: string;
  /** Who has yet to see it. */
  due: Rule;
  seen?: boolean;
  /** The block that it stands in, whose own rule `due` leaves out. */
  block: { shown: Rule };
}

/** Shows the waiting passages before an item, and keeps them for those whom the item passes over. */
function showPassages(
  survey: Survey,
  passages: Passage[],
  item: Pick<ItemSpec, "stimulus" | "show_if">,
  block: Passage["block"],
): void {
  const texts = passages.splice(0).map((passage) => {
    const atHome = passage.block === block;
    const due = atHome ? passage.due : allOf([passage.block.shown, passage.due]);
    const stillDue = allOf([passage.due, not(allOf([atHome || block.shown, item.show_if ?? true]))]);
    if (stillDue !== false) passages.push({ ...passage, due: stillDue, seen: true });
    return due === true
      ? passage.text
      : `{${addVariable(survey, `text_${passage.where}`, [{ when: due, value: passage.text }])}}`;
  });
  if (texts.length > 0) item.stimulus = texts.join("\n\n");
}

function addJumps(survey: Survey, item: ItemSpec, skips: Skip[], later: (id: string) => string | undefined) {
  for (const { Locator, ChoiceLocator, Condition, Value, SkipToDestination: destination } of skips) {
    const test = {
      LogicType: "Question",
      LeftOperand: Locator || ChoiceLocator,
      Operator: Condition,
      RightOperand: Value,
    };
    const rule = testOf(survey, test) ?? false;
    const goto = destination === "ENDOFSURVEY" ? END : destination === "ENDOFBLOCK" ? END_OF_BLOCK : later(destination);
    if (goto === undefined)
      report(survey, `The skip to ${destination} is left out, since that does not come later in the block.`);
    else if (rule !== false) item.jumps = [...(item.jumps ?? []), rule === true ? { goto } : { if: rule, goto }];
  }
}

function passOf(survey: Survey, block: Block, shown: Rule, passages: Passage[]): BlockSpec[] {
  const { RandomizeQuestions: mode, Randomization } = block.Options;
  const advanced = mode === "Advanced";
  const shuffled = !["", "false", "None"].includes(mode);
  survey.where = block.Description;
  if (mode === "RandomWithOnlyX" || (advanced && Randomization.Advanced.RandomSubSet.length > 0)) {
    report(survey, "All of the block's questions are asked, in place of a random subset.");
  }
  const skips = new Map(block.BlockElements.map(({ QuestionID, SkipLogic }) => [QuestionID, SkipLogic]));
  for (const id of skips.keys()) {
    // A page break has no id.
    if (id !== "" && !survey.questions.has(id))
      report(survey, `The question ${id} is not in the file, and is left out.`);
  }
  const questions = orderOf([...skips.keys()], Randomization, advanced).flatMap((id) => survey.questions.get(id) ?? []);

  const home = { shown };
  // Where the questions move, the text before the first introduces them all.
  const opening: Pick<BlockSpec, "stimulus"> = {};
  let started = false;
  const built = questions.map((question) => {
    survey.where = question.DataExportTag || question.QuestionID;
    const isText = question.QuestionType === "DB";
    if (isText && question.Selector !== "TB") report(survey, "Its graphic or file is left out.");
    const text = isText ? templateOf(question.QuestionText, survey) : "";
    if (text) passages.push({ where: survey.where, text, due: shownRule(survey, question), block: home });
    const items = isText ? [] : itemsOf(survey, question);
    for (const item of items) {
      showPassages(survey, passages, shuffled && !started ? opening : item, home);
      started = true;
      if (advanced && Randomization.Advanced.FixedOrder.includes(question.QuestionID)) item.fixed = true;
    }
    return { id: question.QuestionID, where: survey.where, items };
  });

  for (const [index, { id, where, items }] of built.entries()) {
    survey.where = where;
    function later(destination: string): string | undefined {
      const at = built.findIndex((each) => each.id === destination);
      return at > index ? (built.slice(at).flatMap((each) => each.items)[0]?.id ?? END_OF_BLOCK) : undefined;
    }
    if (items.length > 0) addJumps(survey, items.at(-1)!, skips.get(id)!, later);
    else if (skips.get(id)!.length > 0) report(survey, "Its skip logic is left out.");
  }

  const items = built.flatMap((each) => each.items);
  if (items.length === 0) return [];
  const title = block.Description.trim() || "Block";
  return [
    {
      id: freshName(survey, title.slice(0, 40).replace(/[^\p{L}\p{N}]+$/u, "")),
      title,
      ...showIf(shown),
      ...opening,
      ...(shuffled && { shuffle_items: true }),
      items,
    },
  ];
}

/** A block, or with "loop and merge" a copy of it for each pass. */
export function blocksOf(survey: Survey, block: Block, shown: Rule, passages: Passage[]): BlockSpec[] {
  const { Looping, LoopingOptions } = block.Options;
  if (Looping !== "Static" && Looping !== "Question") return passOf(survey, block, shown, passages);
  survey.where = block.Description;
  if (!["", "None"].includes(LoopingOptions.Randomization))
    report(survey, "Every pass of the loop is asked, in a fixed order.");
  const carried = carriedEntries(survey, LoopingOptions.Locator.replace("LoopAndMerge/MergeOn", "ChoiceGroup/"));
  const passes = Looping === "Static" ? [...LoopingOptions.Static.keys()] : [...carried.keys()];
  if (passes.length === 0) report(survey, "The block is left out, since its loop cannot be followed.");
  const blocks = passes.flatMap((key, index) => {
    const entry = Looping === "Question" ? carried.get(key) : undefined;
    const row = [...(LoopingOptions.Static.get(key.replace(/^x/, "")) ?? [])];
    const fields = new Map(row.map(([field, html]) => [field, templateOf(html, survey)]));
    if (entry) fields.set("1", entry.label);
    survey.loop = { number: index + 1, fields };
    return passOf(survey, block, allOf([shown, entry?.shown ?? true]), passages);
  });
  survey.loop = undefined;
  return blocks;
}
