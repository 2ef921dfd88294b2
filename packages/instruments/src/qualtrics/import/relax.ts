import { InputError, isInputError } from "@sondage/core";
import { checkInstrument } from "../../check.ts";
import type { Instrument } from "../../spec/instrument.ts";
import type { Unsupported } from "../qsf.ts";

const MOST_FAULTS = 100;

function faultIn(instrument: Instrument): InputError | undefined {
  try {
    checkInstrument(instrument);
    return undefined;
  } catch (error) {
    if (isInputError(error)) return error;
    throw error;
  }
}

/** Takes out the rule that a fault lies in, and returns the id of what held it. */
function dropRule(instrument: Instrument, path: readonly PropertyKey[]): string | undefined {
  type Holder = Record<PropertyKey, unknown>;
  const at = path.findIndex((key) => key === "show_if" || key === "jumps");
  if (at < 0) return undefined;
  const holders = [instrument as Holder];
  for (const key of path.slice(0, at)) holders.push(holders.at(-1)![key] as Holder);
  delete holders.at(-1)![path[at]!];
  return String((holders[4] ?? holders[2])!.id);
}

/**
 * Qualtrics accepts rules that can never hold, and rules on answers that a shuffle may put later. We refuse both, so
 * such a rule or shuffle is taken out of the instrument, and listed.
 */
export function relax(instrument: Instrument, source: string): Unsupported[] {
  const relaxed: Unsupported[] = [];
  if (!faultIn(instrument)) return relaxed;
  const groups = (instrument.shuffle_blocks ?? []) as string[][];
  const shuffling = instrument.blocks!.filter((block) => block.shuffle_items);
  for (const block of shuffling) delete block.shuffle_items;
  delete instrument.shuffle_blocks;

  for (let fault = faultIn(instrument); fault; fault = faultIn(instrument)) {
    const where = relaxed.length < MOST_FAULTS ? dropRule(instrument, fault.path ?? []) : undefined;
    if (where === undefined) throw new InputError(`${source} cannot be imported: ${fault.message}`, { cause: fault });
    relaxed.push({ where, message: `A rule is left out. ${fault.message}` });
  }

  // Each shuffle is put back in turn, and stays if the logic allows it.
  const message = "The order is fixed, since logic or piped text depends on it.";
  for (const block of shuffling) {
    block.shuffle_items = true;
    if (!faultIn(instrument)) continue;
    delete block.shuffle_items;
    relaxed.push({ where: block.id, message });
  }
  for (const group of groups) {
    const shuffle_blocks: string[][] = [...((instrument.shuffle_blocks ?? []) as string[][]), group];
    if (faultIn({ ...instrument, shuffle_blocks })) relaxed.push({ where: group.join(", "), message });
    else instrument.shuffle_blocks = shuffle_blocks;
  }
  return relaxed;
}
