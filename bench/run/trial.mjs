// One whole process against a fresh local server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { normalDraw, randomFor } from "../../packages/core/dist/index.js";
import { startServer } from "../../packages/llm/dist/testing/index.js";
import { ITEMS, people } from "./subjects.mjs";

// Ctrl-C does not reach a program in a process group of its own, so it is ended on the way out.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));

/** The first value that a schema allows. */
function fill({ properties, enum: values }) {
  return values?.[0] ?? Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, fill(field)]));
}

export function launch({ command, env }, folder) {
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@"', "bash", ...command];
  const base = { PATH: process.env.PATH, HOME: folder, OPENAI_API_KEY: "benchmark-key" };
  // In a process group of its own, so that a kill reaches the program as well as the shell that times it.
  const child = spawn("bash", timed, { cwd: folder, env: { ...base, ...env }, detached: true, stdio: "pipe" });
  child.stdin.end();
  const start = performance.now();
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const kill = () => process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);
  const done = ended.then(([stdout, stderr]) => {
    process.off("exit", kill);
    const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
    return { stdout, stderr, seconds: (performance.now() - start) / 1000, cpu: user + system };
  });
  return { done, kill };
}

/** A provider with log-normal latency, whose every reply is usable. */
export function provider({ medianMs = 0, errorShare = 0, ...limits }, seed) {
  const random = randomFor(["bench", seed]);
  const script = ({ schema }) => {
    if (random() < errorShare) return { status: 500 };
    return schema ? JSON.stringify(fill(schema)) : "Agree";
  };
  const latencyMs = () => medianMs * Math.exp(0.5 * normalDraw(random));
  return startServer(script, { ...limits, latencyMs, record: false });
}

/** With `killAfter`, the program is killed once the server has sent that many replies, and is then run again. */
export async function trial(subject, setting, seed) {
  const { personas = 200, killAfter, instrument } = setting;
  const folder = mkdtempSync(join(tmpdir(), "sondage-bench-"));
  const server = await provider(setting, seed);
  const { stats } = server;
  try {
    const program = subject.prepare(folder, people(personas), server.url, instrument);
    let paidBefore = 0;
    if (killAfter) {
      const doomed = launch(program, folder);
      const watch = setInterval(() => {
        if (stats.answered < killAfter) return;
        clearInterval(watch);
        paidBefore = stats.answered;
        doomed.kill();
      }, 1);
      await doomed.done.finally(() => clearInterval(watch));
    }
    const before = stats.answered;
    const { stdout, stderr, seconds, cpu } = await launch(program, folder).done;
    if (stats.answered === 0) throw new Error(`${subject.name} got no answer:\n${stderr}`);
    const wanted = personas * ITEMS.length;
    return {
      seconds,
      cpuMs: (1000 * cpu) / wanted,
      lost: wanted - subject.answers(folder, stdout),
      refused: stats.rate_limited,
      mostInFlight: stats.most_in_flight,
      bytes: stats.request_bytes / wanted,
      keptPercent: (100 * Math.max(0, wanted - (stats.answered - before))) / paidBefore,
    };
  } finally {
    await server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
