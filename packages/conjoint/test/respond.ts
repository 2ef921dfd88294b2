import { randomFor, range } from "@sondage/core";
import { choiceRows, conjointItems } from "../src/index.ts";

export const phones = {
  attributes: { brand: ["Aster", "Birch", "Cedar"], battery: ["1 day", "2 days"], price: ["$200", "$300", "$450"] },
  price: "price",
};

export const phoneUtility = ({ brand, battery, price }) =>
  ({ Aster: 0, Birch: 0.5, Cedar: -0.5 })[brand] + (battery === "2 days" ? 0.8 : 0) - 0.008 * Number(price.slice(1));

/** The long table from respondents who choose by a logit. `utility` gets `null` for "none". */
export function respond(spec, n, utility, { seed = 1, noise = 1 } = {}) {
  const { items, tailor } = conjointItems(spec, { seed });
  const random = randomFor(["noise", seed]);
  const answers = range(n).flatMap((person) =>
    items.map(({ id, options }, task) => {
      const { assignment } = tailor(id, { id: `p${person}` }, person);
      const order = JSON.parse(assignment.attribute_order);
      const felt = options.map((option, place) => {
        const profile = Object.fromEntries(order.map((name) => [name, assignment[`${option.at(-1)}.${name}`]]));
        const value = utility(option === spec.none ? null : profile, { person, task, place, order });
        return value - noise * Math.log(-Math.log(random()));
      });
      const response = options[felt.indexOf(Math.max(...felt))];
      return { persona_id: `p${person}`, item_id: id, status: "valid", response, assignment };
    }),
  );
  return [...choiceRows(spec, answers)];
}

export const find = ({ estimates }, quantity, level, group = null) =>
  estimates.find((row) => row.quantity === quantity && (row.level ?? row.term) === level && row.group === group);
