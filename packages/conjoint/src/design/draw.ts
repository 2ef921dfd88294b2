import { balancedOrder, randomFor, range, weightedIndex } from "@sondage/core";
import { blocksOf } from "./blocks.ts";
import { type ConjointSpec, checkConjoint } from "./conjoint.ts";

/** Each attribute's level. */
export type Profile = Record<string, string>;

export interface DrawnTask {
  /** In the order shown. */
  profiles: Profile[];
  /** The attributes from top to bottom; the same in all of a respondent's tasks. */
  attribute_order: string[];
  /** The number of the task that this one repeats. */
  repeat_of?: number;
}

/** `task` counts from 1, and the one after the last is the repeat. `position` balances the order of attributes. */
export type TaskDrawer = (respondent: string, position: number, task: number) => DrawnTask;

/**
 * Draws the profiles that respondents see. Each is independent of the others, so two in a task can be the same:
 * banning that would change what an AMCE means.
 */
export function taskDrawer(spec: ConjointSpec, seed: number): TaskDrawer {
  const { conjoint, design } = checkConjoint(spec);
  const { attributes } = design;
  const blocks = blocksOf(design);

  function drawProfiles(respondent: string, task: number): Profile[] {
    const random = randomFor([seed, "profiles", respondent, task]);
    return range(conjoint.profiles_per_task).map(() => {
      const levels: number[] = [];
      for (const block of blocks) {
        const cell = block.cells[weightedIndex(block.probabilities, random)]!;
        for (const [slot, attribute] of block.attributes.entries()) levels[attribute] = cell[slot]!;
      }
      return Object.fromEntries(
        attributes.map((attribute, index) => [attribute.name, attribute.levels[levels[index]!]!]),
      );
    });
  }

  return (respondent, position, task) => {
    const order = conjoint.randomize_attributes
      ? balancedOrder([seed, "attributes"], position, attributes.length)
      : range(attributes.length);
    const attribute_order = order.map((index) => attributes[index]!.name);
    if (task <= conjoint.tasks) return { profiles: drawProfiles(respondent, task), attribute_order };
    return { profiles: drawProfiles(respondent, 1).reverse(), attribute_order, repeat_of: 1 };
  };
}
