// How the local checks and the rating analysis grow with the number of texts, in CPU seconds.
// Usage: node bench/materials.mjs. Run `pnpm build:js` first.
import { normalDraw, randomFor, range } from "../packages/core/dist/index.js";
import { analyseRatings, checkMaterials, readMaterials, readRatings } from "../packages/materials/dist/index.js";

const random = randomFor(["bench"]);
const condition = ["frame", "speaker"];
const levelsOf = (i) => ({ frame: ["economic", "moral", "health"][i % 3], speaker: ["official", "resident"][i % 2] });
// Word frequencies fall off as they do in prose.
const word = () =>
  random() < 0.4
    ? "the"
    : Math.floor(20_000 ** random())
        .toString(26)
        .replace(/\d/g, "e");
const prose = (count) => range(count).map(word).join(" ");
const template = prose(45);

function seconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function checks(count, write) {
  const rows = range(count).map((i) => ({ ...levelsOf(i), text: write() }));
  return seconds(() => checkMaterials(readMaterials(rows, { condition })));
}

function ratings(count) {
  const rows = range(count * 9).map((i) => {
    const material_id = Math.floor(i / 9);
    const rating = Math.min(7, Math.max(1, Math.round(4 + normalDraw(random))));
    return { material_id, ...levelsOf(material_id), rater: i % 3, dimension: `d${Math.floor(i / 3) % 3}`, rating };
  });
  return seconds(() => analyseRatings(readRatings(rows, { condition }), { targets: { moral: "d0" } }));
}

const workloads = {
  "checks, varied texts of 60 words": (count) => checks(count, () => `${prose(60)}.`),
  "checks, texts that share 45 of 60 words": (count) => checks(count, () => `${template} ${prose(15)}.`),
  "ratings, 3 raters on 3 dimensions": ratings,
};
const rows = Object.entries(workloads).map(([name, run]) => {
  run(300);
  const [small, large] = [run(1000), run(10_000)];
  return [name, { "1,000 texts": +small.toFixed(2), "10,000": +large.toFixed(2), ratio: +(large / small).toFixed(1) }];
});
console.table(Object.fromEntries(rows));
