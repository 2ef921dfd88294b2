import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { question, questions, run, scratch, serve } from "../../test/support.ts";
import { doctor, listProviders, openJournal, openRunner } from "../index.ts";

const persona = [
  { role: "system", content: "You are someone who keeps eleven geese." },
  { role: "user", content: "How many birds?" },
];
const schema = {
  type: "object",
  properties: { answer: { type: "integer", minimum: 1 } },
  required: ["answer"],
  additionalProperties: false,
};

const VARIABLES = {
  openai: "OPENAI",
  anthropic: "ANTHROPIC",
  gemini: "GEMINI",
  groq: "GROQ",
  xai: "XAI",
  openrouter: "OPENROUTER",
  azure: "AZURE_OPENAI",
  ollama: "OLLAMA",
  vllm: "VLLM",
  llamacpp: "LLAMACPP",
  local: "LOCAL",
};

test.each(Object.keys(VARIABLES))("%s gets the persona, the schema and its own key alone", async (provider) => {
  const server = await serve(() => "ok");
  const env = { AZURE_OPENAI_ENDPOINT: `${server.url}/v1` };
  for (const [name, prefix] of Object.entries(VARIABLES)) {
    Object.assign(env, { [`${prefix}_BASE_URL`]: server.url, [`${prefix}_API_KEY`]: `secret-of-${name}.` });
  }
  const stray = {
    OPENAI_CUSTOM_HEADERS: "Authorization: Bearer secret-a\nX-Team: secret-b",
    OPENAI_ORG_ID: "secret-c",
  };
  for (const [name, value] of Object.entries({ ...env, ...stray, ANTHROPIC_AUTH_TOKEN: "secret-d" }))
    vi.stubEnv(name, value);
  const { results } = await run({ model: `${provider}:tiny`, env: process.env }, [
    question(1, { messages: persona, schema }),
  ]);
  vi.unstubAllEnvs();
  expect(results).toEqual(["ok"]);
  const [request] = server.requests;
  expect(request.messages).toEqual(persona);
  expect(request.schema.required).toEqual(["answer"]);
  expect(JSON.stringify(request.headers).match(/secret-[\w-]+/g)).toEqual([`secret-of-${provider}`]);
});

test.each(["", "/", "/v1", "/v1/"])("a local server at URL%s gets the id intact and no key", async (suffix) => {
  const server = await serve(() => "ok");
  const env = { OPENAI_BASE_URL: server.url + suffix, ANTHROPIC_API_KEY: "secret-of-anthropic" };
  await run({ model: "tiny:1b", env }, questions(1));
  const [{ path, headers, body }] = server.requests;
  expect([path, headers.authorization]).toEqual(["/v1/chat/completions", undefined]);
  expect(body).toEqual({ model: "tiny:1b", messages: [{ role: "user", content: "Question 0" }], max_tokens: 20 });
});

test("a key that a server quotes reaches neither the summary nor the journal", async () => {
  const key = "sk-a-very-secret-key";
  const quoting = await serve(({ index }) => (index ? { status: 400, error: { message: `No, ${key}` } } : "ok"));
  const journal = scratch();
  const { results } = await run({ env: { ...quoting.env, OPENAI_API_KEY: key }, journal }, questions(2));
  expect(results).toEqual(["ok", "HTTP 400: No, [key]"]);
  expect(readFileSync(journal, "latin1")).not.toContain(key);
  const strict = await serve(undefined, { key: "another" });
  const { summary } = await run({ env: { ...strict.env, OPENAI_API_KEY: key } }, questions(1));
  expect(summary.stopped.message).toContain("OPENAI_API_KEY");
  expect(JSON.stringify(summary)).not.toContain(key);
});

test("a missing key refuses the start", async () => {
  await expect(openRunner({ model: "haiku", env: {} })).rejects.toThrow("Set ANTHROPIC_API_KEY");
});

test("a setting that a model is known not to take is left out of the wire and the record, and reported", async () => {
  const server = await serve(() => "ok");
  const options = { model: "sonnet", env: server.env, journal: openJournal(), settings: { temperature: 0.8, seed: 1 } };
  const first = await run(options, questions(3));
  expect(server.requests[0].body).not.toHaveProperty("temperature");
  expect(server.requests[0].body).toMatchObject({ output_config: { effort: "low" }, max_tokens: 2068 });
  expect([...options.journal.calls()][0].request).toEqual({
    ...question(0).request,
    reasoning_effort: "low",
    max_tokens: 2068,
  });
  expect(first.summary.warnings).toMatchObject([
    { setting: "seed", calls: 3 },
    { setting: "temperature", calls: 3 },
  ]);
  expect((await run(options, questions(3))).summary.warnings).toEqual(first.summary.warnings);
});

test("an older Claude gets its temperature under the API version that takes one", async () => {
  const server = await serve(() => "ok");
  await run({ model: "claude-haiku-4-5", env: server.env }, [question(1, { temperature: 0 }), question(2)]);
  const sent = server.requests.map(({ body, headers }) => [body.temperature, headers["anthropic-version"]]);
  expect(sent).toEqual([
    [0, "2023-06-01"],
    [undefined, "2026-10-21"],
  ]);
});

test.each([
  ["temperature", "temperature", "Unsupported value: 'temperature' does not support 0.8 with this model."],
  ["schema", "response_format", "This response_format type is unavailable now"],
  ["logprobs", "logprobs", 'Unknown name "logprobs": Cannot find field.'],
])("a rejected %s costs one request, and is reported", async (setting, field, message) => {
  const server = await serve(({ body }) => (field in body ? { status: 400, error: { message } } : "ok"));
  const { results, summary } = await run({ env: server.env }, questions(20, { temperature: 0.8, schema, logprobs: 5 }));
  expect([new Set(results), server.requests.length]).toEqual([new Set(["ok"]), 21]);
  expect(summary.warnings).toContainEqual(expect.objectContaining({ code: "setting_dropped", setting, calls: 20 }));
});

test("a server that wants the other name for the output limit gets it", async () => {
  const error = { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." };
  const server = await serve(({ body }) => ("max_tokens" in body ? { status: 400, error } : "ok"));
  expect((await run({ env: server.env }, questions(3))).results).toEqual(["ok", "ok", "ok"]);
  expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 20, 20, 20]);
});

test("log-probabilities come back, within the limit that the server states", async () => {
  const top = [
    { token: "A", logprob: -0.1 },
    { token: "B", logprob: -9999 },
  ];
  const error = { message: "Invalid value for 'top_logprobs': must be less than or equal to 5." };
  const server = await serve(({ body }) =>
    body.top_logprobs > 5 ? { status: 400, error } : { text: "A", logprobs: [{ token: "A", top }] },
  );
  const { replies, summary } = await run({ env: server.env }, questions(1, { logprobs: 20 }));
  expect(replies[0].logprobs).toEqual([{ token: "A", top: top.slice(0, 1) }]);
  expect(summary.warnings[0]).toMatchObject({ code: "setting_changed", setting: "logprobs" });
});

test("ignored log-probabilities and a rerouted model are reported", async () => {
  const server = await serve(() => ({ text: "A", model: "gpt-6-luna" }));
  const { summary } = await run({ model: "gpt-4o-mini", env: server.env }, questions(1, { logprobs: 5 }));
  expect(summary.warnings.map(({ code }) => code).sort()).toEqual(["model_rerouted", "setting_ignored"]);
});

test.each([
  ["openai:tiny", { text: "", reasoning: "Hmm", finish: "length" }],
  ["openai:tiny", { text: "<think>Hmm, so", finish: "length" }],
  ["anthropic:tiny", { text: "", reasoning: "Hmm", finish: "length" }],
])("%s: reasoning that eats the limit is given room, and paid for once: %j", async (model, starved) => {
  const server = await serve(({ body }) => (body.max_tokens < 3000 ? starved : { text: "4", reasoning: "Hmm" }));
  const { results, summary } = await run({ model, env: server.env }, questions(1));
  expect(results).toEqual(["4"]);
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([20, 2068, 8212]);
  expect(summary.usage.calls).toBe(3);
});

test.each([
  [{ text: "<think>a</think>\n\nAgree" }, "Agree", "stop"],
  [{ text: "a </think>Agree" }, "Agree", "stop"],
  [{ text: 'I stock {"tea": 2}\n\nand rye.\u0000 ' }, 'I stock {"tea": 2}\n\nand rye.\u0000 ', "stop"],
  [{ text: "A long ans", finish: "length" }, "A long ans", "length"],
  [{ text: "I can't help with that.", finish: "refusal" }, "I can't help with that.", "refusal"],
  [{ text: "" }, "", "stop"],
])("the reply %j is stored as %j", async (scripted, text, finish) => {
  const server = await serve(() => scripted);
  const options = { env: server.env, journal: openJournal() };
  await run(options, questions(1));
  expect((await run(options, questions(1))).replies).toMatchObject([{ text, finish }]);
  expect(server.requests).toHaveLength(1);
});

test("room for reasoning never makes a request too long for its model", async () => {
  const error = { message: "This model's maximum context length is 4096 tokens." };
  const server = await serve(({ body, prompt }) => {
    if (body.max_tokens > 4096) return { status: 400, error };
    return prompt === "Question 0" ? { text: "", reasoning: "Hmm", finish: "length" } : "4";
  });
  const options = { env: server.env, journal: openJournal() };
  await run(options, questions(1));
  const { replies } = await run(options, questions(2));
  expect(replies).toMatchObject([{ finish: "length" }, { text: "4" }]);
});

test("embeddings keep their order and values, however many there are", async () => {
  const server = await serve(({ messages }) => ({
    embeddings: messages.map(({ content }) => [Number(content), 0.25]),
  }));
  const inputs = Array.from({ length: 250 }, (_, index) => `${index}`);
  const { replies } = await run({ env: server.env }, [{ key: [1], request: { kind: "embedding", inputs } }]);
  expect(replies[0].embeddings).toEqual(inputs.map((input) => [Number(input), 0.25]));
  expect(server.requests).toHaveLength(3);
});

test("an image reaches both protocols, and is stored once", async () => {
  const server = await serve(() => "ok");
  const image = { media_type: "image/png", data: "QUJD".repeat(50_000) };
  const shown = (id, model) =>
    question(id, { messages: [{ role: "user", content: `See ${id}`, images: [image] }] }, model);
  const journal = scratch();
  await run({ env: server.env, journal, maxConcurrent: 1 }, [shown(1), shown(2), shown(3, "anthropic:tiny")]);
  const parts = Object.fromEntries(
    server.requests.map(({ protocol, body }) => [protocol, body.messages[0].content[0]]),
  );
  expect(parts.openai).toEqual({ type: "image_url", image_url: { url: `data:image/png;base64,${image.data}` } });
  expect(parts.anthropic).toEqual({ type: "image", source: { type: "base64", ...image } });
  expect(readFileSync(journal).length).toBeLessThan(2 * image.data.length);
});

test.each([
  ["haiku", ({ system }) => system[0].cache_control],
  ["gpt-6-luna", ({ messages }) => messages[0].content[0].prompt_cache_breakpoint],
])("%s: a long shared prefix is marked, and warmed by one call", async (model, markOf) => {
  const warm = new Set();
  let misses = 0;
  const server = await serve(async ({ messages: [{ content }] }) => {
    if (!warm.has(content)) misses++;
    await new Promise((resolve) => setTimeout(resolve, 10));
    warm.add(content);
    return "ok";
  });
  const calls = questions(40).map((call, index) => {
    const system = { role: "system", content: `Persona ${Math.floor(index / 10)}. `.repeat(500) };
    return { ...call, request: { ...call.request, messages: [system, ...call.request.messages] } };
  });
  await run({ model, env: server.env }, calls);
  expect(misses).toBe(4);
  expect(server.requests.every(({ body }) => markOf(body) && typeof body.messages.at(-1).content === "string")).toBe(
    true,
  );
});

test("doctor checks keys and models without asking a model anything", async () => {
  const server = await serve(undefined, { key: "the-right-key", models: ["tiny:latest", "gpt-6-luna"] });
  const env = { ...server.env, OPENAI_API_KEY: "the-right-key", ANTHROPIC_API_KEY: "the-wrong-key" };
  const report = await doctor({ env, models: ["tiny", "gpt-6-lnua", "haiku", "demo"] });
  expect(report.models.map(({ ok }) => ok)).toEqual([true, false, false, true]);
  expect(report.models[1].message).toContain('Did you mean "gpt-6-luna"?');
  expect(report.providers.filter(({ state }) => state !== "unchecked").map(({ state }) => state)).toEqual([
    "failed",
    "ok",
  ]);
  expect([report.ok, server.stats.received]).toEqual([false, 0]);
  const providers = await listProviders({ env });
  expect(providers.filter(({ key_variable }) => key_variable).map(({ provider }) => provider)).toEqual([
    "anthropic",
    "openai",
  ]);
  expect(JSON.stringify([report, providers])).not.toMatch(/the-(right|wrong)-key/);
});
