import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { questions, run, scratch, serve } from "../../test/support.ts";
import { openRunner } from "../index.ts";

async function resolved(model, options = {}) {
  const runner = await openRunner({ model, mode: "offline", env: {}, ...options });
  await runner.close();
  const info = runner.describe();
  return `${info.provider} ${info.model}`;
}

function home(config) {
  const HOME = scratch("home");
  const file = join(HOME, ".config/sondage/config.yaml");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, config);
  return { HOME };
}

test.each([
  ["groq:openai/gpt-oss-20b", "groq openai/gpt-oss-20b"],
  ["ollama:llama3.2:1b", "ollama llama3.2:1b"],
  ["local:haiku", "local haiku"],
  ["OpenAI:tiny", "openai tiny"],
  ["openrouter/meta-llama/llama-4:free", "openrouter meta-llama/llama-4:free"],
  ["claude-haiku-4-5", "anthropic claude-haiku-4-5"],
  ["gemini-3.5-flash-lite", "gemini gemini-3.5-flash-lite"],
  ["grok-4.3", "xai grok-4.3"],
  ["gpt-6-luna", "openai gpt-6-luna"],
  [" haiku ", "anthropic claude-haiku-5-5"],
  ["demo", "demo demo"],
  ["demo:b", "demo b"],
])("%s is %s", async (name, expected) => {
  expect(await resolved(name)).toBe(expected);
});

test.each([
  ["hiaku", 'Did you mean "haiku"?'],
  ["olama:phi3", 'Did you mean "ollama:phi3"?'],
  ["constructor", "set OPENAI_BASE_URL"],
  ["openai:", "names a provider but no model"],
])("%s is refused", async (name, message) => {
  await expect(resolved(name)).rejects.toThrow(message);
});

test("aliases merge from the built-ins, the user's file, the environment and the caller", async () => {
  const env = {
    ...home("aliases: {haiku: 'ollama:file', a: 'ollama:file', b: 'ollama:file'}"),
    SONDAGE_MODEL_ALIASES: '{"a": "ollama:env", "b": "ollama:env"}',
  };
  const options = { env, aliases: [{ b: "ollama:first" }, { b: "ollama:caller" }] };
  const names = await Promise.all(["haiku", "a", "b"].map((name) => resolved(name, options)));
  expect(names).toEqual(["ollama file", "ollama env", "ollama caller"]);
});

test("a fault in the user's settings names its place", async () => {
  await expect(resolved("demo", { env: home("alias: {}") })).rejects.toThrow(/config\.yaml, alias: .*"aliases"/);
  await expect(resolved("demo", { env: home("a: [") })).rejects.toThrow(/config\.yaml cannot be read/);
  await expect(resolved("demo", { env: { SONDAGE_MODEL_ALIASES: "a=b" } })).rejects.toThrow("SONDAGE_MODEL_ALIASES");
  await expect(openRunner({ model: "tiny", env: { OPENAI_BASE_URL: "my server" } })).rejects.toThrow(
    "OPENAI_BASE_URL must",
  );
});

test("the user's file can add a provider and its price", async () => {
  const server = await serve(() => ({ text: "ok", usage: { input_tokens: 1e6, output_tokens: 0 } }), {
    key: "lab-key",
  });
  const config = `providers: {lab: {base_url: "${server.url}", key_variables: [LAB_KEY]}}
prices: {"lab:big": {input: 2, output: 2}}`;
  const { replies } = await run({ model: "lab:big", env: { ...home(config), LAB_KEY: "lab-key" } }, questions(1));
  expect(replies).toMatchObject([{ provider: "lab", model: "big", cost_usd: 2 }]);
});

test("the user's file can change one field of a built-in provider", async () => {
  const runner = await openRunner({
    model: "ollama:a",
    mode: "dry",
    env: home("providers: {ollama: {context_tokens: 9000}}"),
  });
  expect(runner.describe().context_tokens).toBe(9000);
  await runner.ask(questions(1)[0]);
  expect((await runner.close()).forecast.cost_usd).toEqual({ low: 0, high: 0 });
});

test("a journal keeps an alias's meaning once it has paid for a call, and not before", async () => {
  const server = await serve(({ model }) => (model === "typo" ? { status: 404 } : model));
  const options = { model: "fast", env: server.env, journal: scratch() };
  await run({ ...options, aliases: { fast: "typo" } }, questions(1));
  await run({ ...options, aliases: { fast: "old" } }, questions(1));
  expect((await run({ ...options, aliases: { fast: "new" } }, questions(2))).results).toEqual(["old", "old"]);
});
