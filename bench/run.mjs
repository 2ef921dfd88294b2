// What a run costs in CPU and waiting, beside the bare OpenAI SDK and two peers. docs/performance.md has the method.
//
//   pnpm bench [--peers VENV] [--only overhead,latency,limited,crash,varied] [--runs 3]
//
// VENV (or SONDAGE_BENCH_PEERS) is a Python environment with `edsl[inference]` and `althing`, the current name of
// synthpanel. Without one the peers are skipped. It prints Markdown, and exits with 1 if a target is missed.
import { spawnSync } from "node:child_process";
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { printTables } from "./run/print.mjs";
import { bareSdk, peersIn, sondage } from "./run/subjects.mjs";
import { workloads } from "./run/workloads.mjs";

const { values: flags } = parseArgs({
  options: {
    peers: { type: "string", default: process.env.SONDAGE_BENCH_PEERS ?? "" },
    only: { type: "string", default: Object.keys(workloads).join(",") },
    runs: { type: "string", default: "3" },
    isolated: { type: "boolean", default: false },
  },
});

// The peers call home unless they cannot, so they run in a network namespace that has only loopback.
if (flags.peers && !flags.isolated) {
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv, "--isolated"];
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", ...inside], { stdio: "inherit" });
  if (error) console.error("Running the peers needs Linux, with unshare and ip.");
  process.exit(status ?? 1);
}

const subjects = [sondage, bareSdk, ...(flags.peers ? peersIn(flags.peers) : [])];
const load = loadavg()[0];
const tables = [];
for (const name of flags.only.split(",")) {
  if (!Object.hasOwn(workloads, name)) throw new Error(`--only takes ${Object.keys(workloads).join(", ")}.`);
  tables.push(await workloads[name](subjects, Number(flags.runs)));
}

printTables(tables, load);
