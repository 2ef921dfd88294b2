import { range, weightedIndex } from "@sondage/core";
import { test, vi } from "vitest";
import { coverage } from "../../../../../test/coverage.ts";
import { answer } from "../../../test/experiments.ts";
import { sharesOf } from "../../../test/trust.ts";
import { benchmark, likert } from "../../index.ts";

vi.setConfig({ testTimeout: 600_000 });

const SCALE = ["a", "b", "c", "d"];
const single = { items: [likert("q", "How much?", SCALE)] };
const named = (values) => Object.fromEntries(values.map((value, k) => [SCALE[k], value]));
/** An even guess is 0.15 from these. */
const people = [0.25, 0.35, 0.3, 0.1];

const pick = (model, random) => ({ response: SCALE[weightedIndex(model, random)] });

function chances(model, random) {
  const own = weightedIndex(model, random);
  return { response: SCALE[own], probabilities: named(model.map((share, k) => 0.7 * share + 0.3 * Number(k === own))) };
}

test.each([
  ["a perfect model", people, 0],
  ["a slightly wrong one", [0.3, 0.35, 0.25, 0.1], 0.05],
  ["a collapsed one", [0.02, 0.9, 0.08, 0], 0.55],
  ["one that states chances", [0.3, 0.35, 0.25, 0.1], 0.05, chances],
])("intervals cover the true distance of %s", (_, model, distance, answerOf = pick) => {
  coverage((random) => {
    const rows = range(60).map((i) => answer(i, { ...answerOf(model, random), weight: 0.5 + random() }));
    const drawn = range(300).map(() => weightedIndex(people, random));
    const seen = SCALE.map((_, k) => drawn.filter((each) => each === k).length / drawn.length);
    const { overall } = benchmark(rows, single, sharesOf(named(seen), { n: drawn.length })).fidelity;
    return {
      distance: [overall.scores.total_variation.panel, distance],
      lead: [overall.over_uniform, 0.15 - distance],
    };
  });
});
