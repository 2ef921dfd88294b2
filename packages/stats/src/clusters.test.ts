import fc from "fast-check";
import { expect, test } from "vitest";
import { bestClustering } from "./index.ts";

const along = (points) => points.map((a) => points.map((b) => Math.abs(a - b)));

// SciPy 1.17 linkage(x, "average") cut into 2 to 6 clusters, scored by scikit-learn 1.9 silhouette_score.
test("the best cut and its silhouette match SciPy and scikit-learn", () => {
  const distances = along([0, 1.1, 2.7, 10, 11.3, 13.4, 14.1, 30, 33.9]);
  const { clusters, silhouette } = bestClustering(distances);
  expect(clusters.map((members) => members.join(""))).toEqual(["3456", "012", "78"]);
  expect(silhouette).toBeCloseTo(0.7986566734793488, 12);
  expect(bestClustering(distances, 2).silhouette).toBeCloseTo(0.726328628102669, 12);
});

test("everyone is in one cluster, and identical points are never parted", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 1, maxLength: 30 }), (points) => {
      const found = bestClustering(along(points));
      if (new Set(points).size === 1) return void expect(found).toBeNull();
      expect(found.clusters.flat().sort((a, b) => a - b)).toEqual([...points.keys()]);
      const values = found.clusters.flatMap((members) => [...new Set(members.map((member) => points[member]))]);
      expect(values).toHaveLength(new Set(points).size);
    }),
  );
});
