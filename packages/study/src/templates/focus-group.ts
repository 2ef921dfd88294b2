import type { Template } from "./template.ts";

export const focusGroup: Template = {
  description: "Two focus groups, with private stances and a what-if replay",
  study: `kind: focus-group
title: Free buses, dearer parking
seed: 110
model: demo # offline, with made-up speech; try --model haiku --out haiku.run

topic: a plan to make the town's buses free, paid for by higher parking fees
purpose: Which objections the council should answer before it consults the public.

panel: # any panel will do; a name attribute becomes the speaker's name
  personas:
    - {name: Maria, travel: bus, age: 34, work: night nurse}
    - {name: Priya, travel: bus, age: 20, work: student with a weekend job}
    - {name: Walter, travel: bus, age: 76, work: retired printer}
    - {name: Dee, travel: bus, age: 45, work: school cook}
    - {name: Tom, travel: car, age: 61, work: owns a shop in the centre}
    - {name: Aisha, travel: car, age: 39, work: care worker who visits homes}
    - {name: Jonas, travel: car, age: 28, work: electrician}
    - {name: Lin, travel: car, age: 52, work: accountant}
segment_by: travel # one group for each level; add groups: 3 for replicates

# Leave the guide out to have one drafted from the topic.
guide:
  - {phase: icebreaker, text: "Let us go round. What was your first reaction to the plan?"}
  - What would it change in your week?
  - What would the council have to show you before it went ahead?
  - {phase: ending_question, text: "Of everything we have said, what matters most to you?"}
flow: desire_based # or round_robin, probabilistic
replies: 3 # to each question, before the moderator probes

stances: # rated in private, before and after
  - The buses should be free.

experiments: # change one message, and replay from there
  - id: name-the-cost
    question: 2
    text: Parking would cost twice as much. What would that change in your week?
    mentions: [cost]
    replicates: 8
`,
};
