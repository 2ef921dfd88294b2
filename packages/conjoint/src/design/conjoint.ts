import { checked, InputError, textSchema, within } from "@sondage/core";
import { z } from "zod";
import { parsePrices } from "../data/prices.ts";
import { readMarket } from "../logit/shares.ts";
import { blocksOf } from "./blocks.ts";
import { type Design, type DesignSpec, designSchema, position, resolveDesign } from "./schema.ts";

export const marketSchema = z.record(textSchema, z.record(textSchema, textSchema));

export const conjointSchema = z.strictObject({
  question: textSchema.optional().describe("Asked below the profiles in every task."),
  ...designSchema.shape,
  tasks: z.int().min(1).max(100).default(5).describe("Tasks for each respondent."),
  profiles_per_task: z.int().min(1).max(10).default(2).describe("Profiles shown together."),
  none: textSchema.optional().describe("Offers a last option with this label, such as Neither."),
  rating: z
    .strictObject({
      min: z.int().describe("The lowest point."),
      max: z.int().describe("The highest point."),
      labels: z.record(z.string(), textSchema).optional().describe("Words for some of the points, by number."),
    })
    .optional()
    .describe("Has each profile rated on this scale, in place of a choice."),
  randomize_attributes: z
    .boolean()
    .default(true)
    .describe("Lists the attributes in an order that varies by respondent."),
  repeat_task: z
    .boolean()
    .default(false)
    .describe("Asks the first task again at the end, reversed, to measure reliability."),
  correct_reliability: z
    .boolean()
    .default(false)
    .describe("Adds estimates corrected for the repeated task's unreliability."),
  price: textSchema.optional().describe("The attribute that is a price. It gives willingness to pay."),
  market: marketSchema
    .optional()
    .describe("Named products, each with a level of every attribute, whose shares are simulated."),
});

export type ConjointSpec = z.input<typeof conjointSchema>;
export type Conjoint = z.output<typeof conjointSchema>;

/** Refuses a design with unknown names, or with rules that leave a level nothing to appear with. */
export function checkDesign(spec: DesignSpec): Design {
  const design = resolveDesign(spec);
  blocksOf(design);
  return design;
}

/** The conjoint with its defaults, and its design. Anything that would spoil the analysis is refused here. */
export function checkConjoint(spec: ConjointSpec): { conjoint: Conjoint; design: Design } {
  const conjoint = checked(conjointSchema, spec, "The conjoint");
  const design = checkDesign(conjoint);
  const { rating, profiles_per_task, repeat_task, correct_reliability, none, price, market } = conjoint;
  const refuse = (key: keyof Conjoint, message: string): never => {
    throw new InputError(message, { path: [key] });
  };
  if (design.attributes.length < 2) refuse("attributes", "Give at least two attributes.");
  if (rating) {
    const stray = (["none", "repeat_task", "price", "market"] as const).find((key) => conjoint[key]);
    if (stray) refuse(stray, `"${stray}" needs choices. Remove it, or remove "rating".`);
  } else if (profiles_per_task === 1 && none === undefined) {
    refuse("profiles_per_task", 'One profile leaves nothing to choose. Show two or more, or add "none" or "rating".');
  }
  if (correct_reliability && !(repeat_task && profiles_per_task === 2 && none === undefined)) {
    refuse(
      "correct_reliability",
      'The correction needs "repeat_task: true", and a choice of two profiles with no "none".',
    );
  }
  const names = design.attributes.map(({ name }) => name);
  const priced =
    price === undefined ? undefined : design.attributes[position(names, price, "an attribute", ["price"])]!;
  const prices = priced && {
    name: priced.name,
    ...within(["attributes", priced.name], () => parsePrices(priced.levels)),
  };
  const others = design.attributes.filter((attribute) => attribute !== priced);
  if (market) within(["market"], () => readMarket(market, others, prices, none !== undefined));
  return { conjoint: { ...conjoint, price: priced?.name }, design };
}
