// The timing harness. Every figure is CPU time, which other load on the machine disturbs far less than the clock.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const cliPath = fileURLToPath(new URL("../../apps/cli/dist/index.js", import.meta.url));
const usageAtExit = new URL("usage-at-exit.mjs", import.meta.url).href;

/** Makes a folder that goes when the process does the working folder and the home, so no user's config applies. */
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

/** A whole command, start-up included, with its peak memory. */
export async function measureCommand(line) {
  const args = ["--import", usageAtExit, cliPath, ...line.split(" ")];
  const child = spawn(process.execPath, args, { env: process.env, stdio: ["ignore", "ignore", "pipe", "pipe"] });
  const [errors, usage, [status]] = await Promise.all([text(child.stderr), text(child.stdio[3]), once(child, "close")]);
  if (status !== 0) throw new Error(`"sondage ${line}" ended with status ${status}:\n${errors}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return { ms: (userCPUTime + systemCPUTime) / 1000, mb: maxRSS / 1024 };
}

export const whole = (value) => (value === undefined ? "" : Math.round(value).toLocaleString("en"));

export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(columns) {
  printRow(columns);
  printRow(columns.map(() => "---"));
}
