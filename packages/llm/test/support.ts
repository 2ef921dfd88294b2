import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Call, type ChatRequest, range, settleAll } from "@sondage/core";
import { onTestFinished } from "vitest";
import { openRunner, type RunnerOptions } from "../src/index.ts";
import { type ServerOptions, type ServerScript, startServer } from "../src/testing/index.ts";

export function scratch(name = "run.sqlite"): string {
  const folder = mkdtempSync(join(tmpdir(), "sondage-llm-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export async function serve(script?: ServerScript, options?: ServerOptions) {
  const server = await startServer(script, options);
  onTestFinished(() => server.close());
  return server;
}

export function question(id: string | number, request: Partial<ChatRequest> = {}, model?: string): Call {
  const messages = [{ role: "user" as const, content: `Question ${id}` }];
  return { key: [1, id], model, request: { kind: "chat", messages, max_tokens: 20, ...request } };
}

export const questions = (count: number, request?: Partial<ChatRequest>, model?: string) =>
  range(count).map((id) => question(id, request, model));

/** Asks every call on a fresh runner. `results` holds each reply's text, or `[reason]` for a parked call. */
export async function run(options: Partial<RunnerOptions>, calls: Call[]) {
  const runner = await openRunner({ model: "openai:tiny", env: {}, retryDelayMs: 1, ...options });
  try {
    const settled = await settleAll(runner, calls, (call) => runner.ask(call));
    return {
      replies: settled.map((each) => (each.parked ? undefined : each.value)),
      results: settled.map((each) => (each.parked ? `[${each.parked.reason}]` : each.value.text)),
      summary: await runner.close(),
    };
  } finally {
    await runner.close();
  }
}
