import { checked, InputError } from "@sondage/core";
import type { ExperimentSpec } from "../../spec/experiment.ts";
import type { BlockSpec } from "../../spec/instrument.ts";
import { type Block, type Step, stepSchema } from "../qsf.ts";
import { allOf, anyOf, not, type Rule } from "../rules.ts";
import { blocksOf, type Passage } from "./block.ts";
import { ruleOf } from "./logic.ts";
import { freshName, report, type Survey } from "./survey.ts";
import { templateOf } from "./text.ts";

const [MOST_DEPTH, MOST_ARMS] = [40, 100];

export interface Node extends Omit<Step, "Flow"> {
  Flow: Node[];
}

/** What the walk through the flow has made so far. */
export interface Walk {
  survey: Survey;
  definitions: Map<string, Block>;
  /** For each block, how many of its places in the flow are still to come, and who reached the earlier ones. */
  places: Map<string, { left: number; reached: Rule[] }>;
  /** Who has not met an end of the survey. */
  going: Rule;
  passages: Passage[];
  blocks: BlockSpec[];
  shuffled: string[][];
  experiments: ExperimentSpec[];
  /** The latest experiment that everyone is in. The questions that follow it are its outcomes. */
  outcomesOf?: string;
}

export function nodeOf(value: unknown, source: string, depth = 0): Node {
  if (depth > MOST_DEPTH)
    throw new InputError(`${source}: the survey flow is nested more than ${MOST_DEPTH} deep. Flatten it.`);
  const step = checked(stepSchema, value, `${source}, survey flow`);
  return { ...step, Flow: step.Flow.map((inner) => nodeOf(inner, source, depth + 1)) };
}

const isBlock = (node: Node): boolean => ["Block", "Standard", "Default"].includes(node.Type);

export const blockIdsIn = (node: Node): string[] => (isBlock(node) ? [node.ID] : node.Flow.flatMap(blockIdsIn));

/** A question has one answer, so a block with several places is asked at its last, of everyone who reached any. */
function block(walk: Walk, node: Node, shown: Rule): void {
  const definition = walk.definitions.get(node.ID);
  if (!definition) {
    report(walk.survey, `The block ${node.ID} is not in the file. Copy library blocks into the survey.`);
    return;
  }
  const place = walk.places.get(node.ID)!;
  place.reached.push(shown);
  if (--place.left > 0) return;
  walk.survey.where = definition.Description;
  if (place.reached.length > 1)
    report(walk.survey, `The block has ${place.reached.length} places in the flow, and is asked once, at the last.`);
  const reached = anyOf(place.reached);
  if (reached === false) report(walk.survey, "The block is left out, since nobody reaches it.");
  else {
    const blocks = blocksOf(walk.survey, definition, reached, walk.passages);
    // A block that only some arms see cannot compare them.
    const experiment = JSON.stringify(reached).includes('"experiment":') ? undefined : walk.outcomesOf;
    walk.blocks.push(...blocks.map(({ items, ...keys }) => ({ ...keys, ...(experiment && { experiment }), items })));
  }
}

/** Every way of picking `size` of the first `count` positions, up to just over the limit. */
function subsets(count: number, size: number): number[][] {
  const found: number[][] = [];
  function extend(picked: number[]): void {
    if (picked.length === size) return void found.push(picked);
    const last = count - size + picked.length;
    for (let next = (picked.at(-1) ?? -1) + 1; next <= last && found.length <= MOST_ARMS; next++)
      extend([...picked, next]);
  }
  extend([]);
  return found;
}

function armName({ definitions }: Walk, node: Node): string {
  const setting =
    node.Type === "Group" ? node.Description : node.EmbeddedData.find(({ Value }) => Value.trim() !== "")?.Value;
  return (definitions.get(blockIdsIn(node)[0] ?? "")?.Description ?? setting ?? "")
    .replace(/[{}]/g, "")
    .trim()
    .slice(0, 40);
}

/** Showing some of the elements is an experiment whose arms are the possible sets; showing several shuffles them. */
function randomizer(walk: Walk, node: Node, shown: Rule): void {
  const { survey } = walk;
  const size = Math.min(node.SubSet || Infinity, node.Flow.length);
  const sets = size < node.Flow.length ? subsets(node.Flow.length, size) : [];
  if (sets.length > MOST_ARMS)
    report(survey, `All ${node.Flow.length} elements are shown, in place of a random ${size}.`);
  let ruleAt = (_index: number): Rule => true;
  if (sets.length > 0 && sets.length <= MOST_ARMS) {
    const wanted = node.Flow.map((inner) => armName(walk, inner));
    const distinct = new Set(wanted.filter(Boolean).map((name) => name.toLowerCase())).size === wanted.length;
    const arms = sets.map((set) => set.map((index) => (distinct ? wanted[index] : `arm ${index + 1}`)).join(" + "));
    const experiment = freshName(survey, node.FlowID || "randomizer");
    walk.experiments.push({ id: experiment, arms });
    if (shown === true) walk.outcomesOf = experiment;
    ruleAt = (index) =>
      anyOf(arms.flatMap((arm, at) => (sets[at]!.includes(index) ? { experiment, equals: arm } : [])));
  }

  const where = survey.where;
  const made = node.Flow.map((inner, index) => {
    const before = walk.blocks.length;
    follow(walk, inner, allOf([shown, ruleAt(index)]));
    return walk.blocks.slice(before).map(({ id }) => id);
  });
  survey.where = where;
  if (size < 2) return;
  if (made.every((ids) => ids.length === 1)) walk.shuffled.push(made.flat());
  else report(survey, "Its elements come in a fixed order, since only single blocks of questions can be shuffled.");
}

function embeddedData({ survey }: Walk, node: Node, when: Rule): void {
  for (const { Field, Type, Value } of node.EmbeddedData) {
    if (Type !== "Custom" || when === false) continue;
    const assignment = { when, value: templateOf(Value, survey) };
    survey.fields.set(Field, [assignment, ...(survey.fields.get(Field) ?? [])]);
  }
}

const endsSurvey = (node: Node): boolean => node.Type === "EndSurvey" || node.Flow.some(endsSurvey);

/** Imports a step of the flow for those who meet `rule`. */
export function follow(walk: Walk, node: Node, rule: Rule): void {
  const { survey } = walk;
  survey.where = `${node.Type} ${node.FlowID}`;
  if (isBlock(node)) block(walk, node, allOf([walk.going, rule]));
  else if (node.Type === "BlockRandomizer") randomizer(walk, node, rule);
  else if (node.Type === "EmbeddedData") embeddedData(walk, node, rule);
  else if (node.Type === "EndSurvey") walk.going = allOf([walk.going, not(rule)]);
  else {
    if (!["Root", "Group", "Branch"].includes(node.Type))
      report(survey, "This step of the flow is not supported, and is passed over.");
    // A branch that cannot be tested is taken, so that its questions are tried, unless it would end the survey.
    const taken = node.Type !== "Branch" || (ruleOf(survey, node.BranchLogic) ?? !endsSurvey(node));
    for (const inner of node.Flow) follow(walk, inner, allOf([rule, taken]));
  }
}
