// A model against real people, for each elicitation mode: the table in docs/trust.md.
//
//   node bench/fidelity.mjs --model MODEL [--embedding-model MODEL] [--personas N] [MODE…]
//
// Run `pnpm build:js` first; it needs the reference data. Runs are kept in bench/fidelity.run, and resume.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { cfpbStudy } from "../test/cfpb-study.mjs";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string" },
    "embedding-model": { type: "string" },
    personas: { type: "string", default: "30" },
  },
});

/** Every second question, if it is a scale: `similarity` needs one. */
const keep = (item, index) => item.ordered && index % 2 === 0;

function run(elicit) {
  const embedding_model = elicit === "similarity" ? flags["embedding-model"] : undefined;
  const study = cfpbStudy({ n: Number(flags.personas), keep, elicit, embedding_model });
  const out = path(`fidelity.run/${elicit}-${flags.model?.replace(/\W/g, "-")}`);
  writeFileSync(`${out}.json`, JSON.stringify({ ...study, model: flags.model }));
  const command = [path("../apps/cli/dist/index.js"), "run", `${out}.json`, "--out", out];
  const { status } = spawnSync(process.execPath, command, { stdio: ["ignore", "ignore", "inherit"] });
  // 2 also stands for a finished run whose answers are mostly unusable, which is a result.
  const summary = (status === 0 || status === 2) && JSON.parse(readFileSync(`${out}/summary.json`, "utf8"));
  if (summary?.status !== "complete") throw new Error(`The ${elicit} run did not finish. Run this again to resume it.`);
  return summary;
}

const figure = (score) => score?.estimate.toFixed(2) ?? "–";
const bounded = (score) =>
  score ? `${figure(score)} (${score.ci_low.toFixed(2)} to ${score.ci_high.toFixed(2)})` : "–";

function rowsOf(elicit, { counts, benchmark: { fidelity, verdict } }) {
  const asked = counts.valid + counts.invalid + counts.refused;
  console.error(
    `${elicit}: ${counts.valid} of ${asked} valid, ${fidelity?.items.length ?? 0} items. ${verdict.headline}`,
  );
  return Object.entries(fidelity?.overall.scores ?? {}).map(([measure, { panel, uniform, blind, noise }]) => [
    ...[elicit, measure, bounded(panel)],
    ...[uniform, blind, noise].map(figure),
  ]);
}

mkdirSync(path("fidelity.run"), { recursive: true });
const chosen = positionals.length > 0 ? positionals : ["answer", "logprobs", "distribution", "similarity"];
const rows = chosen.flatMap((elicit) => rowsOf(elicit, run(elicit)));
const head = ["Mode", "Measure", "Panel (95% interval)", "Even guess", "Blind guess", "Perfect panel"];
for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
