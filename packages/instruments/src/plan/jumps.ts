import { suggest } from "@sondage/core";
import { END, END_OF_BLOCK } from "../spec/instrument.ts";
import { allOf, compileRule, not } from "./conditions.ts";
import { fail } from "./fail.ts";
import { earlierItem, type Linker, type Survey } from "./linker.ts";
import type { Path, Rule, Slot, Test, Unit } from "./types.ts";

/** A jump is a filter on the items that it passes over. */
export interface Jump {
  from: Unit;
  path: Path;
  rule?: Rule;
  /** The item's earlier jumps, which are tried first. */
  rivals: Rule[];
  passesOver(slot: Slot): boolean;
}

function landingOf(goto: string, from: Unit, path: Path): number {
  const { block } = from;
  if (goto === END_OF_BLOCK) return block.units.at(-1)!.slots.at(-1)!.index + 1;
  const units = block.round.blocks.flatMap((each) => each.units);
  const target = units.find((unit) => unit.item.id === goto) ?? units.find((unit) => unit.block.id === goto);
  if (!target) {
    const known = new Set([...units.flatMap((unit) => [unit.item.id, unit.block.id]), END, END_OF_BLOCK]);
    fail(path, `There is no item or block "${goto}" in this round. ${suggest(goto, known)}`);
  }
  const { index } = target.slots[0]!;
  if (index <= from.slots[0]!.index) fail(path, `A jump back to "${goto}" would form a cycle. Jump to a later item.`);
  return index;
}

function jumpsFrom(from: Unit, { later }: Survey): Jump[] {
  const { item, path, block } = from;
  const written = (item.jumps ?? []).map((jump, index) => ({
    ...jump,
    path: [...path, "jumps", index, "goto"],
    rule: jump.if && { condition: jump.if, path: [...path, "jumps", index, "if"], about: item.id },
  }));
  if (item.screen_out_if) {
    const where = [...path, "screen_out_if"];
    written.unshift({ goto: END, path: where, rule: { condition: item.screen_out_if, path: where, about: item.id } });
  }
  const start = from.slots.at(-1)!.index;
  return written.map(({ goto, path, rule }, index) => {
    if (!rule && index < written.length - 1) fail(path, 'A jump without "if" is always taken, so it must come last.');
    const landing = goto === END ? Infinity : landingOf(goto, from, path);
    const passesOver = ({ index, unit: { block: other } }: Slot) =>
      other.round === block.round
        ? index > start && index < landing
        : goto === END && later.get(block.round)!.has(other.round);
    return { from, path, rule, rivals: written.slice(0, index).map((each) => each.rule!), passesOver };
  });
}

export function jumpsOf(survey: Survey): Jump[] {
  const units = survey.outline.rounds.flatMap((round) => round.blocks).flatMap((block) => block.units);
  return units.flatMap((unit) => jumpsFrom(unit, survey));
}

/** Holds for a persona who did not take this jump. */
export function notTaken({ from, path, rule, rivals }: Jump, linker: Linker): Test {
  const sources = from.slots.filter((slot) => !slot.isFollowUp).map((slot) => earlierItem(slot.id, path, linker));
  const shown = { condition: { any: sources.map(({ id }) => ({ item: id, shown: true })) }, path };
  const own = [shown, ...(rule ? [rule] : [])].map((each) => compileRule(each, linker));
  return not(allOf([...own, ...rivals.map((rival) => not(compileRule(rival, linker)))]));
}
