import { suggest } from "@sondage/core";
import { fail } from "./fail.ts";
import type { Outline } from "./outline.ts";
import type { AttributeUse, Path, Round, Slot } from "./types.ts";

/** What compiling all of an instrument's logic finds out. */
export interface Survey {
  outline: Outline;
  later: Map<Round, Set<Round>>;
  attributes: AttributeUse[];
  quoting: Set<Round>;
  /** The items whose answers logic or piping reads. */
  read: Set<string>;
}

/** Resolves the names in one question's logic and templates, and notes what that question must wait for. */
export interface Linker extends Survey {
  slot: Slot;
  needs: Set<string>;
  tones: Set<string>;
  /** The variables being compiled, to catch one that is defined by itself. */
  within: string[];
}

/** The first and last place that a thing can take, if those in `moving` trade places. */
function placesOf<T>(thing: T, all: T[], moving: T[] = []): [number, number] {
  const peers = moving.includes(thing) ? moving : [thing];
  return [all.indexOf(peers[0]!), all.indexOf(peers.at(-1)!)];
}

/** Whether `a` comes before `b` for every persona who meets both. */
function precedes(a: Slot, b: Slot, later: Survey["later"]): boolean {
  const [blockA, blockB] = [a.unit.block, b.unit.block];
  if (blockA.round !== blockB.round) return later.get(blockA.round)!.has(blockB.round);
  if (blockA !== blockB) {
    const { blocks, shuffled } = blockA.round;
    const [placesA, placesB] = [blockA, blockB].map((block) =>
      placesOf(
        block,
        blocks,
        shuffled.find((group) => group.includes(block)),
      ),
    );
    return placesA![1] < placesB![0];
  }
  if (a.unit === b.unit) return a.index < b.index && !a.unit.item.shuffle_rows;
  if (!blockA.spec.shuffle_items) return a.index < b.index;
  const moving = blockA.units.filter((unit) => !unit.item.fixed);
  return placesOf(a.unit, blockA.units, moving)[1] < placesOf(b.unit, blockA.units, moving)[0];
}

/** The earlier item of that id. The question being compiled will wait for it. */
export function earlierItem(id: string, path: Path, { outline, later, slot, needs }: Linker): Slot {
  const found = outline.slots.get(id);
  if (!found) {
    const row = [...outline.slots.values()].find((each) => each.unit.item.id === id);
    if (row) fail(path, `"${id}" has several rows. Name one, such as "${row.id}".`);
    fail(path, `There is no item "${id}". ${suggest(id, outline.slots.keys())}`);
  }
  if (!needs.has(id) && !precedes(found, slot, later)) {
    if (found === slot) fail(path, `"${id}" depends on its own answer, which is a cycle. Name an earlier item.`);
    const shuffling = found.index < slot.index && found.unit.block.round === slot.unit.block.round;
    const remedy = shuffling ? 'Mark them "fixed: true", or put them in blocks that keep their order.' : "Move it up.";
    fail(path, `"${slot.id}" depends on "${id}", which does not always come before it. ${remedy}`);
  }
  needs.add(id);
  return found;
}
