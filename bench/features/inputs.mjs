// Made-up inputs, with the uneven weights, skewed words and gaps of real ones. Each depends only on its size.
import { normalDraw, randomFor, range } from "../../packages/core/dist/index.js";

const pick = (values, random) => values[Math.floor(random() ** 1.5 * values.length)];

/** Makes a function of a size from one that makes a single row. */
const rowsOf = (name, row) => (n) => {
  const random = randomFor([name]);
  return range(n).map((index) => row(random, index));
};

/** Word frequencies fall off as they do in prose. */
function word(random) {
  if (random() < 0.3) return pick(["the", "and", "to", "I", "of"], random);
  const rank = Math.floor(20_000 ** random());
  return `${rank.toString(26)}ing`.replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
}

const prose = (words, random) => Array.from({ length: words }, () => word(random)).join(" ");

export const texts = rowsOf("texts", (random, index) => ({
  id: `${index}`,
  text: `${prose(5 + Math.floor(40 * random()), random)}.`,
}));

export const transcript = (turns) =>
  texts(turns)
    .map(({ text }, turn) => `P${turn % 8}: ${text}`)
    .join("\n");

export const people = rowsOf("people", (random, index) => ({
  id: `r${index}`,
  age: 18 + Math.floor(70 * random()),
  region: pick(["North", "South", "East", "West", "Côte-Nord"], random),
  party: pick(["left", "right", "neither"], random),
  degree: pick(["No formal training", "Two-year college", "Bachelor's, or higher"], random),
  income: random() < 0.1 ? null : Math.round(Math.exp(10.5 + 0.7 * normalDraw(random))),
  weight: Math.exp(0.6 * normalDraw(random)),
  comment: random() < 0.8 ? null : prose(8, random),
}));

/** One row in ten has a person's value beside the model's. */
export const predictions = rowsOf("predictions", (random, index) => {
  const truth = 4 + normalDraw(random);
  return { human: index % 10 === 0 ? truth : null, model: truth + 0.4 + normalDraw(random), group: `g${index % 7}` };
});

export const condition = ["frame", "speaker"];
const levelsOf = (i) => ({ frame: ["economic", "moral", "health"][i % 3], speaker: ["official", "resident"][i % 2] });
const opening = prose(45, randomFor(["opening"]));

export const vignettes = rowsOf("vignettes", (random, i) => ({ text: `${prose(60, random)}.`, ...levelsOf(i) }));

/** Texts that share 45 of their 60 words: the hard case for finding near-duplicates. */
export const templated = rowsOf("templated", (random, i) => ({
  text: `${opening} ${prose(15, random)}.`,
  ...levelsOf(i),
}));

/** Three raters on three dimensions, with a few ratings left out. */
export function ratings(count) {
  const random = randomFor(["ratings"]);
  return range(count).flatMap((material_id) =>
    range(3).flatMap((dimension) => {
      const truth = 4 + normalDraw(random);
      return range(3).map((rater) => ({
        material_id,
        rater,
        dimension: `d${dimension}`,
        rating: random() < 0.03 ? null : Math.min(7, Math.max(1, Math.round(truth + normalDraw(random)))),
        ...levelsOf(material_id),
      }));
    }),
  );
}

export const attributes = {
  ...Object.fromEntries(range(7).map((a) => [`a${a}`, range(2 + a).map((level) => `level ${level}`)])),
  price: ["$200", "$300", "$400"],
};

/** Five tasks of two profiles for each respondent. */
export function choices(respondents) {
  const random = randomFor(["choices"]);
  const profile = () => Object.fromEntries(Object.entries(attributes).map(([name, all]) => [name, pick(all, random)]));
  const liking = ({ a0, price }) => Number(a0 === "level 1") - Number(price.slice(1)) / 200 + normalDraw(random);
  return range(5 * respondents).flatMap((index) => {
    const [a, b] = [profile(), profile()];
    const first = Number(liking(a) > liking(b));
    const respondent = Math.floor(index / 5);
    const place = { respondent, task: (index % 5) + 1, group: `g${respondent % 3}` };
    return [
      { chosen: first, ...place, ...a },
      { chosen: 1 - first, ...place, ...b },
    ];
  });
}

/** Nine sets of four, out of twelve items, for each respondent. */
export function bestAndWorst(respondents) {
  const random = randomFor(["best and worst"]);
  return range(9 * respondents).flatMap((set) => {
    const first = Math.floor(12 * random());
    return range(4).map((place) => ({
      respondent: Math.floor(set / 9),
      item: `item ${(first + 5 * place) % 12}`,
      best: Number(place === 0),
      worst: Number(place === 3),
    }));
  });
}
