import { fold, InputError, labelsSchema, suggest, textSchema } from "@sondage/core";
import { z } from "zod";
import { itemSchemaOf, singleKeys } from "../spec/item.ts";
import type { GroupType } from "./item-type.ts";

/** Van Westendorp's four prices, from lowest to highest, and what each asks. */
const PRICE_QUESTIONS = {
  too_cheap: "At what price would it be so cheap that you would doubt its quality?",
  cheap: "At what price would it be a bargain?",
  expensive: "At what price would it start to seem expensive, though you would still consider it?",
  too_expensive: "At what price would it be so expensive that you would not consider it?",
};

const unit = textSchema.optional().describe("The currency, and any period, such as `dollars a month`.");

const vanWestendorpSchema = itemSchemaOf("van_westendorp", {
  unit,
  max: z.number().positive().optional().describe("The highest price that is accepted as an answer."),
  questions: z
    .partialRecord(z.enum(["too_cheap", "cheap", "expensive", "too_expensive"]), textSchema)
    .optional()
    .describe("Your own wording of any of the four questions."),
}).omit({ follow_ups: true });

export const vanWestendorpType: GroupType<z.infer<typeof vanWestendorpSchema>> = {
  schema: vanWestendorpSchema,
  parts: ({ unit, max, questions }) =>
    Object.entries({ ...PRICE_QUESTIONS, ...questions }).map(([id, text]) => ({
      id,
      text,
      item: { type: "number", min: 0, max, unit },
    })),
};

const gaborGrangerSchema = itemSchemaOf("gabor_granger", {
  prices: z.array(z.number().min(0)).min(2, "Give at least two prices.").max(20).describe("From lowest to highest."),
  unit,
  question: textSchema.optional().describe("What is asked at each {price}."),
  options: labelsSchema.optional().describe("Yes and No by default."),
  buy: z.array(textSchema).min(1).optional().describe("The options that count as buying. Yes by default."),
  elicit: singleKeys.elicit,
}).omit({ follow_ups: true });

export type GaborGrangerItem = z.infer<typeof gaborGrangerSchema>;

const YES_NO = ["Yes", "No"];

/** The declared options that count as buying. */
export function buyingOptions({ options = YES_NO, buy = ["Yes"] }: GaborGrangerItem): string[] {
  return buy.map((label) => {
    const option = options.find((each) => fold(each) === fold(label));
    if (option !== undefined) return option;
    const message = `"${label}" is not an option. Under "buy", list those that count as buying. ${suggest(label, options)}`;
    throw new InputError(message, { path: ["buy"] });
  });
}

export const gaborGrangerType: GroupType<GaborGrangerItem> = {
  schema: gaborGrangerSchema,
  check(item) {
    buyingOptions(item);
    const unsorted = item.prices.findIndex((price, index) => index > 0 && price <= item.prices[index - 1]!);
    if (unsorted >= 0)
      throw new InputError("List each price once, from lowest to highest.", { path: ["prices", unsorted] });
    if (item.question?.includes("{price}") === false) {
      throw new InputError("Put {price} in the question, or every price would read alike.", { path: ["question"] });
    }
  },
  parts: ({ prices, unit, question = "Would you buy it at {price}?", options = YES_NO, elicit }) =>
    prices.map((price) => {
      const amount = Number.isInteger(price) || Number(price.toFixed(2)) !== price ? String(price) : price.toFixed(2);
      return {
        id: String(price),
        text: question.replaceAll("{price}", () => (unit ? `${amount} ${unit}` : amount)),
        item: { type: "choice", options, ordered: options.length > 2, elicit },
      };
    }),
};
