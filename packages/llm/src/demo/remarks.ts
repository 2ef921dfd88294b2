import type { Random } from "@sondage/core";

/** Against, torn and in favour. */
const OPENINGS = [
  ["I have my doubts about {topic}.", "Honestly, I am not keen on {topic}.", "I would rather do without {topic}."],
  ["I am in two minds about {topic}.", "I can see both sides of {topic}.", "I have not made up my mind on {topic}."],
  ["I feel good about {topic}.", "On the whole I am in favour of {topic}.", "I would be glad of {topic}."],
];

/** A few recurring concerns, each as a complaint and as praise, so that coding the remarks finds themes. */
const CONCERNS: Record<string, [string[], string[]]> = {
  cost: [
    ["The cost worries me, because money is tight at home.", "It sounds expensive for what you get."],
    ["It could save me money over the year.", "The cost seems fair for what you get."],
  ],
  time: [
    ["I do not have the time for one more thing in my week.", "It would make my day longer, not shorter."],
    ["It would give me back some time every week.", "Anything that saves time on a busy day helps."],
  ],
  trust: [
    ["I do not trust the people in charge to follow through.", "I have heard promises like this before."],
    ["I trust it more when the rules are out in the open.", "People I trust have had a good experience."],
  ],
  fairness: [
    ["It does not seem fair to people who have less choice.", "Some people would gain and the rest would pay."],
    ["It seems fair, since everyone gets the same chance.", "It would help the people who need it most."],
  ],
  family: [
    ["It would be hard to fit around my family.", "My family would bear the brunt if it went wrong."],
    ["It would make life easier for my family.", "My family and neighbours would really use it."],
  ],
  simplicity: [
    ["It sounds complicated, and I would need help with it.", "There are too many steps for my liking."],
    ["It sounds simple enough to use straight away.", "I like that it is easy to understand."],
  ],
};

const LONGEST_TOPIC = 60;

/** A question or a long passage does not fit in a sentence. */
function subjectOf(topic: string): string {
  const text = topic.trim();
  return text === "" || text.length > LONGEST_TOPIC || /[.?!:_\n]/.test(text) ? "this" : text;
}

export function remarkOn(topic: string, taste: (thing: string) => number, random: Random): string {
  const oneOf = (lines: string[]) => lines[Math.floor(random() * lines.length)]!;
  const liking = taste(topic);
  const stance = liking < -0.4 ? 0 : liking > 0.2 ? 2 : 1;
  const [first, second] = Object.entries(CONCERNS)
    .map(([name, lines]) => ({ lines, weight: taste(`concern: ${name}`) + 2 * random() }))
    .sort((a, b) => b.weight - a.weight);
  const opening = oneOf(OPENINGS[stance]!).replace("{topic}", () => subjectOf(topic));
  if (stance === 1) return `${opening} ${oneOf(first!.lines[1])} ${oneOf(second!.lines[0])}`;
  return `${opening} ${oneOf(first!.lines[stance === 0 ? 0 : 1])}`;
}
