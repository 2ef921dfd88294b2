// AMCEs with CR1 errors beside R's estimatr::lm_robust: 1,000,000 rows, 40 dummies and 100,000 clusters.
// Usage: node bench/conjoint.mjs [ROWS]. Run `pnpm build:js` first; it needs Rscript with estimatr and data.table.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { randomFor, range } from "../packages/core/dist/index.js";

const ROWS = Number(process.argv[2] ?? 1e6);
const RUNS = 3;
const attributes = range(10).map((index) => `a${index}`);
const folder = mkdtempSync(join(tmpdir(), "sondage-bench-"));
const csv = join(folder, "choices.csv");
const built = (path) => new URL(`../${path}/dist/index.js`, import.meta.url);

function writeChoices() {
  const random = randomFor(["bench"]);
  const lines = [`respondent,chosen,${attributes}`];
  for (let row = 0; row < ROWS; row += 2) {
    const pair = [0, 1].map(() => attributes.map(() => Math.floor(random() * 5)));
    const first = pair[0][0] - pair[1][0] + 12 * (random() - 0.5) > 0;
    for (const [place, levels] of pair.entries()) {
      const chosen = Number(first === (place === 0));
      lines.push(`${Math.floor(row / 10) + 1},${chosen},${levels.map((level) => `level ${level}`)}`);
    }
  }
  writeFileSync(csv, `${lines.join("\n")}\n`);
}

// Each program is a fresh process, and ends with a line of JSON on standard error. Times are in seconds.
const r = `
  d <- data.table::fread("${csv}", stringsAsFactors = TRUE)
  fit <- estimatr::lm_robust
  t <- system.time(m <- fit(chosen ~ ${attributes.join("+")}, d, clusters = respondent, se_type = "stata"), FALSE)
  peak <- as.numeric(gsub("\\\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
  message(sprintf('{"fit": %f, "fitCpu": %f, "cpu": %f, "peak": %f, "error": %.15g}',
    t[3], t[1] + t[2], sum(proc.time()[1:2]), peak, m$std.error[2]))`;

const library = `
  const { amce } = await import("${built("packages/conjoint")}");
  const table = await (await import("${built("packages/tables")}")).readTable("${csv}");
  const [start, before] = [performance.now(), process.cpuUsage()];
  const { estimates } = amce(table, { outcome: "chosen", respondent: "respondent", attributes: ${JSON.stringify(attributes)}, se: "cr1" });
  const { user, system } = process.cpuUsage(before);
  const [fit, peak] = [(performance.now() - start) / 1e3, process.resourceUsage().maxRSS / 1024];
  console.error(JSON.stringify({ fit, fitCpu: (user + system) / 1e6, peak, error: estimates[1].std_error }));`;

const onExit = `process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.error(JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1e6, peak: maxRSS / 1024 }));
})`;

const programs = {
  r: ["Rscript", join(folder, "fit.R")],
  library: [process.execPath, "--input-type=module", "-e", library],
  command: [
    ...[process.execPath, "--import", `data:text/javascript,${encodeURIComponent(onExit)}`],
    ...[fileURLToPath(built("apps/cli")), "conjoint", csv, "--outcome", "chosen", "--respondent", "respondent"],
    ...["--attributes", attributes.join(), "--se", "cr1", "--output-format", "json"],
  ],
};

function measure([program, ...args]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(stderr);
  return { ...JSON.parse(stderr.trim().split("\n").at(-1)), wall: (performance.now() - start) / 1e3 };
}

try {
  writeChoices();
  writeFileSync(programs.r[1], r);
  const runs = range(RUNS).map(() =>
    Object.fromEntries(Object.entries(programs).map(([name, each]) => [name, measure(each)])),
  );
  const median = (name, key) => runs.map((run) => run[name][key]).sort((a, b) => a - b)[Math.floor(RUNS / 2)];
  if (Math.abs(median("r", "error") / median("library", "error") - 1) > 1e-9) throw new Error("The two disagree.");
  const row = (name, key) => {
    const [sondage, estimatr] = [median(name, key), median("r", key)];
    return { sondage: +sondage.toFixed(2), estimatr: +estimatr.toFixed(2), ratio: +(estimatr / sondage).toFixed(1) };
  };
  console.table({
    "in memory, s": row("library", "fit"),
    "in memory, CPU s": row("library", "fitCpu"),
    "from the CSV, s": row("command", "wall"),
    "from the CSV, CPU s": row("command", "cpu"),
    "from the CSV, peak MB": row("command", "peak"),
  });
} finally {
  rmSync(folder, { recursive: true });
}
