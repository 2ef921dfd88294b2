import type { Template } from "./template.ts";

export const survey: Template = {
  description: "A short survey on a panel drawn from margins",
  study: `title: City budget pretest
seed: 110 # fixes every draw, so a second run asks nothing again

# demo is offline and makes its answers up. For a real model, write provider:id or an alias such as haiku,
# then see the cost with --dry-run and cap it with --max-cost.
model: demo

panel:
  n: 60
  margins:
    cohort: {young: 0.30, middle-aged: 0.45, retired: 0.25}
    party: {left: 0.45, right: 0.45, neither way: 0.10}
  template: A {cohort} voter who leans {party}.
  # Or draw whole rows from your own microdata:
  #   data: people.csv
  #   columns: [age, party]
  #   weights: weight
  # Or use the bundled panel:
  #   personas: us-adults

instrument:
  # Each request holds one persona and one item. Choices are shuffled, and scales are reversed for half.
  items:
    - id: four_day_week
      type: likert
      text: A four-day work week would benefit society.
    - id: fund
      type: choice
      text: Which should the city fund first?
      options: [public transit, road repair, parks]
    - id: why
      type: open
      text: Why would you fund {answers.fund} first?

# To learn how far to trust the shares, compare them with people's. The columns are item_id, response and share.
# benchmark: {file: city.csv, name: City survey}
`,
};
