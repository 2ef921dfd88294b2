// A real Redis on a free loopback port, for tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `flags` are redis-server's own. After `kill`, `start` brings it back with whatever it had put on disk. */
export async function startRedis(flags = []) {
  const folder = mkdtempSync(join(tmpdir(), "sondage-redis-"));
  const port = await freePort();
  let child;
  function start() {
    child = spawn("redis-server", ["--port", port, "--bind", "127.0.0.1", "--dir", folder, "--save", "", ...flags]);
    return new Promise((resolve, reject) => {
      let log = "";
      child.stdout.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Ready to accept connections")) resolve();
      });
      child.on("error", reject).on("close", () => reject(new Error(`redis-server ended:\n${log}`)));
    });
  }
  async function kill() {
    if (child.kill("SIGKILL")) await once(child, "close");
  }
  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    start,
    kill,
    async close() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
