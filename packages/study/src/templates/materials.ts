import type { Template } from "./template.ts";

export const materials: Template = {
  description: "Vignettes from a factorial design, checked and rated",
  study: `kind: materials
title: Arguments for a car-free high street
seed: 110

# demo is offline, and writes filler with made-up ratings. For a real model, write provider:id or an alias such as
# haiku, then see the cost with --dry-run and cap it with --max-cost.
model: demo
settings: {temperature: 1}

factors:
  frame: # each level, and the wording that stands for it in the prompt
    economic: what it would do for local trade and jobs
    moral: what the town owes to people who cannot drive
  speaker:
    official: a member of the town council
    resident: someone who lives nearby

generate:
  prompt: >-
    In about 60 words of plain English, have {speaker} argue for closing the high street to cars.
    Speak in the first person, and argue only from {frame}.
  versions: 6 # several texts per cell, so that no conclusion hangs on one wording
  # models: [haiku, gemini]   # to compare writers
# Or check texts of your own, in place of factors, generate and repair:
#   texts: {file: texts.csv, condition: [frame, speaker]}

checks:
  extra_terms: [economy, ethical] # no text may hold these, or a level's label
repair: 1 # write a flagged text again, once

dimensions:
  money: How much does the speaker argue from money, trade or jobs?
  duty: How much does the speaker argue from fairness or duty?
  clarity: How easy is the text to understand?
targets: {economic: money, moral: duty} # any other difference is tested as a confound
scale: [1, 7]
raters:
  n: 3
  # models: [haiku, gemini, gpt]   # raters on one model are not independent

# For people's ratings, run "sondage materials sheets" on the run folder, then "sondage materials import", and add:
# human_ratings: ratings.csv
`,
};
