// A million answers on one machine: CPU time and peak memory at a tenth of that and in full. A ratio near 10 is linear.
//
//   pnpm run build:js && node bench/million.mjs [PERSONAS]
//
// It takes some minutes and 3 GB of disk. It prints Markdown, and exits with 1 if a step passes 1 GB of memory.
import { statSync, writeFileSync } from "node:fs";
import { range } from "../packages/core/dist/index.js";
import { enterScratchFolder, measureCommand, printHeader, printRow, whole } from "./features/measure.mjs";

const LIMIT_MB = 1e9 / 2 ** 20;

const personas = Number(process.argv[2] ?? 100_000);
const sizes = [personas / 10, personas];
const items = range(10).map((i) => ({ id: `q${i + 1}`, type: "likert", text: `Statement ${i + 1} about the buses.` }));

/** Each step's command and the file that it writes, where `#` is the size. */
const steps = {
  run: ["run #.json --yes", "#.run/run.sqlite"],
  resume: ["run #.json --yes", "#.run/run.sqlite"],
  report: ["report #.run", "#.run/report.html"],
  "export CSV": ["export #.run --out #.csv", "#.csv"],
  "export Parquet": ["export #.run --out #.parquet", "#.parquet"],
  "export wide SPSS": ["export #.run --wide --out #.sav", "#.sav"],
};

enterScratchFolder();
for (const n of sizes) {
  const study = { seed: 1, model: "demo", panel: { personas: "us-adults", n }, instrument: { items } };
  writeFileSync(`${n}.json`, JSON.stringify(study));
}

const [tenth, full] = sizes.map((n) => `${whole(n)} × ${items.length}`);
printHeader(["Step", `CPU s, ${tenth}`, `CPU s, ${full}`, "Ratio", `Peak MB, ${tenth}`, `Peak MB, ${full}`, "File MB"]);
for (const [name, [command, file]] of Object.entries(steps)) {
  const small = await measureCommand(command.replaceAll("#", sizes[0]));
  const large = await measureCommand(command.replaceAll("#", personas));
  const figures = [small.ms / 1000, large.ms / 1000, large.ms / small.ms].map((figure) => figure.toFixed(1));
  const fileMb = statSync(file.replace("#", personas)).size / 2 ** 20;
  printRow([name, ...figures, whole(small.mb), whole(large.mb), fileMb.toFixed(1)]);
  if (large.mb > LIMIT_MB) process.exitCode = 1;
}
