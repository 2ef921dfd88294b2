import { normalDraw, range } from "@sondage/core";
import { test } from "vitest";
import { coverage } from "../../../../test/coverage.ts";
import { answer, effectsOf, pricesOf, vignettes } from "../../test/experiments.ts";
import { summarise } from "../index.ts";

const find = ({ estimates }, quantity, group) =>
  estimates.find((row) => row.quantity === quantity && row.group === group);

/** Texts differ with a standard deviation of `spread`, personas with 1, and arm b adds 0.5. */
function sampledTexts(random, texts, spread, more = () => ({})) {
  const appeal = { a: range(texts.a), b: range(texts.b) };
  for (const arm of "ab") appeal[arm] = appeal[arm].map(() => (texts[arm] > 1 ? spread * normalDraw(random) : 0));
  const rows = range(48).map((i) => {
    const [arm, text] = ["ab"[i % 2], (i >> 1) % texts["ab"[i % 2]]];
    const { own = normalDraw(random), ...fields } = more();
    const score = 0.5 * (i % 2) + appeal[arm][text] + own;
    return answer(i, { score, assignment: { arm, stimulus: `${arm} #${text + 1}` }, ...fields });
  });
  const analysis = effectsOf(rows, vignettes(texts));
  return { effect: [find(analysis, "mean_effect", "arm=b"), 0.5], mean: [find(analysis, "arm_mean", "arm=b"), 0.5] };
}

test("one text in each arm, with weights", () => {
  coverage((random) => sampledTexts(random, { a: 1, b: 1 }, 0, () => ({ weight: Math.exp(normalDraw(random) / 2) })));
});

test("3 sampled texts in each arm", () => {
  coverage((random) => sampledTexts(random, { a: 3, b: 3 }, 1));
});

test("4 sampled texts against a fixed control", () => {
  coverage((random) => sampledTexts(random, { a: 1, b: 4 }, 0.7));
});

test("6 sampled texts in each arm, with repeated source rows", () => {
  coverage((random) => {
    const sources = range(20).map(() => normalDraw(random));
    return sampledTexts(random, { a: 6, b: 6 }, 0.5, () => {
      const source = Math.floor(random() * sources.length);
      return { source_id: String(source), own: sources[source] + normalDraw(random) / 2 };
    });
  });
});

test("4 versions of a 2 × 2 vignette, on which the effect varies", () => {
  const instrument = {
    experiments: [{ id: "e", factors: { a: ["0", "1"], b: ["0", "1"] }, text: range(4).map((v) => `${v}: {a} {b}`) }],
    items: [{ id: "q", type: "number", text: "How much?", experiment: "e" }],
  };
  coverage((random) => {
    const versions = range(4).map(() => ({ level: normalDraw(random), effect: 0.5 + 0.7 * normalDraw(random) }));
    const rows = range(48).map((i) => {
      const [a, b, version] = [i % 2, (i >> 1) % 2, (i >> 2) % 4];
      const assignment = { arm: `${a} / ${b}`, a: String(a), b: String(b), stimulus: `${a} / ${b} #${version + 1}` };
      return answer(i, {
        score: versions[version].level + a * versions[version].effect + b + normalDraw(random),
        assignment,
      });
    });
    return { effect: [find(effectsOf(rows, instrument), "mean_effect", "a=1"), 0.5] };
  });
});

test("a split ballot that moves a share from 5% to 25%", () => {
  const instrument = {
    items: [{ id: "q", type: "choice", options: ["Yes", "No"], wordings: { a: "Allow?", b: "Forbid?" } }],
  };
  coverage((random) => {
    const rows = range(40).map((i) =>
      answer(i, { response: random() < [0.05, 0.25][i % 2] ? "Yes" : "No", assignment: { arm: "ab"[i % 2] } }),
    );
    return { effect: [find(effectsOf(rows, instrument), "share_effect", "arm=b"), 0.2] };
  });
});

test("Van Westendorp's optimal price", () => {
  const instrument = { items: [{ id: "p", type: "van_westendorp", text: "A kettle." }] };
  const multiples = Object.entries({ too_cheap: 0.5, cheap: 0.8, expensive: 1.25, too_expensive: 2 });
  coverage((random) => {
    const rows = range(30).flatMap((i) => {
      const value = 20 * Math.exp(0.8 * normalDraw(random));
      return multiples.map(([part, multiple]) => answer(i, { item_id: `p.${part}`, score: value * multiple }));
    });
    return { price: [pricesOf(rows, instrument).estimates.find((row) => row.level === "optimal"), 20] };
  });
});

test("a scale on which nearly everyone gives one answer", () => {
  const instrument = { items: [{ id: "q", type: "likert", wordings: { a: "Good?", b: "Fine?" } }] };
  coverage((random) => {
    // All agree under the first wording. Under the second, one in twenty is a point lower.
    const rows = range(80).map((i) =>
      answer(i, { score: 4 - Number(i % 2 === 1 && random() < 0.05), assignment: { arm: "ab"[i % 2] } }),
    );
    const analysis = effectsOf(rows, instrument);
    return {
      mean: [summarise(rows, instrument).estimates.at(-1), 3.975],
      arm: [find(analysis, "arm_mean", "arm=b"), 3.95],
      effect: [find(analysis, "mean_effect", "arm=b"), -0.05],
    };
  });
});
