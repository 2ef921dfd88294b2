import { groupBy, range } from "@sondage/core";
import { mean } from "simple-statistics";

/** A symmetric matrix. */
type Distances = readonly ArrayLike<number>[];

export interface Clustering {
  /** The members of each cluster, the largest first. */
  clusters: number[][];
  /** The mean silhouette width. At or below 0.25 there is no real structure (Kaufman and Rousseeuw 1990). */
  silhouette: number;
}

/** Average-linkage merges from the lowest to the highest, by the nearest-neighbour chain, in quadratic time. */
function merges(given: Distances): { a: number; b: number; height: number }[] {
  const distances = given.map((row) => Float64Array.from(row));
  const sizes = new Map(given.map((_, index) => [index, 1]));
  const found = [];
  const chain: number[] = [];
  while (sizes.size > 1) {
    if (chain.length === 0) chain.push(sizes.keys().next().value!);
    const [a, previous] = [chain.at(-1)!, chain.at(-2)];
    const row = distances[a]!;
    // A tie goes to the previous link, or the chain could run in a circle.
    let b = previous;
    for (const other of sizes.keys()) if (other !== a && (b === undefined || row[other]! < row[b]!)) b = other;
    if (b !== previous) {
      chain.push(b!);
      continue;
    }
    chain.length -= 2;
    found.push({ a, b: b!, height: row[b!]! });
    const size = sizes.get(a)! + sizes.get(b!)!;
    const part = sizes.get(b!)! / size;
    sizes.set(a, size).delete(b!);
    for (const other of sizes.keys()) {
      row[other]! += part * (distances[b!]![other]! - row[other]!);
      distances[other]![a] = row[other]!;
    }
  }
  return found.sort((first, second) => first.height - second.height);
}

function silhouetteOf(clusters: number[][], distances: Distances): number {
  const widths = clusters.flatMap((own) =>
    own.map((member) => {
      const total = (cluster: number[]) => cluster.reduce((sum, other) => sum + distances[member]![other]!, 0);
      const within = total(own) / (own.length - 1);
      const between = Math.min(...clusters.filter((each) => each !== own).map((each) => total(each) / each.length));
      return own.length === 1 || within === between ? 0 : (between - within) / Math.max(within, between);
    }),
  );
  return mean(widths);
}

/** Of the average-linkage cuts into 2 to `most` clusters, the one with the widest silhouette; `null` if all are alike. */
export function bestClustering(distances: Distances, most = 6): Clustering | null {
  let labels = range(distances.length);
  let best: Clustering | null = null;
  for (const [step, { a, b, height }] of merges(distances).entries()) {
    if (distances.length - step <= most && height > 0) {
      const clusters = [...groupBy(labels.keys(), (member) => labels[member]).values()];
      const silhouette = silhouetteOf(clusters, distances);
      if (!best || silhouette >= best.silhouette) {
        best = { clusters: clusters.sort((first, second) => second.length - first.length), silhouette };
      }
    }
    const [kept, dropped] = [labels[a]!, labels[b]];
    labels = labels.map((label) => (label === dropped ? kept : label));
  }
  return best;
}
