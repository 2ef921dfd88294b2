import { InputError } from "@sondage/core";
import { z } from "zod";
import type { ItemBase } from "../spec/item.ts";
import { constantSumType } from "./constant-sum.ts";
import type { GroupType, ItemType } from "./item-type.ts";
import { jsonType } from "./json.ts";
import { matrixType } from "./matrix.ts";
import { multiType } from "./multi.ts";
import { numberType } from "./number.ts";
import { openType } from "./open.ts";
import { gaborGrangerType, vanWestendorpType } from "./pricing.ts";
import { rankingType } from "./ranking.ts";
import { choiceType, likertType, ratingType } from "./single.ts";

const builtIn = {
  likert: likertType,
  choice: choiceType,
  rating: ratingType,
  multi: multiType,
  ranking: rankingType,
  constant_sum: constantSumType,
  number: numberType,
  matrix: matrixType,
  open: openType,
  json: jsonType,
  van_westendorp: vanWestendorpType,
  gabor_granger: gaborGrangerType,
};

type BuiltInItems = {
  [Name in keyof typeof builtIn]: (typeof builtIn)[Name] extends ItemType<infer S> | GroupType<infer S> ? S : never;
};

/** Each type's item, by name. A TypeScript plugin adds its own by declaration merging. */
export interface ItemSpecs extends BuiltInItems {}

/** An item as written. */
export type ItemSpec = ItemSpecs[keyof ItemSpecs];

const types = new Map(Object.entries(builtIn) as [string, ItemType | GroupType][]);

function unionOfTypes(): z.ZodType<ItemSpec, ItemSpec> {
  const schemas = [...types.values()].map((type): z.ZodObject => type.schema) as [z.ZodObject];
  return z.discriminatedUnion("type", schemas) as z.ZodType as z.ZodType<ItemSpec, ItemSpec>;
}

let union = unionOfTypes();

export const itemSchema = z.lazy(() => union);
// zod would keep the first union that it saw, and so miss a type that is registered later.
Object.defineProperty(itemSchema._zod, "innerType", { get: () => union });

/** Adds a type of item to every instrument that is read from now on. */
export function registerItemType<S extends ItemBase>(type: ItemType<S> | GroupType<S>): void {
  const name = (type.schema.shape.type as z.ZodLiteral<string>).value;
  if (types.has(name)) throw new InputError(`There is already an item type called "${name}". Choose another name.`);
  types.set(name, type as unknown as ItemType | GroupType);
  union = unionOfTypes();
}

export const itemTypeNamed = (name: string): ItemType | GroupType => types.get(name)!;
