import { startServer } from "@sondage/llm/testing";
import { onTestFinished } from "vitest";
import { scratch } from "../../../test/cli.ts";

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
  onTestFinished(async () => void (await stop()));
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
  return { ...folder, url, origin, token, api, ask, stop };
}

/** A provider on this machine that the studio has a key for. */
export async function provider(script, options = {}) {
  const key = "sk-test-0123456789abcdef";
  const server = await startServer(script, { key, models: ["small"], ...options });
  onTestFinished(() => server.close());
  return { server, key, env: { OPENAI_BASE_URL: server.env.OPENAI_BASE_URL, OPENAI_API_KEY: key } };
}

export const survey = (more = {}) => ({
  seed: 1,
  model: "demo",
  panel: { n: 20, margins: { age: { young: 1, old: 1 } } },
  instrument: { items: [{ id: "pet", type: "choice", text: "Which pet?", options: ["cat", "dog"] }] },
  ...more,
});
