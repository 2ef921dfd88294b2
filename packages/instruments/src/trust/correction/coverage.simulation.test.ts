import { normalDraw, range } from "@sondage/core";
import { expect, test, vi } from "vitest";
import { coverage } from "../../../../../test/coverage.ts";
import { answer } from "../../../test/experiments.ts";
import { panelOf } from "../../../test/trust.ts";
import { collectAnswers, correctSurvey, likert, preparePilot } from "../../index.ts";

vi.setConfig({ testTimeout: 600_000 });

/*
 * The population: 35% are graduates, and half are old. The chance of each point of a scale depends on both, and in
 * the arm "treated" it is higher. The model sees who is who, and is badly wrong: too positive, too sure, and it
 * doubles the treatment's effect.
 */
const SCALE = ["low", "middle", "high"];
const GRADUATES = 0.35;
const PEOPLE = 200;
const PERSONAS = 400;

const truth = (graduate, old, treated) => 0.1 + 0.45 * graduate + 0.2 * old + 0.15 * treated;
const belief = (graduate, old, treated) => 0.35 + 0.25 * graduate + 0.1 * old + 0.3 * treated;
const LOW = 0.08;
const pointFor = (high, draw) => (draw < high ? 2 : draw < 1 - LOW ? 1 : 0);

const plain = { items: [likert("q", "How much?", SCALE)] };
const experiment = {
  experiments: [{ id: "e", arms: { control: "Nothing.", treated: "A leaflet." } }],
  items: [likert("q", "How much?", SCALE, { experiment: "e" })],
};

function someone(random, graduates) {
  const [graduate, old] = [Number(random() < graduates), Number(random() < 0.5)];
  return { graduate, old, attributes: { degree: graduate ? "yes" : "no", age: old ? "old" : "young" } };
}

function study(
  random,
  { sample, graduates = GRADUATES, weightOf = () => 1, arms = false, failing = 0, sources = PERSONAS },
) {
  const instrument = arms ? experiment : plain;
  const armOf = (i) => (arms && i % 2 ? "treated" : "control");
  const predict = ({ graduate, old }, i) => {
    // Mostly settled by who the persona is, so that it tracks people although its level is wrong.
    const point = pointFor(belief(graduate, old, arms && i % 2), 0.3 + 0.3 * random());
    const status = random() < failing * (1 + graduate) ? "invalid" : "valid";
    return answer(i, { status, response: SCALE[point], score: point + 1, assignment: { arm: armOf(i) } });
  };

  const rows = range(sources).map(() => someone(random, GRADUATES));
  const personas = range(PERSONAS).map((i) => rows[i % sources]);
  const panel = panelOf(
    personas.map((each) => each.attributes),
    (i) => ({ source_id: `row-${i % sources}` }),
  );
  const people = range(PEOPLE).map(() => someone(random, graduates));
  const theirs = panelOf(
    people.map((each) => each.attributes),
    (i) => ({ weight: weightOf(people[i]) }),
  );
  const table = people.map(({ graduate, old }, i) => ({
    q: SCALE[pointFor(truth(graduate, old, arms && i % 2), random())],
    e_arm: armOf(i),
  }));

  const pilot = preparePilot(table, { instrument, panel, personas: theirs, sample });
  const [answers, predicted] = [
    [personas, panel],
    [people, theirs],
  ].map(([who, own]) => collectAnswers(who.map(predict), instrument, own));
  const { estimates } = correctSurvey(answers, predicted, pilot);
  return (quantity, level, group = null) =>
    estimates.find((row) => row.quantity === quantity && row.level === level && row.group === group);
}

const HIGH = truth(GRADUATES, 0.5, 0);
const covers = ({ ci_low, ci_high }, value) => Number(ci_low <= value && value <= ci_high);

function simulate(design, targets) {
  const uncorrected = [];
  coverage((random) => {
    const find = study(random, design(random));
    for (const [kind, level, group, value] of targets)
      uncorrected.push(covers(find(`synthetic_${kind}`, level, group), value));
    return Object.fromEntries(
      targets.map(([kind, level, group, value]) => [
        `${kind} ${level ?? ""}`,
        [find(`corrected_${kind}`, level, group), value],
      ]),
    );
  });
  const rate = uncorrected.reduce((a, b) => a + b) / uncorrected.length;
  if (process.env.SHOW_COVERAGE) console.log(`uncorrected: ${rate}`);
  expect(rate).toBeLessThan(0.2);
}

const levels = [
  ["share", "high", null, HIGH],
  ["share", "low", null, LOW],
  ["mean", null, null, 2 + HIGH - LOW],
];

test("a random pilot", () => simulate(() => ({ sample: "random" }), levels));

test("a weighted pilot that oversamples graduates", () => {
  simulate((random) => {
    const weightOf = ({ graduate }) => (graduate ? 0.35 / 0.6 : 0.65 / 0.4) * Math.exp(normalDraw(random) / 3);
    return { sample: "weighted", graduates: 0.6, weightOf };
  }, levels);
});

test("a convenience pilot with 60% graduates", () =>
  simulate(() => ({ sample: "convenience", graduates: 0.6 }), levels));

test("a panel that repeats 100 rows, and predictions that fail more often for graduates", () => {
  simulate(() => ({ sample: "random", sources: 100, failing: 0.15 }), levels);
});

test("a treatment effect, from a skewed pilot", () => {
  const effects = [
    ["effect", "high", "arm=treated", 0.15],
    ["effect", null, "arm=treated", 0.15],
  ];
  simulate(() => ({ sample: "convenience", graduates: 0.6, arms: true }), effects);
});
