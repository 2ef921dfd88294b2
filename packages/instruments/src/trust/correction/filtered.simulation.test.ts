import { range } from "@sondage/core";
import { test, vi } from "vitest";
import { coverage } from "../../../../../test/coverage.ts";
import { answer } from "../../../test/experiments.ts";
import { panelOf } from "../../../test/trust.ts";
import { choice, collectAnswers, correctSurvey, likert, preparePilot } from "../../index.ts";

vi.setConfig({ testTimeout: 600_000 });

/*
 * Only those who ride the bus are asked about it. Graduates (35%) ride more often and like it more, so the riders are
 * not like the population. The model is wrong about both who rides and what riders think.
 */
const SCALE = ["low", "middle", "high"];
const GRADUATES = 0.35;
const LOW = 0.08;
const instrument = {
  items: [
    choice("rides", "Do you ride the bus?", ["Yes", "No"]),
    likert("q", "How good is it?", SCALE, { show_if: { item: "rides", equals: "Yes" } }),
  ],
};

const high = ({ graduate, old }) => 0.1 + 0.55 * graduate + 0.2 * old;
const belief = ({ graduate, old }) => 0.35 + 0.3 * graduate + 0.1 * old;
const pointFor = (chance, draw) => (draw < chance ? 2 : draw < 1 - LOW ? 1 : 0);

function amongRiders(rides) {
  const cells = [0, 1].flatMap((graduate) => [0, 1].map((old) => ({ graduate, old })));
  const total = (of) =>
    cells.reduce((sum, cell) => sum + (cell.graduate ? GRADUATES : 1 - GRADUATES) * rides(cell) * of(cell), 0);
  return total(high) / total(() => 1);
}

/** `rides` and `modelRides` give the chance that a person, and that their persona, passes the filter. */
function simulate({ rides, modelRides, sample = "random", graduates = GRADUATES }) {
  const truth = amongRiders(rides);
  coverage((random) => {
    const sides = [
      [200, graduates],
      [400, GRADUATES],
    ].map(([size, share]) => {
      const members = range(size).map(() => ({ graduate: Number(random() < share), old: Number(random() < 0.5) }));
      const panel = panelOf(members.map(({ graduate, old }) => ({ degree: `d${graduate}`, age: `a${old}` })));
      const rows = members.map((each, i) => {
        if (random() >= modelRides(each)) return answer(i, { status: "skipped" });
        const point = pointFor(belief(each), 0.3 + 0.3 * random());
        return answer(i, { response: SCALE[point], score: point + 1 });
      });
      return { members, panel, answers: collectAnswers(rows, instrument, panel) };
    });
    const [people, personas] = sides;
    const table = people.members.map((each) => ({
      q: random() < rides(each) ? SCALE[pointFor(high(each), random())] : null,
    }));
    const pilot = preparePilot(table, { instrument, panel: personas.panel, personas: people.panel, sample });
    const { estimates } = correctSurvey(personas.answers, people.answers, pilot);
    const corrected = (level) => estimates.find((row) => row.source === "corrected" && row.level === level);
    return { high: [corrected("high"), truth], low: [corrected("low"), LOW], mean: [corrected(null), 2 + truth - LOW] };
  });
}

const half = ({ graduate }) => 0.4 + 0.3 * graduate;
const few = ({ graduate }) => 0.1 + 0.15 * graduate;
const mostOldRide = ({ old }) => 0.6 + 0.35 * old;
const isOld = ({ old }) => old;

test("a filter that the model passes too often, and for other reasons", () =>
  simulate({ rides: half, modelRides: mostOldRide }));

test("a filter that the model seldom passes", () => simulate({ rides: half, modelRides: () => 0.04 }));

test("a filter that few people pass", () => simulate({ rides: few, modelRides: mostOldRide }));

test("a filter on an attribute", () => simulate({ rides: isOld, modelRides: isOld }));

test("a filter in a convenience pilot with 60% graduates", () =>
  simulate({ rides: half, modelRides: mostOldRide, sample: "convenience", graduates: 0.6 }));

test("a filter that few pass, in that convenience pilot", () =>
  simulate({ rides: few, modelRides: few, sample: "convenience", graduates: 0.6 }));
