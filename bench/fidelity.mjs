// A small local model against real people, for each elicitation mode: the table in docs/trust.md.
// Usage: node bench/fidelity.mjs [MODE…]. Run `pnpm build:js` first; it needs llama-server and the reference data.
// Runs are kept in bench/fidelity.run and resume, so it can be interrupted. PERSONAS=N sets the size of every mode.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cfpbStudy } from "../test/cfpb-study.mjs";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const MODEL = "openai:smollm2";

/** The last two write several times as many tokens for each answer. */
const modes = {
  answer: { n: 10 },
  logprobs: { n: 10 },
  distribution: { n: 1 },
  similarity: { n: 2, embedding_model: MODEL, env: { LLAMA_ARG_EMBEDDINGS: "1", LLAMA_ARG_POOLING: "mean" } },
};

/** Every fourth question, if it is a scale: `similarity` needs one. */
const keep = (item, index) => item.ordered && index % 4 === 0;

function run(elicit) {
  const { n, env, ...settings } = modes[elicit];
  const study = cfpbStudy({ n: Number(process.env.PERSONAS ?? n), keep, elicit, ...settings });
  const [file, out] = [path(`fidelity.run/${elicit}.json`), path(`fidelity.run/${elicit}`)];
  writeFileSync(file, JSON.stringify({ ...study, model: MODEL }));
  const command = [
    process.execPath,
    path("../apps/cli/dist/index.js"),
    "run",
    file,
    "--out",
    out,
    "--max-concurrent",
    "1",
  ];
  const { status } = spawnSync(process.execPath, [path("../scripts/with-local-model.mjs"), ...command], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "inherit"],
  });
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
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(modes);
const rows = chosen.flatMap((elicit) => rowsOf(elicit, run(elicit)));
const head = ["Mode", "Measure", "Panel (95% interval)", "Even guess", "Blind guess", "Perfect panel"];
for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
