import { balancedOrder, blockedArm, type Key, range } from "@sondage/core";
import type { Offer } from "../parse/menu.ts";
import type { Question, Round } from "../plan/types.ts";
import type { Seat } from "./seating.ts";
import type { Session } from "./session.ts";

/** A copy in which the things that can move have traded places, as `arrange` orders them. */
function rearranged<T>(things: T[], moves: (thing: T) => boolean, arrange: (count: number) => number[]): T[] {
  const moving = things.filter(moves);
  if (moving.length < 2) return things;
  const order = arrange(moving.length);
  let next = 0;
  return things.map((thing) => (moves(thing) ? moving[order[next++]!]! : thing));
}

/** The indices of the offers as this persona sees them. */
export function optionOrder(question: Question, offers: Offer[], seat: Seat, { plan, options }: Session): number[] {
  const declared = range(offers.length);
  if (options.order ? options.order === "declared" : !question.randomize) return declared;
  // Whoever sees several scales together sees them all run the same way.
  const together = plan.spec.memory === "full" || (plan.spec.items_per_request ?? 1) > 1;
  const key = [options.seed, "options", question.ordered && together ? "" : question.unit.item.id, seat.replicate];
  return rearranged(
    declared,
    (index) => !offers[index]!.option.pinned,
    (count) => {
      if (options.order) return range(count).reverse();
      if (!question.ordered) return balancedOrder(key, seat.position, count);
      return blockedArm(key, seat.position, 2) === 0 ? range(count) : range(count).reverse();
    },
  );
}

export const isShuffled = ({ shuffled, blocks }: Round): boolean =>
  shuffled.length > 0 ||
  blocks.some(({ spec, units }) => spec.shuffle_items || units.some((unit) => unit.item.shuffle_rows));

/** A round's questions as this persona meets them. */
export function questionOrder(round: Round, seat: Seat, { plan, options }: Session): Question[] {
  const balanced = (key: Key) => (count: number) =>
    balancedOrder([options.seed, ...key, seat.replicate], seat.position, count);
  let { blocks } = round;
  for (const group of round.shuffled) {
    blocks = rearranged(blocks, (block) => group.includes(block), balanced(["blocks", group[0]!.id]));
  }
  return blocks
    .flatMap(({ id, spec, units }) =>
      rearranged(units, (unit) => spec.shuffle_items === true && !unit.item.fixed, balanced(["items", id])),
    )
    .flatMap(({ item, slots }) => rearranged(slots, () => item.shuffle_rows === true, balanced(["rows", item.id])))
    .map((slot) => plan.questions[slot.index]!);
}
