import { InputError } from "@sondage/core";
import type { Design } from "./schema.ts";

const MAX_CELLS = 600;

/** Attributes that forbidden combinations tie together. Blocks are independent, and most hold one attribute. */
export interface Block {
  attributes: number[];
  /** Every combination of their levels, the last attribute varying fastest. */
  cells: number[][];
  /** Each cell's chance: the product of its levels' chances, or 0 if it is forbidden, rescaled to total 1. */
  probabilities: number[];
}

export function blocksOf(design: Design): Block[] {
  let linked = design.attributes.map((_, attribute) => [attribute]);
  for (const rule of design.rules) {
    const named = (group: number[]) => group.some((attribute) => rule.has(attribute));
    linked = [...linked.filter((group) => !named(group)), linked.filter(named).flat()];
  }
  return linked.map((attributes) => enumerate(design, attributes));
}

function enumerate(design: Design, attributes: number[]): Block {
  const members = attributes.map((attribute) => design.attributes[attribute]!);
  const path = ["forbidden_combinations"];
  const size = members.reduce((product, { levels }) => product * levels.length, 1);
  if (size > MAX_CELLS) {
    throw new InputError(
      `The forbidden combinations link ${members.map(({ name }) => name).join(", ")} into ${size} combinations, each ` +
        `of which must be estimated, and the limit is ${MAX_CELLS}. Link fewer attributes, or merge levels.`,
      { path },
    );
  }
  let cells: number[][] = [[]];
  for (const { levels } of members) cells = cells.flatMap((cell) => levels.map((_, level) => [...cell, level]));

  const breaks = (cell: number[], rule: Design["rules"][number]) =>
    [...rule].every(([attribute, levels]) => levels.includes(cell[attributes.indexOf(attribute)] ?? -1));
  const chances = cells.map((cell) =>
    design.rules.some((rule) => breaks(cell, rule))
      ? 0
      : cell.reduce((product, level, slot) => product * members[slot]!.probabilities[level]!, 1),
  );
  for (const [slot, { name, levels }] of members.entries()) {
    const lost = levels.find((_, level) => !cells.some((cell, index) => cell[slot] === level && chances[index]! > 0));
    if (lost === undefined) continue;
    throw new InputError(`Every profile with ${name} "${lost}" is forbidden. Delete that level, or relax a rule.`, {
      path,
    });
  }
  const total = chances.reduce((sum, chance) => sum + chance, 0);
  return { attributes, cells, probabilities: chances.map((chance) => chance / total) };
}

export function blockWith(blocks: Block[], attribute: number): { term: number; block: Block; slot: number } {
  const term = blocks.findIndex((block) => block.attributes.includes(attribute));
  return { term, block: blocks[term]!, slot: blocks[term]!.attributes.indexOf(attribute) };
}

/** The cells that hold one level of the block's attribute at `slot`, in the same order of partners for every level. */
export function cellsWith(block: Block, slot: number, level: number): number[] {
  return block.cells.flatMap((cell, index) => (cell[slot] === level ? [index] : []));
}

/** `education "No Formal" with job "Doctor"` */
export function describeCell(design: Design, block: Block, cell: number): string {
  const parts = block.attributes.map((attribute, slot) => {
    const { name, levels } = design.attributes[attribute]!;
    return `${name} "${levels[block.cells[cell]![slot]!]}"`;
  });
  return parts.join(" with ");
}
