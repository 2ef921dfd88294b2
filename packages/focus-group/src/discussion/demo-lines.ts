/** What the demo model's participants say. The lines suit any proposal, and each names its concern. */
export const CONCERNS = {
  cost: {
    for: [
      "The cost looks fair once I add up a whole year.",
      "I worked out the cost on the back of an envelope, and I'd come out ahead.",
      "Doing nothing has a cost too, and I pay it every month.",
      "If the cost stays where they promise, I can find the money.",
    ],
    against: [
      "The cost is what stops me, because there is nothing spare by the twentieth.",
      "My rent went up twice last year, so any new cost has to push something out.",
      "The cost always starts low and then creeps up.",
      "Somebody has to carry the cost, and I suspect it's me.",
    ],
    example: "Last winter I cancelled two subscriptions just to cover one bill. That is how closely I watch cost.",
  },
  time: {
    for: [
      "It could give me back some time on weekdays, and I'd take that gladly.",
      "I lose so much time to the current arrangement that almost anything is better.",
      "Half an hour of time saved each day is an evening a week.",
      "My shifts change often, so whatever saves time wins.",
    ],
    against: [
      "I haven't the time to learn a new routine.",
      "It sounds quick on paper, but the waiting is where my time goes.",
      "Between work and errands my time is already spoken for.",
      "Every change like this has eaten more time than it saved.",
    ],
    example: "On Tuesday I had ten minutes between work and an appointment. Any more time lost and I'd have missed it.",
  },
  trust: {
    for: [
      "They kept their word on the last project, so they have some of my trust.",
      "A trial that can be undone would earn my trust.",
      "My neighbour has tried something similar, and I trust her judgement.",
      "Publish the results and I'll trust it.",
    ],
    against: [
      "I don't trust them to finish what they start.",
      "We were consulted before and ignored, so my trust is thin.",
      "It's hard to trust a plan when nobody will show the numbers.",
      "I'd trust it more if the decision weren't already made.",
    ],
    example: "I filled in a long form about this two years ago and never heard back. That is where my trust went.",
  },
  fairness: {
    for: [
      "For me it's about fairness, since those with the fewest choices gain most.",
      "There's a fairness in everyone getting the same deal.",
      "What we have now suits the well-off, so fairness is on the side of change.",
      "I'd lose a little myself, but fairness counts for more.",
    ],
    against: [
      "Where is the fairness for those who live further out?",
      "I see no fairness in paying for something I'll hardly use.",
      "It suits office workers, and fairness to everyone else is an afterthought.",
      "Fairness would mean asking the ones who lose out first.",
    ],
    example: "A friend across town pays the same as I do and gets half the service. That's what I mean by fairness.",
  },
  family: {
    for: [
      "It would make the week easier for my family.",
      "The younger ones in my family are all for it, and they've half persuaded me.",
      "I'd worry less about the older members of my family.",
      "My family would use it from the first day.",
    ],
    against: [
      "It wasn't designed by anyone who has to organise a family.",
      "I help look after family, and I can't see how that fits in.",
      "We argued about it over a family dinner and nobody was keen.",
      "On my own I'd cope, but my family wouldn't.",
    ],
    example: "When a relative was ill, the whole family rearranged its week. We have no slack left.",
  },
};

export const OPENERS = {
  first: {
    for: ["I'm for it.", "I like the idea.", "I'm hopeful."],
    against: ["I have my doubts.", "I'm wary.", "I'm not sold."],
  },
  agreeing: ["I'm with {name}.", "{name} is right.", "Same here.", "I'd add to what {name} said."],
  differing: ["I see it differently from {name}.", "I'm not so sure, {name}.", "Not for me, {name}.", "I disagree."],
};

export const PROBES = [
  "{name}, you brought up {concern}. Can you give us an example?",
  "{name}, when did {concern} last make a difference for you?",
];
