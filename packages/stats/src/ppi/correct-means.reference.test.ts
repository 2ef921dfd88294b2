import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../../test/reference.ts";
import { correctedMeanEstimates, correctMeans, mixedSample } from "../index.ts";

function columnsOf(name) {
  const [header, ...rows] = readFileSync(referencePath(`ppi/${name}.csv`), "utf8")
    .trim()
    .split("\n");
  const cells = rows.map((row) => row.split(",").map(Number.parseFloat));
  return Object.fromEntries(header.split(",").map((column, j) => [column, cells.map((row) => row[j])]));
}

describeReference("PPI++ against ppi_py and R", () => {
  test.each(["simulated_continuous", "hanna_coherence"])("%s", (name) => {
    const columns = columnsOf(name);
    const isPerson = columns.human.map((value) => Number(!Number.isNaN(value)));
    for (const [predictor, expected] of Object.entries(referenceJson(`ppi/${name}.expected.json`).cases)) {
      function fit(lambda, design) {
        const outcome = { human: columns.human, predicted: columns[predictor] };
        const result = correctMeans(mixedSample(isPerson, design), [outcome], { lambda });
        return { lambda: result.lambda, rows: correctedMeanEstimates(result.means[0]) };
      }
      const tuned = fit();
      expect(tuned.lambda).toBeCloseTo(expected.ppi_plus_plus.lambda, 12);
      const pairs = [
        [tuned.rows[0], expected.ppi_plus_plus],
        [tuned.rows[1], expected.human_only],
        [fit(1).rows[0], expected.ppi_lambda_1],
      ];
      for (const [row, { estimate, se, ci95 }] of pairs) {
        const gaps = [row.estimate - estimate, row.std_error - se, row.ci_low - ci95[0], row.ci_high - ci95[1]];
        for (const gap of gaps) expect(gap).toBeCloseTo(0, 12);
      }

      // A weighted design divides by n − 1.
      const { lambda, estimate, se } = expected.ppi_plus_plus_sample_variance;
      const [weighted] = fit(lambda, { weights: isPerson.map(() => 3) }).rows;
      expect(weighted.estimate).toBeCloseTo(estimate, 12);
      expect(weighted.std_error).toBeCloseTo(se, 12);
    }
  });
});
