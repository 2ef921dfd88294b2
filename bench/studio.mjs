// The studio's API on a run of 10,000 answers and one of 100,000. A ratio near 10 is linear.
// Run `pnpm build:js` first.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startStudio } from "../apps/studio/dist/index.js";
import { readStudy, runStudy } from "../packages/study/dist/index.js";

const ITEMS = 20;
const SIZES = [10_000, 100_000];

const items = Array.from({ length: ITEMS }, (_, index) => ({
  id: `q${index + 1}`,
  type: index % 5 === 4 ? "open" : "likert",
  text: `Statement ${index + 1} about the town's buses.`,
}));
const margins = { age: { young: 1, middle: 1, older: 1 }, party: { left: 1, right: 1 } };

const steps = {
  "check the study": "study/check?",
  "preview the last item": `study/prompts?id=q${ITEMS}`,
  "open the run": "results?",
  "open the report": "results/report?",
  "split by subgroup": "results/subgroups?by=age&level=young&level=older",
  "open the answers": "results/answers?table=responses",
  "filter them": "results/answers?table=responses&is.item_id=q3&is.age=older",
  "search them": "results/answers?table=responses&search=trust",
  "open one prompt": "results/answer?table=responses&index=9000",
  "forecast a rerun": "run/forecast?",
};

const workspace = mkdtempSync(join(tmpdir(), "sondage-bench-"));
const table = {};
for (const size of SIZES) {
  const path = join(workspace, `${size}.json`);
  writeFileSync(
    path,
    JSON.stringify({ seed: 1, model: "demo", panel: { n: size / ITEMS, margins }, instrument: { items } }),
  );
  await runStudy(await readStudy(path), { out: join(workspace, `${size}.run`), maxCalls: Infinity });
  const studio = await startStudio({ workspace, env: {} });
  const [origin, token] = studio.url.split("#token=");
  for (const [name, address] of Object.entries(steps)) {
    const start = performance.now();
    const response = await fetch(`${origin}api/${address}&study=${size}.json&run=${size}.run`, {
      headers: { authorization: `Bearer ${token}` },
    });
    const body = await response.text();
    if (!response.ok) throw new Error(body);
    table[name] = { ...table[name], [`ms at ${size}`]: Math.round(performance.now() - start) };
  }
  await studio.close();
}
rmSync(workspace, { recursive: true });
for (const row of Object.values(table)) {
  const [small, large] = Object.values(row);
  row.ratio = Number((large / small).toFixed(1));
}
console.table(table);
