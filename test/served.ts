import { startServer } from "@sondage/llm/testing";
import { onTestFinished } from "vitest";
import { scratch } from "./cli.ts";

/** A folder in which bare model ids go to a scripted server. `result` gives a command's JSON, and expects success. */
export async function served(files, script, env = {}) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  const folder = scratch(files, { ...server.env, ...env });
  async function result(args) {
    const { code, stdout, stderr } = await folder.sondage([
      ...(Array.isArray(args) ? args : args.split(" ")),
      "--output-format=json",
    ]);
    if (code !== 0) throw new Error(`Exit status ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }
  return { ...folder, server, result };
}
