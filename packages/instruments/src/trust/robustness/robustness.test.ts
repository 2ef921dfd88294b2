import { randomFor, range } from "@sondage/core";
import { wilsonInterval } from "@sondage/stats";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blendWeights } from "./blend-weights.ts";
import { compareSetups } from "./compare-setups.ts";
import { rankSetups } from "./rank-setups.ts";
import { narrowed } from "./variations.ts";

const share = (term, level, estimate, n) => ({
  ...{ quantity: "share", term, level, group: null, estimate, std_error: null, n, method: "wilson" },
  ...wilsonInterval(estimate, n),
});
const yesOrNo = (term, yes, n = 200) => [share(term, "yes", yes, n), share(term, "no", 1 - yes, n)];
const setupsOf = (...lists) => lists.map((estimates, index) => ({ name: `${index}`, source: "model", estimates }));

describe("compareSetups", () => {
  test.each([
    [[0.8, 0.7, 0.9], "holds"],
    [[0.8, 0.52], "weakens"],
    [[0.8, 0.52, 0.2], "reverses"],
    [[0.5, 0.8, 0.2], "reverses"],
    [[0.5, 0.8], "emerges"],
    [[0.48, 0.52], "unclear"],
  ])("with shares of %j, the conclusion %s", (shares, stability) => {
    const { compared } = compareSetups(setupsOf(...shares.map((yes) => yesOrNo("q", yes))));
    expect(compared.map((row) => row.stability)).toEqual([stability, stability]);
    expect(compared[0].movements[0].range).toBeCloseTo(Math.max(...shares) - Math.min(...shares));
  });

  test("an effect is judged against 0 and a mean against its midpoint, and subgroups are left out", () => {
    const row = (quantity, term, estimate, by) => ({
      ...{ quantity, term, level: null, group: by ? JSON.stringify(by) : null, by, estimate, std_error: 0.1 },
      ...{ ci_low: estimate - 0.2, ci_high: estimate + 0.2, n: 50, method: "t" },
    });
    const rows = (effect, mean) => [
      row("mean_effect", "a", effect, { arm: "b" }),
      row("mean_effect", "a", effect, { arm: "b", party: "left" }),
      row("mean", "scale", mean),
      row("mean", "scale", mean, { party: "left" }),
      row("mean", "age", mean),
    ];
    const { compared } = compareSetups(setupsOf(rows(0.5, 3.5), rows(-0.5, 4)), new Map([["scale", 3]]));
    expect(compared.map(({ term, stability }) => [term, stability])).toEqual([
      ["a", "reverses"],
      ["scale", "holds"],
      ["age", null],
    ]);
  });

  test("unanimous answers in a tiny panel are not taken for certainty", () => {
    const moved = (n) => compareSetups(setupsOf(yesOrNo("q", 1, n), yesOrNo("q", 0.75, n))).sources[0].beyond_noise;
    expect([moved(4), moved(400)]).toEqual([0, 2]);
  });

  test("samples of one population show a spread of about 1, and are seldom flagged", () => {
    const random = randomFor(["null"]);
    const sample = () =>
      range(10).flatMap((item) => yesOrNo(`q${item}`, range(100).filter(() => random() < 0.4).length / 100, 100));
    const studies = range(300).map(() => compareSetups(setupsOf(sample(), sample(), sample())).sources[0]);
    expect(studies.reduce((sum, each) => sum + each.noise_ratio ** 2, 0) / 300).toBeCloseTo(1.05, 1);
    expect(studies.filter((each) => each.beyond_noise > 0).length / 300).toBeLessThan(0.06);
  });
});

describe("rankSetups", () => {
  const items = [
    {
      human: [0.5, 0.3, 0.2],
      setups: [
        [0.6, 0.3, 0.1],
        [0.3, 0.3, 0.4],
      ],
    },
    {
      human: [0.3, 0.7],
      setups: [
        [0.5, 0.5],
        [0.2, 0.8],
      ],
    },
    {
      human: [0.1, 0.2, 0.3, 0.4],
      setups: [
        [0.2, 0.2, 0.3, 0.3],
        [0, 0.1, 0.4, 0.5],
      ],
    },
    {
      human: [0.6, 0.4],
      setups: [
        [0.9, 0.1],
        [0.55, 0.45],
      ],
    },
  ].map((item, index) => ({ item_id: `q${index}`, ...item }));

  // R: each weight is coef(lm(human - b ~ 0 + I(a - b))) on the other items, and the interval is t.test's.
  test("a blend is scored on the item that its weights did not see", () => {
    const { ranked, weights } = rankSetups(["a", "b"], items);
    const fitted = ranked.find(({ kind }) => kind === "fitted_blend");
    expect(weights[0].weight).toBeCloseTo(0.390070922, 8);
    expect(fitted.estimate).toBeCloseTo(0.0900707099, 8);
    expect(fitted.ci_low).toBeCloseTo(0.0143450407, 8);
    expect(fitted.ci_high).toBeCloseTo(0.1657963791, 8);
  });

  // a is off by .1, .2, .1, .3 and b by .2, .1, .2, .05. Without the last item a wins, and then misses it by .3.
  test("picking the winner is scored on held-out items too", () => {
    const scores = Object.fromEntries(rankSetups(["a", "b"], items).ranked.map((row) => [row.name, row.estimate]));
    expect(scores.b).toBeCloseTo(0.1375);
    expect(scores["Set-up picked on the other items"]).toBeCloseTo((0.2 + 0.1 + 0.2 + 0.3) / 4);
  });

  test("too few items are refused", () => {
    expect(() => rankSetups(["a", "b"], items.slice(2))).toThrow("at least 3");
  });

  test("blend weights meet the conditions for a minimum on the simplex", () => {
    const error = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 6, maxLength: 6 });
    const property = fc.property(fc.array(error, { minLength: 2, maxLength: 5 }), (errors) => {
      const products = errors.map((a) => errors.map((b) => a.reduce((sum, value, k) => sum + (value * b[k]) / 1e4, 0)));
      const weights = blendWeights(products);
      const slopes = products.map((row) => row.reduce((sum, value, b) => sum + value * weights[b], 0));
      expect(weights.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
      expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
      for (const [a, weight] of weights.entries())
        if (weight > 0) expect(slopes[a]).toBeCloseTo(Math.min(...slopes), 5);
    });
    fc.assert(property, { seed: 110 });
  });
});

test("items are left out of a variation only when the rest cannot depend on them", () => {
  const [a, b] = ["a", "b"].map((id) => ({ id, type: "choice", text: `${id}?`, options: ["yes", "no"] }));
  const kept = (instrument) => narrowed(instrument, ["b"]).items.map(({ id }) => id);
  expect(kept({ items: [a, b] })).toEqual(["b"]);
  expect(kept({ items: [a, b], memory: "full" })).toEqual(["a", "b"]);
  expect(kept({ items: [a, b], items_per_request: 2 })).toEqual(["a", "b"]);
  expect(kept({ items: [a, { ...b, memory: ["a"] }] })).toEqual(["a", "b"]);
  expect(kept({ items: [a, { ...b, text: "Why {answers.a}?" }] })).toEqual(["a", "b"]);
  expect(kept({ items: [{ ...a, screen_out_if: { equals: "no" } }, b] })).toEqual(["a", "b"]);
});
