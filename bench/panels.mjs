// How panels and survey estimators scale: CPU time at ten times the size, as a ratio. Near 10 is linear.
// Run `pnpm build:js` first.
import { randomFor, range } from "../packages/core/dist/index.js";
import { panelFromData, panelFromMargins, rakePanel, usAdults } from "../packages/panels/dist/index.js";
import { rowsByLevel, sampleDesign, shareEstimate, weightedShares } from "../packages/stats/dist/index.js";

const margins = { a: { x: 3, y: 5, z: 2 }, b: { l: 45, r: 45, i: 10 }, c: { u: 1, v: 1 } };
const random = randomFor(["bench"]);
const codes = (n, levels) => new Int32Array(n).map(() => random() * levels);
const people = range(5000).map((row) => ({ age: 18 + (row % 70), area: `area ${row % 9}`, w: 0.2 + random() }));

/** Each takes a size, prepares its input, and returns the work to time. */
const jobs = {
  "quota panel": (n) => () => panelFromMargins(margins, { n }),
  "microdata panel": (n) => () => panelFromData(people, { n, columns: ["age", "area"], weights: "w" }),
  "us-adults": (n) => () => usAdults({ n }),
  raking(n) {
    const panel = panelFromMargins(margins, { n });
    return () => rakePanel(panel, { a: { x: 1, y: 1, z: 1 }, b: { l: 1, r: 1, i: 1 } }, { trim: 4 });
  },
  "5 shares in 50 subgroups, calibrated": (n) => {
    const options = { weights: new Float64Array(n).map(random), clusters: codes(n, n / 2) };
    const [calibration, answers, groups] = [[codes(n, 4), codes(n, 8)], codes(n, 5), codes(n, 50)];
    return () => {
      const design = sampleDesign(n, { ...options, calibration });
      return rowsByLevel(groups, 50).map((rows) => weightedShares(design, answers, 5, rows).map(shareEstimate));
    };
  },
};

function cpuMs(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return Math.round((user + system) / 1000);
}

const rows = Object.entries(jobs).map(([job, prepare]) => {
  const [small, usual, large] = [1000, 100_000, 1_000_000].map((n) => cpuMs(prepare(n)));
  return {
    job,
    "1,000 (ms)": small,
    "100,000 (ms)": usual,
    "1,000,000 (ms)": large,
    ratio: +(large / usual).toFixed(1),
  };
});
console.table(rows);
