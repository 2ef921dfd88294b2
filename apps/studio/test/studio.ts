import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished } from "vitest";
import { scratch } from "../../../test/cli.ts";

/** How long a condition may take to come true. Only a failing test waits this long. */
export const PATIENCE_MS = 120_000;

/** The built `sondage studio`, in a folder of its own, for the length of one test. */
export async function launch(files = {}, env = {}) {
  const folder = scratch(files, env);
  const { child, done } = folder.start("studio --no-open");
  const listening = new Promise((resolve) => child.stdout.once("data", resolve));
  const url = String(
    await Promise.race([listening, done.then(({ stderr }) => Promise.reject(new Error(stderr)))]),
  ).trim();
  function stop() {
    child.kill("SIGINT");
    return done;
  }
  // A gentle stop would wait for any reply that a failed test still holds.
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await done;
  });
  const [origin, token] = url.split("/#token=");

  function api(path, { body, method = body === undefined ? "GET" : "POST" } = {}) {
    const content = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    return fetch(`${origin}/api${path}`, { method, body: content, headers: { authorization: `Bearer ${token}` } });
  }
  async function ask(path, options?) {
    const response = await api(path, options);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return { ...folder, child, url, origin, token, api, ask, stop };
}

/** A provider on this machine that the studio has a key for. */
export async function provider(script, options = {}) {
  const key = "sk-test-0123456789abcdef";
  const server = await startServer(script, { key, models: ["small"], ...options });
  onTestFinished(() => server.close());
  // Otherwise a deadline is learned from the quick replies, and a held one is asked for again.
  return {
    server,
    key,
    env: { OPENAI_BASE_URL: server.env.OPENAI_BASE_URL, OPENAI_API_KEY: key, SONDAGE_TIMEOUT: "600" },
  };
}

/** Something for a server to wait on, until the test releases it. */
export function gate() {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  return { held, release };
}

/** `expect.poll`, with room for a busy machine. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

export const survey = (more = {}) => ({
  seed: 1,
  model: "demo",
  panel: { n: 20, margins: { age: { young: 1, old: 1 } } },
  instrument: { items: [{ id: "pet", type: "choice", text: "Which pet?", options: ["cat", "dog"] }] },
  ...more,
});
