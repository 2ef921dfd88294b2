// Runs the same files through synthpanel 0.7.1 and Sondage, against one scripted local server, and checks that every
// field of synthpanel's JSON is in Sondage's with the same type, and that the answers agree.
//
//   python3 -m venv VENV && VENV/bin/pip install synthpanel==0.7.1 'mcp<2'
//   pnpm run build:js && node bench/synthpanel.mjs VENV
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, promisify } from "node:util";
import { startServer } from "../packages/llm/dist/testing/index.js";
import { commands, files, script, toolCalls } from "./synthpanel/cases.mjs";

const [venv, isolated] = process.argv.slice(2);
if (!venv) {
  console.error("Name a Python environment that has synthpanel 0.7.1. The head of this file says how to make one.");
  process.exit(1);
}
// With only loopback, neither program can reach a real provider.
if (!isolated) {
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv, "isolated"];
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", ...inside], { stdio: "inherit" });
  if (error) console.error("This needs Linux, with unshare and ip.");
  process.exit(status ?? 1);
}

const cli = fileURLToPath(new URL("../apps/cli/dist/index.js", import.meta.url));
const { Client } = createRequire(cli)("@modelcontextprotocol/client");
const { StdioClientTransport } = createRequire(cli)("@modelcontextprotocol/client/stdio");

/** Fields that differ on purpose, as docs/synthpanel.md says. */
const DIFFERENT = [/^metadata\.version\.python$/, /^(packs)?\[\]\.path$/];
/** Mappings whose keys are data. */
const KEYED = /(^|\.)(per_model|distribution|borda_scores|dominant_responses)$/;

/** The JSON types found at each path. */
function fieldsOf(value, path = "", found = new Map()) {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  found.set(path, (found.get(path) ?? new Set()).add(type));
  for (const [key, each] of Object.entries(type === "array" || type === "object" ? value : {})) {
    const step = type === "array" ? "[]" : `${path && "."}${KEYED.test(path) ? "*" : key}`;
    fieldsOf(each, path + step, found);
  }
  return found;
}

function answersOf({ rounds, results, per_model_results = {}, response, blend }) {
  const panelists =
    (rounds?.[0].results && rounds.flatMap((round) => round.results)) ??
    results ??
    Object.values(per_model_results).flat();
  const answers = panelists.map(({ persona, responses }) =>
    JSON.stringify([persona, responses.map((each) => [each.question, each.response])]),
  );
  return [answers.sort(), response, blend?.questions.map(({ distribution }) => distribution)];
}

function compare(name, theirs, ours, { answers = true } = {}) {
  const have = fieldsOf(ours);
  const wanted = [...fieldsOf(theirs)].filter(([path]) => !DIFFERENT.some((pattern) => pattern.test(path)));
  const faults = wanted.flatMap(([path, types]) => {
    const fits = have.has(path) && [...types].every((type) => type === "null" || have.get(path).has(type));
    return fits ? [] : `${path} (${[...types]}) is ${have.has(path) ? [...have.get(path)] : "missing"}`;
  });
  if (answers && !isDeepStrictEqual(answersOf(theirs), answersOf(ours))) faults.push("the answers differ");
  console.log(`| ${name} | ${wanted.length - 1} | ${faults.join("; ") || "same"} |`);
  if (faults.length > 0) process.exitCode = 1;
}

function subject(command, ...start) {
  const cwd = mkdtempSync(join(tmpdir(), "sondage-synthpanel-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { PATH: process.env.PATH, HOME: cwd, OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "none" };
  const client = new Client({ name: "side-by-side", version: "1" });
  let resultId;
  return {
    async run(line) {
      const args = line.replace("RESULT", resultId).split(" ");
      return JSON.parse((await promisify(execFile)(command, [...start, ...args], { cwd, env })).stdout);
    },
    connect: () =>
      client.connect(new StdioClientTransport({ command, args: [...start, "mcp-serve"], cwd, env, stderr: "ignore" })),
    async call(name, given) {
      const { content } = await client.callTool({
        name,
        arguments: JSON.parse(JSON.stringify(given).replace("RESULT", resultId)),
      });
      const result = JSON.parse(content[0].text);
      resultId ??= result.result_id;
      return result;
    },
    async close() {
      await client.close();
      rmSync(cwd, { recursive: true });
    },
  };
}

const server = await startServer(script);
const both = [subject(resolve(venv, "bin/synthpanel")), subject(process.execPath, cli)];
try {
  console.log("| Case | synthpanel's fields | In Sondage |\n|---|---|---|");
  await Promise.all(both.map((each) => each.connect()));
  for (const [name, args, options] of toolCalls) {
    compare(`MCP ${name}`, ...(await Promise.all(both.map((each) => each.call(name, args)))), options);
  }
  for (const [line, options] of commands) {
    compare(line, ...(await Promise.all(both.map((each) => each.run(line)))), options);
  }
} finally {
  await Promise.all([...both.map((each) => each.close()), server.close()]);
}
