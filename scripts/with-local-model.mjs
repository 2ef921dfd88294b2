// Runs a command while llama.cpp's llama-server serves a small instruction-tuned model on loopback:
//
//   node scripts/with-local-model.mjs node apps/cli/dist/index.js run study.yaml --model openai:smollm2
//
// The command gets OPENAI_BASE_URL. SMOLLM2_SIZE picks 135M, 360M (the default) or 1.7B. The first use downloads the
// model from huggingface.co and converts it, which needs Python; llama-server must be on PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const name = `SmolLM2-${process.env.SMOLLM2_SIZE ?? "360M"}-Instruct`;
const cache = join(homedir(), ".cache", "sondage");
const weights = join(cache, `${name}.gguf`);

function convert() {
  const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", 2, 2] });
  const python = join(cache, "venv", "bin", "python");
  const script = fileURLToPath(new URL("model-to-gguf.py", import.meta.url));
  mkdirSync(cache, { recursive: true });
  run("python3", "-m", "venv", join(cache, "venv"));
  run(python, "-m", "pip", "install", "--quiet", "gguf", "huggingface_hub", "safetensors", "ml_dtypes");
  run(python, script, `HuggingFaceTB/${name}`, `${weights}.part`);
  renameSync(`${weights}.part`, weights);
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function waitUntilReady(server, url) {
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`llama-server ended with code ${server.exitCode}.`);
    await sleep(200);
  }
}

if (!existsSync(weights)) convert();
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const flags = {
  model: weights,
  alias: "smollm2",
  host: "127.0.0.1",
  port,
  "ctx-size": 8192,
  // On a busy machine, one thread is faster than several that wait for each other.
  threads: process.env.LLAMA_ARG_THREADS ?? availableParallelism(),
};
const server = spawn(
  "llama-server",
  Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, String(value)]),
  { stdio: "ignore" },
);
try {
  await waitUntilReady(server, url);
  const [command, ...args] = process.argv.slice(2);
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, OPENAI_BASE_URL: `${url}/v1` } });
  process.exitCode = (await once(child, "exit"))[0] ?? 1;
} finally {
  server.kill();
}
