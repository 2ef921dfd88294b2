import { type Analysis, InputError, within } from "@sondage/core";
import { type Contrast, contrastValue, levelDifference, scaleContrast } from "@sondage/stats";
import type { Prices } from "../data/prices.ts";
import { position } from "../design/schema.ts";
import { softmaxIntervals } from "../estimate/delta.ts";
import { type ChoiceModel, logitRow } from "./model.ts";

/** Named products, each with a level of every attribute. The price may be any amount. */
export type Market = Readonly<Record<string, Readonly<Record<string, string | number>>>>;

interface Product {
  name: string;
  levels: number[];
  price: number | undefined;
}

type Attributes = readonly { name: string; levels: string[] }[];

/** Checks a market against the attributes, which leave out the price. */
export function readMarket(
  market: Market,
  attributes: Attributes,
  price: (Prices & { name: string }) | undefined,
  hasNone: boolean,
): Product[] {
  if (Object.keys(market).length < (hasNone ? 1 : 2)) throw new InputError("A market needs at least two products.");
  const names = [...attributes.map(({ name }) => name), ...(price ? [price.name] : [])];
  return Object.entries(market).map(([name, product]) =>
    within([name], () => {
      const given = new Map(
        Object.entries(product).map(([key, level]) => [position(names, key, "an attribute", [key]), String(level)]),
      );
      const missing = names.find((_, index) => !given.has(index));
      if (missing !== undefined)
        throw new InputError(`Product "${name}" has no ${missing}. Give it a level of every attribute.`);
      return {
        name,
        levels: attributes.map((each, index) =>
          position(each.levels, given.get(index)!, `a level of ${each.name}`, [each.name]),
        ),
        price: price?.read(given.get(attributes.length)!),
      };
    }),
  );
}

/** The share of choices that each product would take if only these were offered, with "none" if that was an option. */
export function marketShares(model: ChoiceModel, market: Market): Analysis {
  const { fit, attributes, price, none } = model;
  const products = readMarket(market, attributes, price, none !== undefined);
  const utilities: Contrast[] = products.map((product) => [
    ...attributes.flatMap(({ reference }, term) => levelDifference(term, product.levels[term]!, reference)),
    ...(price ? scaleContrast(price.slope, product.price!) : []),
  ]);
  if (none) utilities.push(none);
  // Only differences in utility count, and they can be known where the utilities themselves are not.
  const differences = utilities.map((utility) => [...utility, ...scaleContrast(utilities[0]!, -1)]);
  const values = differences.map((difference) => contrastValue(fit, difference));
  if (values.some(Number.isNaN)) {
    return {
      estimates: [],
      warnings: ["Market shares are withheld, because the logit cannot estimate every level of these products."],
    };
  }
  const estimates = softmaxIntervals(fit, values, differences).map((interval, index) => ({
    ...logitRow(model, "market_share", "market", products[index]?.name ?? "none"),
    ...interval,
    method: "conditional logit, delta",
  }));

  const warnings = products
    .filter((product) => price && (product.price! < price.low || product.price! > price.high))
    .map(
      ({ name }) =>
        `The price of "${name}" is outside the tested range (${price!.low} to ${price!.high}), so the shares are an extrapolation.`,
    );
  const twins = utilities.length > 2 ? alike(products) : undefined;
  if (twins)
    warnings.push(`${twins} differ at most in price. The logit overstates the joint share of near-identical products.`);
  return { estimates, warnings };
}

function alike(products: Product[]): string | undefined {
  const seen = new Map<string, string>();
  for (const { name, levels } of products) {
    const earlier = seen.get(levels.join());
    if (earlier !== undefined) return `"${earlier}" and "${name}"`;
    seen.set(levels.join(), name);
  }
  return undefined;
}
