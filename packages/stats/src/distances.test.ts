import { randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { jensenShannon, ordinalDistance, rankAgreement, sampleShares, scaleSpread, totalVariation } from "./index.ts";

const p = [0.1, 0.2, 0.2, 0.5, 0];
const q = [0.3, 0.1, 0.25, 0.15, 0.2];

test("matches SciPy's jensenshannon, wasserstein_distance, kendalltau and rv_discrete", () => {
  expect(totalVariation(p, q)).toBeCloseTo(0.45, 12);
  expect(jensenShannon(p, q)).toBeCloseTo(0.22371918941647234, 12);
  expect(ordinalDistance(p, q)).toBeCloseTo(0.1625, 12);
  expect(rankAgreement(p, q)).toBeCloseTo(-0.31622776601683794, 12);
  expect(scaleSpread(p)).toBeCloseTo(1.0440306508910548, 12);
  expect(rankAgreement([0.5, 0.5], [0.2, 0.8])).toBeNaN();
});

const shares = fc
  .array(fc.nat(20), { minLength: 5, maxLength: 5 })
  .filter((counts) => counts.some(Boolean))
  .map((counts) => counts.map((count) => count / counts.reduce((a, b) => a + b)));

test("distances are symmetric, and none exceeds total variation", () => {
  const property = fc.property(shares, shares, (a, b) => {
    for (const distance of [jensenShannon, ordinalDistance]) {
      expect(distance(a, b)).toBeCloseTo(distance(b, a), 12);
      expect(distance(a, b)).toBeLessThanOrEqual(totalVariation(a, b) + 1e-12);
      expect(distance(a, a)).toBe(0);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a sample's shares sum to 1, and never fall on an impossible option", () => {
  const property = fc.property(shares, fc.integer({ min: 1, max: 1e6 }), (truth, size) => {
    const sample = sampleShares(truth, size, randomFor([size]));
    expect(sample.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
    expect(sample.every((share, k) => share >= 0 && (truth[k] > 0 || share === 0))).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test.each([30, 1000])("a perfect sample of %i lies about Σ√(p(1−p)/2πn) from the truth", (size) => {
  const even = [0.2, 0.2, 0.2, 0.2, 0.2];
  const random = randomFor([size]);
  const distances = range(4000).map(() => totalVariation(sampleShares(even, size, random), even));
  expect(mean(distances) / (5 * Math.sqrt(0.16 / (2 * Math.PI * size)))).toBeCloseTo(1, 1);
});
