// The MCP server, through the official client. A job returns a tool's name and arguments; the server's CPU is counted.
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { cliPath, measuredArgs, usageIn } from "./measure.mjs";
import { onRun, PERSONAS, studyFile } from "./studies.mjs";

const require = createRequire(cliPath);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const PATIENCE_MS = 600_000;

let server;

async function connect() {
  const args = measuredArgs("mcp-serve --workspace . --model demo --max-calls 1000000");
  const transport = new StdioClientTransport({ command: process.execPath, args, env: process.env, stderr: "pipe" });
  const lines = createInterface({ input: transport.stderr });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  await client.listTools();
  async function usage() {
    process.kill(transport.pid, "SIGUSR2");
    for (;;) {
      const used = usageIn(...(await once(lines, "line")));
      if (used) return used;
    }
  }
  return { client, usage };
}

/** With no tool, it gives all that the server has used since it started. */
export async function measure([name, given]) {
  server ??= await connect();
  const before = await server.usage();
  if (!name) return { ms: before.ms };
  const result = await server.client.callTool({ name, arguments: given }, { timeout: PATIENCE_MS });
  if (result.isError) throw new Error(result.content[0].text);
  return { ms: (await server.usage()).ms - before.ms };
}

export const close = () => server?.client.close();

function poll(n) {
  const personas = Array.from({ length: n }, (_, i) => ({ name: `Rider ${i}`, age: 20 + (i % 60) }));
  return ["run_quick_poll", { question: "What would you change about the buses?", personas }];
}

export const jobs = {
  "start-up, and list the tools": () => [],
  "forecast a survey": [PERSONAS, "personas", (n) => ["forecast_study", { path: studyFile(n), out: "unmade.run" }]],
  "run a survey of 10 items": [PERSONAS, "personas", (n) => ["run_study", { path: studyFile(n), out: `mcp-${n}` }]],
  "report: a run's summary": onRun((run) => ["get_run", { run }]),
  "a page of estimates": onRun((run) => ["get_run", { run, table: "estimates" }]),
  "the last page of answers": onRun((run, n) => ["get_run", { run, table: "responses", offset: 10 * n - 20 }]),
  "a poll, with its synthesis": [10, "personas", poll],
};
