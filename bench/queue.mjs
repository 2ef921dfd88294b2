// How a run scales over workers, and how fast one coordinator can go. It needs redis-server on the PATH.
//
//   pnpm run build:js && node bench/queue.mjs
//
// Everything runs on this machine through the built command, with no flag but --queue. It prints Markdown.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { startRedis } from "../packages/queue/test/redis-server.mjs";
import { printTables, shown } from "./run/print.mjs";
import { CLI, ITEMS, people, sondage } from "./run/subjects.mjs";
import { launch, provider } from "./run/trial.mjs";

const SLOW = { medianMs: 100, slots: 1 };

/** A whole run, with each worker behind a server of its own. */
async function queuedRun(workerCount, personas, setting) {
  console.error(`${personas * ITEMS.length} answers, ${workerCount} working`);
  const folder = mkdtempSync(join(tmpdir(), "sondage-bench-"));
  const redis = await startRedis();
  const servers = await Promise.all(Array.from({ length: workerCount }, (_, seed) => provider(setting, seed)));
  const workers = servers.map(({ url }) =>
    spawn(process.execPath, [CLI, "worker", "--queue", redis.url], { env: { HOME: folder, OPENAI_BASE_URL: url } }),
  );
  try {
    await Promise.all(workers.map(({ stderr }) => once(stderr, "data")));
    const { command } = sondage.prepare(folder, people(personas));
    const { seconds, cpu, stderr } = await launch({ command: [...command, "--queue", redis.url] }, folder).done;
    const answers = sondage.answers(folder);
    if (answers !== personas * ITEMS.length) throw new Error(`Only ${answers} answers were saved:\n${stderr}`);
    return { perSecond: answers / seconds, cpuMs: (1000 * cpu) / answers };
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
    await Promise.all([redis, ...servers].map((each) => each.close()));
    rmSync(folder, { recursive: true, force: true });
  }
}

const load = loadavg()[0];
const one = await queuedRun(1, 80, SLOW);
const four = await queuedRun(4, 80, SLOW);
const instant = await queuedRun(1, 2000, {});
const gain = four.perSecond / one.perSecond;
const row = (label, value, target = "", met) => ({ cells: [label, shown(value), target], met });
const rows = [
  row("One worker, its server answering one at a time in 100 ms: answers a second", one.perSecond),
  row("Four such workers: answers a second", four.perSecond),
  row("Four against one", gain, "≥ 3.5", gain >= 3.5),
  row("No latency, with Redis, a worker and its server on this machine: answers a second", instant.perSecond),
  row("The coordinator's own CPU ms per answer, outputs included", instant.cpuMs),
  row("So its ceiling on one core: answers a second", 1000 / instant.cpuMs),
];
printTables([{ columns: ["", "Measured", "Target"], rows }], load);
