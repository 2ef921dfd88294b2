import { InputError, suggest, textSchema } from "@sondage/core";
import { z } from "zod";
import type { ItemSpec } from "../../items/registry.ts";
import { planOf } from "../../plan/plan.ts";
import { reportedItems } from "../../reported.ts";
import type { Instrument } from "../../spec/instrument.ts";

const MOST = 20;

const alternatives = z.array(textSchema).min(1, "Give at least one.").max(MOST);

/** A study file's `robustness:` key. */
export const robustnessSchema = z
  .strictObject({
    models: alternatives.optional().describe("Other models. Each interviews the whole panel."),
    templates: alternatives.optional().describe("Other persona templates, over the panel's fields."),
    wordings: z
      .record(textSchema, z.union([textSchema, alternatives]))
      .optional()
      .describe("Other wordings of the same question, by item id."),
    orders: z.boolean().optional().describe("Shows everyone the options as declared, and then everyone in reverse."),
    draws: z
      .int()
      .min(1)
      .max(MOST)
      .optional()
      .describe("Further runs with other seeds: new personas, orders and arms."),
  })
  .refine(
    (spec) => Object.values(spec).some(Boolean),
    "Name what to vary: models, templates, wordings, orders or draws.",
  );

export type RobustnessSpec = z.output<typeof robustnessSchema>;

function mapItems<T extends Pick<Instrument, "items" | "blocks">>(holder: T, change: (item: ItemSpec) => ItemSpec): T {
  const blocks = holder.blocks?.map((block) => mapItems(block, change));
  return { ...holder, ...(blocks ? { blocks } : { items: holder.items?.map(change) }) };
}

/** The instrument with other texts for some items. An error's path is the item's id. */
export function reworded(instrument: Instrument, texts: ReadonlyMap<string, string>): Instrument {
  const written = new Map(planOf(instrument).questions.map(({ unit: { item } }) => [item.id, item]));
  for (const id of texts.keys()) {
    const fault = !written.has(id)
      ? `There is no item "${id}". ${suggest(id, written.keys())}`
      : written.get(id)!.wordings && `"${id}" is a split ballot. Add this wording to its own wordings.`;
    if (fault) throw new InputError(fault, { path: [id] });
  }
  const change = (item: ItemSpec): ItemSpec => (texts.has(item.id) ? { ...item, text: texts.get(item.id) } : item);
  const { rounds } = instrument;
  return rounds
    ? { ...instrument, rounds: rounds.map((round) => mapItems(round, change)) }
    : mapItems(instrument, change);
}

/** Those of the items, as written, that give an estimate. */
export function measuredItems(instrument: Instrument): string[] {
  const measured = planOf(instrument).questions.filter(({ type, item, options }) => {
    return (
      item.options_from ||
      type.measures(
        item,
        options.map(({ label }) => label),
      ).length > 0
    );
  });
  return [...new Set(measured.map(({ unit }) => unit.item.id))];
}

/** Leaves out all but these items, if that is sure to change nothing in how they are asked. */
export function narrowed(instrument: Instrument, ids: readonly string[]): Instrument {
  const { items, items_per_request = 1, variables, experiments } = instrument;
  if (!items || items_per_request > 1 || variables || experiments || items.some((item) => item.jumps))
    return instrument;
  const kept = planOf(instrument).questions.filter(({ unit }) => ids.includes(unit.item.id));
  const own = new Set(kept.map(({ id }) => id));
  const apart = kept.every(({ memory, needs }) => memory !== "full" && [...needs].every((id) => own.has(id)));
  return apart && !instrument.shuffle_items
    ? { ...instrument, items: items.filter(({ id }) => ids.includes(id)) }
    : instrument;
}

/** The middle of each scale, by item. */
export function midpointsOf(instrument: Instrument): Map<string, number> {
  return new Map(
    reportedItems(instrument).flatMap(({ id, scores = [] }) => {
      const points = scores.filter((score) => score !== null);
      return points.length > 1 ? [[id, (Math.min(...points) + Math.max(...points)) / 2] as const] : [];
    }),
  );
}
