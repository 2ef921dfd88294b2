import type { Template } from "./template.ts";

export const conjoint: Template = {
  description: "A choice between random profiles, with effects, willingness to pay and shares",
  study: `kind: conjoint
title: Which coffee subscription?
seed: 110

# demo is offline and makes its answers up. For a real model, write provider:id or an alias such as haiku,
# then see the cost with --dry-run and cap it with --max-cost.
model: demo

panel:
  n: 150
  margins:
    habit: {occasional: 0.45, daily: 0.55}
    income: {low: 0.3, middle: 0.5, high: 0.2}
  template: A coffee drinker ({habit}) on a {income} income.

conjoint:
  question: Which monthly coffee subscription would you buy?
  attributes: # each one's first level is its reference
    roast: [light, medium, dark]
    origin: [Colombia, Brazil, Ethiopia]
    form: [ground, whole beans]
    price: [$12, $16, $20, $24]
  forbidden_combinations:
    - {origin: Ethiopia, price: $12}
  tasks: 6 # for each persona, with two profiles in each
  price: price # gives willingness to pay
  market: # products whose shares to simulate
    everyday: {roast: medium, origin: Colombia, form: ground, price: $16}
    espresso: {roast: dark, origin: Brazil, form: whole beans, price: $14}
    filter: {roast: light, origin: Ethiopia, form: ground, price: $18}

by: [habit] # groups of personas to compare

# To set people's effects beside these, name a table with a row for each profile that they saw. Its columns are
# respondent, chosen and the attributes.
# benchmark: {file: people.csv, name: Pilot survey}
`,
};

export const maxDiff: Template = {
  description: "A MaxDiff: the best and worst of small sets, to rank a long list",
  study: `kind: maxdiff
title: What matters in a bus service?
seed: 110
model: demo # offline, with made-up answers; try --model haiku --out haiku.run

panel: {personas: us-adults, n: 60}

maxdiff:
  best: Which of these matters most to you in a bus service?
  worst: And which matters least?
  items: [low fares, frequent buses, buses on time, a stop near home, a seat, late-night service, feeling safe, clean air]
  items_per_task: 4 # by default, there are enough tasks to show each item three times
`,
};
