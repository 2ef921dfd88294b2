// The timing harness. Every figure is CPU time, which other load on the machine disturbs far less than the clock.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const cliPath = fileURLToPath(new URL("../../apps/cli/dist/index.js", import.meta.url));
const reporter = new URL("report-usage.mjs", import.meta.url).href;

/** Moves into a temporary folder. It is also the home, so that no user's config or key applies. */
export function enterScratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "sondage-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.on("SIGINT", () => process.exit(130));
  process.chdir(folder);
  process.env = { PATH: process.env.PATH, HOME: folder };
}

/** Work done in this process. */
export async function measure(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return { ms: (user + system) / 1000 };
}

/** Node's arguments for `sondage LINE`, such that it reports what it uses. */
export const measuredArgs = (line) => ["--import", reporter, cliPath, ...line.split(" ")];

/** That report, if this part of standard error holds one. */
export function usageIn(errors) {
  const report = errors.match(/^usage (.+)$/m);
  if (!report) return undefined;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(report[1]);
  return { ms: (userCPUTime + systemCPUTime) / 1000, mb: maxRSS / 1024 };
}

/** A whole command, start-up included, with its peak memory. */
export async function measureCommand(line) {
  // On Linux a child's peak starts at its parent's size, so a small shell stands between them.
  const args = ["-c", '"$@"; exit $?', "sh", process.execPath, ...measuredArgs(line)];
  const child = spawn("sh", args, { env: process.env, stdio: ["ignore", "ignore", "pipe"] });
  const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (status !== 0) throw new Error(`"sondage ${line}" ended with status ${status}:\n${errors}`);
  return usageIn(errors);
}

export const whole = (value) => (value === undefined ? "" : Math.round(value).toLocaleString("en"));

export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(columns) {
  printRow(columns);
  printRow(columns.map(() => "---"));
}
