import { normalDraw, randomFor, range } from "@sondage/core";
import { expect, test } from "vitest";
import { correct } from "../../index.ts";

const columns = { human: "human", predicted: "model" };
const pick = (result, quantity, group = null) =>
  result.estimates.filter((row) => row.quantity === quantity && row.group === group);

function ratings(people = 100, noise = 0.5) {
  const random = randomFor(["ratings"]);
  return range(1000).map((row) => {
    const truth = normalDraw(random);
    const model = truth + 2 + noise * normalDraw(random);
    return { id: row, half: row % 2 ? "odd" : "even", human: row < people ? truth : null, model };
  });
}

test("removes the model's bias, and is more precise than the people alone", () => {
  const result = correct(ratings(), { ...columns, by: ["half"] });
  const [[corrected], [human], [synthetic]] = ["corrected", "human", "synthetic"].map((s) => pick(result, `${s}_mean`));
  expect(corrected.ci_low).toBeLessThan(0);
  expect(corrected.ci_high).toBeGreaterThan(0);
  expect(synthetic.ci_low).toBeGreaterThan(1.5);
  expect(corrected.n_eff).toBeCloseTo(100 * (human.std_error / corrected.std_error) ** 2, 4);
  expect(corrected.n_eff).toBeGreaterThan(250);
  expect(pick(result, "corrected_mean", "half=odd")[0].n).toBe(50);
  expect(result.warnings).toEqual([]);
});

test("a failed prediction never drops a person", () => {
  const rows = ratings().map((row) => (row.id < 30 ? { ...row, model: null } : row));
  const result = correct(rows, columns);
  expect(pick(result, "corrected_mean")[0].n).toBe(100);
  expect(pick(result, "human_mean")).toEqual(pick(correct(ratings(), columns), "human_mean"));
});

test("repeated rows are not more people", () => {
  const once = pick(correct(ratings(), { ...columns, cluster: "id" }), "corrected_mean")[0];
  const twice = pick(correct([...ratings(), ...ratings()], { ...columns, cluster: "id" }), "corrected_mean")[0];
  expect(twice.n).toBe(100);
  expect(twice.std_error).toBeCloseTo(once.std_error, 12);
});

test("says when the model added nothing, and when people are few", () => {
  const result = correct(
    ratings(30).map((row) => ({ ...row, model: 0.1 })),
    columns,
  );
  expect(result.gains[0]).toMatchObject({ lambda: 0, worth: 30 });
  expect(result.warnings.join()).toMatch(/Fewer than 50.*added almost nothing/);
});

test("labels give shares that sum to 1, whatever their case", () => {
  const label = (value) => (value < -0.5 ? "low" : value < 2.5 ? "middle" : "high");
  const rows = ratings().map((row) => ({
    human: row.human === null ? "NA" : label(row.human),
    model: label(row.model - 1).toUpperCase(),
  }));
  const shares = pick(correct(rows, columns), "corrected_share");
  expect(shares).toHaveLength(3);
  expect(shares.reduce((sum, row) => sum + row.estimate, 0)).toBeCloseTo(1, 12);
  for (const row of shares) expect(0 <= row.ci_low && row.ci_low < row.ci_high && row.ci_high <= 1).toBe(true);
});

test("people who all said no leave an interval of some width", () => {
  const rows = ratings().map((row) => ({ human: row.human === null ? null : 0, model: row.id % 2 }));
  // Wilson's upper bound for 0 of 100 is 0.0370.
  expect(pick(correct(rows, columns), "corrected_mean")[0].ci_high).toBeCloseTo(0.037, 3);
});

test.each([
  [(row) => ({ ...row, human: null }), /at least two rows/],
  [(row) => ({ ...row, human: 1 }), /no row with a prediction alone/],
  [(row) => ({ ...row, model: row.human === null ? 1 : null }), /Published totals cannot/],
  [(row) => ({ ...row, human: row.id === 4 ? "three" : row.human }), /Row 5: "three"/],
])("refuses what cannot be corrected: %#", (edit, message) => {
  expect(() => correct(ratings().map(edit), columns)).toThrow(message);
});
