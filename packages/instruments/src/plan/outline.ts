import { placeholders, suggest, within } from "@sondage/core";
import type { ItemType } from "../items/item-type.ts";
import { itemTypeNamed } from "../items/registry.ts";
import type { Condition } from "../spec/condition.ts";
import type { Instrument } from "../spec/instrument.ts";
import type { AnyItem } from "../spec/item.ts";
import { armsExperiment, experimentOf } from "./experiments.ts";
import { byId, fail } from "./fail.ts";
import { declareOptions } from "./options.ts";
import type { Block, Experiment, Path, Round, Rule, Slot, Unit } from "./types.ts";

const MAX_ITEMS = 2000;

/** The one round of an instrument that names none. */
export const MAIN_ROUND = "main";

/** An instrument as rounds, blocks and items, whatever shorthand it was written in. */
export interface Outline {
  spec: Instrument;
  rounds: Round[];
  slots: Map<string, Slot>;
  experiments: Map<string, Experiment>;
}

export function outlineOf(spec: Instrument): Outline {
  const outline: Outline = { spec, rounds: [], slots: new Map(), experiments: new Map() };
  const declared = (spec.experiments ?? []).map((each, index) => ({ ...each, path: ["experiments", index] }));
  for (const [id, each] of byId(declared, "experiments")) outline.experiments.set(id, experimentOf(each, each.path));

  const given = (["items", "blocks", "rounds"] as const).filter((key) => spec[key]);
  if (given.length !== 1) fail(given.slice(1, 2), 'Give exactly one of "items", "blocks" and "rounds".');
  const misplaced = (["shuffle_items", "shuffle_blocks"] as const).find((key) => spec.rounds && spec[key]);
  if (misplaced) fail([misplaced], `Put "${misplaced}" in the round that it applies to.`);
  outline.rounds = spec.rounds?.map((round, index) => roundOf(round.id, round, ["rounds", index], outline)) ?? [
    roundOf(MAIN_ROUND, spec, [], outline),
  ];
  byId(outline.rounds, "rounds");
  const blocks = outline.rounds.flatMap((round) => round.blocks);
  byId(blocks, "blocks");
  const units = blocks.flatMap((block) => block.units).map(({ item, path }) => ({ id: item.id, path }));
  byId(units, "items");
  return outline;
}

function roundOf(id: string, spec: Round["spec"], path: Path, outline: Outline): Round {
  const { items, blocks, shuffle_items } = spec;
  if (!items === !blocks) fail(path, 'Give this round either "items" or "blocks".');
  const round: Round = { id, spec, path, blocks: [], shuffled: [] };
  const block = (id: string, spec: Block["spec"], path: Path): Block => {
    const made: Block = { id, spec: { shuffle_items, ...spec }, path, round, units: [] };
    made.units = spec.items.map((item, index) => unitOf(item, [...path, "items", index], made, outline));
    return made;
  };
  round.blocks = blocks?.map((each, index) => block(each.id, each, [...path, "blocks", index])) ?? [
    block(id, { items: items! }, path),
  ];
  round.shuffled = shuffledBlocks(round);
  return round;
}

function shuffledBlocks({ spec: { shuffle_blocks: given = false }, blocks, path }: Round): Block[][] {
  if (typeof given === "boolean") return given ? [blocks] : [];
  const ids = blocks.map((block) => block.id);
  const groups = given.every((each) => typeof each === "string") ? [given] : given;
  for (const [index, id] of groups.flat().entries()) {
    if (!ids.includes(id)) fail([...path, "shuffle_blocks"], `There is no block "${id}" here. ${suggest(id, ids)}`);
    if (groups.flat().indexOf(id) < index) fail([...path, "shuffle_blocks"], `"${id}" is listed twice.`);
  }
  return groups.map((group) => blocks.filter((block) => group.includes(block.id)));
}

function experimentFor({ item, path, block }: Unit, { experiments }: Outline): Experiment | undefined {
  const id = item.experiment ?? block.spec.experiment;
  if (item.wordings) {
    if (id !== undefined) fail([...path, "wordings"], `This item already belongs to the experiment "${id}".`);
    if (experiments.has(item.id)) fail([...path, "id"], `An experiment is also called "${item.id}". Rename one.`);
    if (item.text !== undefined && !placeholders(item.text).includes("wording")) {
      fail([...path, "text"], "Put {wording} where the arms differ, or leave the text out if they differ throughout.");
    }
    experiments.set(item.id, armsExperiment(item.id, item.wordings, [...path, "wordings"]));
    return experiments.get(item.id);
  }
  if (id !== undefined && !experiments.has(id)) {
    const where = [...(item.experiment ? path : block.path), "experiment"];
    fail(where, `There is no experiment "${id}". ${suggest(id, experiments.keys())}`);
  }
  return id === undefined ? undefined : experiments.get(id);
}

const rulesOf = (condition: Condition | undefined, path: Path, about?: string): Rule[] =>
  condition ? [{ condition, path, about }] : [];

function unitOf(written: AnyItem, path: Path, block: Block, outline: Outline): Unit {
  const unit: Unit = { item: written, path, block, slots: [] };
  if (written.text === undefined && !written.wordings) fail([...path, "text"], "This is missing. Give the question.");
  const item = { ...written, text: written.text ?? "{wording}" };
  const experiment = experimentFor(unit, outline);
  const gates = [
    ...rulesOf(block.spec.show_if, [...block.path, "show_if"]),
    ...rulesOf(item.show_if, [...path, "show_if"]),
  ];

  function add(item: AnyItem, rules: Rule[], more: Partial<Slot> = {}): void {
    const { id } = item;
    if (outline.slots.has(id)) fail([...(more.path ?? path), "id"], `Two items have the id "${id}". Rename one.`);
    if (outline.slots.size === MAX_ITEMS) fail(path, `An instrument can have at most ${MAX_ITEMS} items.`);
    const type = itemTypeNamed(item.type) as ItemType;
    const options = declareOptions({ item, type, path }, outline.slots, outline.spec);
    const ordered = type.scaleStart?.(item) !== undefined;
    const index = outline.slots.size;
    const slot = { index, id, path, unit, item, type, isFollowUp: false, options, ordered, experiment, rules, ...more };
    outline.slots.set(id, slot);
    unit.slots.push(slot);
  }

  const type = itemTypeNamed(item.type);
  within(path, () => type.check?.(item));
  if ("parts" in type) {
    for (const [index, part] of type.parts(item).entries()) {
      const rules = [...gates, ...rulesOf(part.show_if, [...path, "rows", index, "show_if"])];
      add({ ...item, ...part.item, id: `${item.id}.${part.id}` }, rules, { row: part.text });
    }
    return unit;
  }
  add(item, gates);
  for (const [index, given] of (item.follow_ups ?? []).entries()) {
    const where = [...path, "follow_ups", index];
    const { id = `${item.id}_${index + 1}`, text, if: when } = typeof given === "string" ? { text: given } : given;
    const rules = [...rulesOf({ answered: true }, where, item.id), ...rulesOf(when, [...where, "if"], item.id)];
    const instruction = item.instruction === "" ? "" : undefined;
    const { memory, if_missing } = item;
    // An open question passes on its limit on the answer's length.
    const room = item.type === "open" && "max_tokens" in item && { max_tokens: item.max_tokens };
    add({ id, type: "open", text, instruction, memory, if_missing, ...room }, rules, { path: where, isFollowUp: true });
  }
  return unit;
}
