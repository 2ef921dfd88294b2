import { existsSync, symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { cliPath, scratch } from "../../../../test/cli.ts";
import { isSynthesis, people, provider } from "../../test/panel.ts";

const STUDY = `seed: 1
model: gpt-4o-mini
panel: {n: 6, margins: {town: {north: 1, south: 1}}}
instrument:
  items: [{id: way, type: choice, text: Which way?, options: [By bus, On foot]}]
`;

/** The official client, connected to the built command in the workspace `work`. */
async function connect({ script, flags = [], files } = {}) {
  const server = await provider(script);
  const place = scratch({ "work/study.yaml": STUDY, ...files });
  const client = new Client({ name: "test", version: "1" });
  const args = [cliPath, "mcp-serve", "--model", "gpt-4o-mini", ...flags];
  const env = { ...place.environment(), ...server.env };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: place.path("work"), env }));
  onTestFinished(() => client.close());
  const raw = (name, given = {}, options = {}) =>
    client.callTool({ name, arguments: given }, { timeout: 100_000, ...options });
  const call = async (name, given?, options?) => JSON.parse((await raw(name, given, options)).content[0].text);
  return { ...place, server, client, raw, call };
}

const poll = { personas: people(2), questions: [{ text: "How?" }] };

test("a panel is run, listed, fetched and extended in its own conversations", async () => {
  const { call, client, server, path } = await connect();
  const progress = [];
  const tolerated = { pack_id: null, use_sampling: false, decision_being_informed: "Whether to add a bus line" };
  const run = await call("run_panel", { ...poll, ...tolerated }, { onprogress: (each) => progress.push(each) });
  const { result_id } = run;
  expect(result_id).toMatch(/^result-\d{8}-\d{6}-[0-9a-f]{6}$/);
  expect(run).toMatchObject({
    persona_count: 2,
    synthesis: { themes: ["The fare"] },
    synthetic: true,
    run_invalid: false,
  });
  expect(progress[0].progress).toBe(0);

  const before = server.requests.length;
  const extended = await call("extend_panel", { result_id, questions: [{ text: "And in winter?" }] });
  expect(extended).toMatchObject({ appended_round: "extension-1", synthesis: { summary: "They differ." } });
  expect(extended.results[1]).toMatchObject({ persona: "P2", responses: [{ question: "And in winter?" }] });
  const asked = server.requests.slice(before).filter((request) => !isSynthesis(request));
  expect(asked.map(({ messages }) => messages.slice(1).map(({ content }) => content))).toEqual(
    Array(2).fill(["How?", "By bus.", "And in winter?"]),
  );
  expect((await call("extend_panel", { result_id, questions: ["{theme_0} at night?"] })).appended_round).toBe(
    "extension-2",
  );
  expect(server.requests.findLast((request) => !isSynthesis(request)).prompt).toBe("The fare at night?");
  expect((await call("run_panel", { ...poll, questions: ["Other?"], resume: result_id })).error).toMatch(
    /other questions/,
  );

  expect(existsSync(path(`.synthpanel/results/${result_id}.pre-extend.json`))).toBe(true);
  expect(await call("list_panel_results")).toMatchObject([{ id: result_id, model: "gpt-4o-mini", question_count: 3 }]);
  const stored = await call("get_panel_result", { result_id });
  expect(stored.rounds.map(({ extension }) => extension)).toEqual([undefined, true, true]);
  expect(stored.results[0].responses).toHaveLength(3);
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect(await read(`panel-result://${result_id}`)).toEqual(stored);
  expect(await read("panel-result://")).toHaveLength(1);
});

test("saved packs are listed, fetched and run, and a branching run can be extended", async () => {
  const { call, client, server } = await connect();
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect(await call("save_persona_pack", { name: "Two", personas: people(2), pack_id: "Two" })).toMatchObject({
    persona_count: 2,
  });
  expect(await read("persona-pack://")).toEqual(await call("list_persona_packs"));
  expect(await read("persona-pack://Two")).toEqual(await call("get_persona_pack", { pack_id: "Two" }));
  await call("save_instrument_pack", {
    name: "mine",
    content: await call("get_instrument_pack", { name: "churn-diagnosis" }),
  });
  expect((await call("list_instrument_packs")).find(({ id }) => id === "mine").source).toBe("user");

  const inline = { personas: [{ name: "First" }], persona_models: { First: "gpt-4o" } };
  const run = await call("run_panel", {
    ...inline,
    pack_id: "Two",
    instrument_pack: "mine",
    vars: { product: "a gym" },
  });
  expect(run.terminal_round).toBe("wrap_up");
  expect(run.results.map(({ persona, model }) => `${persona} ${model}`)).toEqual([
    "First gpt-4o",
    "P1 gpt-4o-mini",
    "P2 gpt-4o-mini",
  ]);
  expect(server.requests[0].prompt).toContain("a gym");
  const { path } = await call("extend_panel", { result_id: run.result_id, questions: ["More?"] });
  expect(path.map(({ round }) => round)).toEqual(["diagnosis", "probe_competitor", "wrap_up", "extension-1"]);
});

test("a prompt, a poll, an ensemble and variants", async () => {
  const script = (request) => {
    if (request.prompt.includes("Rewrite"))
      return request.prompt.includes("trait") ? "Somebody rather restless." : "Much the same person.";
    return request.messages[0].content.includes("restless") ? "On foot." : undefined;
  };
  const { call } = await connect({ script });
  expect(await call("run_prompt", { prompt: "Hello" })).toMatchObject({ response: "By bus.", model: "gpt-4o-mini" });
  expect(
    (await call("run_quick_poll", { question: "How?", personas: people(3), synthesis: false })).rounds[0].results,
  ).toHaveLength(3);
  expect(Object.keys((await call("run_panel", { ...poll, models: ["a", "b"] })).per_model_results)).toEqual(["a", "b"]);
  const varied = await call("run_panel", { ...poll, variants: 2 });
  expect(varied).toMatchObject({
    variant_count: 4,
    robustness_scores: [{ finding_value: "By bus.", overall_robustness: 0.5 }],
  });
  expect(varied.per_persona_robustness).toMatchObject([{ persona: "P1", k_variants: 2 }, { persona: "P2" }]);
});

test("arguments may come as JSON text or be empty, and braces can be sent", async () => {
  const { call, server } = await connect();
  const given = { personas: JSON.stringify(people(1)), temperature: "0.5", synthesis: "false", model: "" };
  await call("run_quick_poll", { ...given, question: "Dear {name}", allow_unresolved: true });
  await call("run_prompt", { prompt: "[1]" });
  expect(server.requests).toMatchObject([{ prompt: "Dear {name}", body: { temperature: 0.5 } }, { prompt: "[1]" }]);
});

test("the three prompts steer the host to run_panel", async () => {
  const { client } = await connect();
  const given = {
    focus_group: { topic: "geese" },
    name_test: { names: "geese, ducks" },
    concept_test: { concept: "geese" },
  };
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(Object.keys(given));
  for (const [name, args] of Object.entries(given)) {
    expect((await client.getPrompt({ name, arguments: args })).messages[0].content.text).toMatch(/geese.*run_panel/s);
  }
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(17);
  expect(tools.find(({ name }) => name === "run_quick_poll").inputSchema.required).toEqual(["question", "personas"]);
});

test("slips in arguments are results, and missing things and failed runs are errors", async () => {
  const { raw, server } = await connect({ script: () => "" });
  const outcome = async (name, given) => {
    const { content, isError = false } = await raw(name, given);
    return [isError, JSON.parse(content[0].text).error];
  };
  const slips = [
    { personas: [] },
    { personas: people(101) },
    { personas: [{ age: 3 }] },
    { questions: [] },
    { questions: Array(51).fill("?") },
    { variants: 21 },
    { extract_schema: "x" },
  ];
  for (const slip of slips)
    expect(await outcome("run_panel", { ...poll, ...slip })).toEqual([false, expect.any(String)]);
  expect(await outcome("get_panel_result", { result_id: "x" })).toEqual([
    true,
    expect.stringContaining("no panel result"),
  ]);
  expect(await outcome("run_panel", { ...poll, instrument: { rounds: [] } })).toEqual([
    true,
    expect.stringContaining("one round"),
  ]);
  expect(server.requests).toEqual([]);
  expect(await outcome("run_panel", poll)).toEqual([true, expect.stringContaining("unusable")]);
  expect(await outcome("run_study", { path: "study.yaml" })).toEqual([true, expect.stringContaining("unusable")]);
});

test("one call that keeps failing does not hold back the synthesis", async () => {
  const script = (request) => (!isSynthesis(request) && request.text.includes("P4") ? { status: 500 } : undefined);
  const { call } = await connect({ script });
  expect(await call("run_panel", { ...poll, personas: people(4) })).toMatchObject({
    status: "incomplete",
    run_invalid: false,
    synthesis: { summary: "They differ." },
    error: expect.stringContaining("resume"),
  });
});

test("any study is forecast, run, resumed and fetched", async () => {
  const { call, server } = await connect();
  expect(await call("forecast_study", { path: "study.yaml" })).toMatchObject({
    calls: 6,
    server_limit: { max_cost: 2 },
  });
  expect(server.requests).toEqual([]);
  const run = await call("run_study", { path: "study.yaml" });
  expect(run).toMatchObject({ run: "study.run", status: "complete", synthetic: true });
  expect(run.estimates[0]).toMatchObject({ level: "By bus", estimate: 1, n: 6 });
  await call("run_study", { path: "study.yaml" });
  expect(server.requests).toHaveLength(6);
  expect((await call("get_run", { run: "study.run" })).estimates).toEqual(run.estimates);
  const page = await call("get_run", { run: "study.run", table: "responses", offset: 2, limit: 3 });
  expect([page.total, page.rows.map(({ persona_id }) => persona_id)]).toEqual([6, ["3", "4", "5"]]);
  const { study } = await call("get_study_template", { name: "survey" });
  expect(await call("run_study", { study })).toMatchObject({ status: "complete", simulated: true });
  expect((await call("list_runs")).total).toBe(2);
});

test("no id or path leads outside the workspace", async () => {
  const { call, path, server } = await connect({ files: { "outside.yaml": STUDY, "people.csv": "age\n30" } });
  symlinkSync(path("outside.yaml"), path("work/link.yaml"));
  symlinkSync(path("not-yet"), path("work/dangling.run"));
  expect((await call("run_study", { path: "study.yaml", out: "dangling.run" })).error).toContain("leads nowhere");
  const withPanel = (panel) => ({ study: STUDY.replace(/panel:.*/, `panel: ${panel}`) });
  const attempts = [
    ["run_study", { path: "../outside.yaml" }],
    ["forecast_study", { path: "link.yaml" }],
    ["run_study", { path: "study.yaml", out: "../elsewhere" }],
    ["run_study", withPanel("{data: ../people.csv, columns: [age]}")],
    ["run_study", withPanel(`{personas: ${path("people.csv")}}`)],
    ["get_run", { run: ".." }],
    ["get_persona_pack", { pack_id: "../../outside" }],
    ["save_persona_pack", { name: "x", personas: people(1), pack_id: "../x" }],
    ["run_panel", { ...poll, instrument_pack: path("outside.yaml") }],
    ["extend_panel", { result_id: "a/b", questions: ["?"] }],
  ];
  for (const [name, given] of attempts)
    expect((await call(name, given)).error).toMatch(/outside the workspace|cannot be an id/);
  expect(server.requests).toEqual([]);
});

test("spending is capped, and calls are limited where the price is unknown", async () => {
  const script = () => ({ text: "Fine.", usage: { input_tokens: 50, output_tokens: 1000 } });
  const { call, server } = await connect({ script, flags: ["--max-cost", "0.003", "--max-calls", "5"] });
  const ten = { ...poll, personas: people(10), synthesis: false };
  expect((await call("run_panel", { ...ten, model: "unpriced" })).error).toContain("the limit is 5");
  expect((await call("run_panel", { ...ten, model: "gpt-4o", personas: people(100) })).error).toContain(
    "Nothing was sent",
  );
  expect((await call("run_prompt", { prompt: "Hello", max_cost: 0 })).error).toContain("Nothing was sent");
  expect(server.requests).toEqual([]);
  const capped = await call("run_panel", { ...ten, max_cost: 100 });
  expect(capped).toMatchObject({ cost_exceeded: true, error: expect.stringContaining("resume") });
  expect(capped.metadata.cost.total_cost_usd).toBeLessThanOrEqual(0.003);
});

test("neither a study's own price nor an unpriced model lifts the cap, which each call has afresh", async () => {
  const script = () => ({ text: "Fine.", usage: { input_tokens: 50, output_tokens: 300 } });
  const { call, server } = await connect({ script, flags: ["--max-cost", "0.02"] });
  const study = {
    panel: { personas: "us-adults", n: 12 },
    instrument: { items: [{ id: "a", type: "open", text: "Why?" }] },
  };
  const mixed = { ...study, models: { "gpt-4o": 11, unpriced: 1 } };
  for (const each of [{ ...study, model: "gpt-4o", price: { input: 0, output: 0 } }, mixed]) {
    const before = server.requests.length;
    expect((await call("run_study", { study: each })).stopped.reason).toBe("cap");
    // At $2.50 in and $10 out for a million tokens, a call costs $0.003125.
    expect(server.requests.slice(before).filter(({ model }) => model === "gpt-4o").length).toBeLessThanOrEqual(6);
  }
  const before = server.requests.length;
  await call("run_study", { study: mixed });
  expect(server.requests.length).toBeGreaterThan(before);
});

test("a misnamed argument or variable costs nothing, and a missing synthesis is an error", async () => {
  const { call, raw, server } = await connect({ script: (request) => (isSynthesis(request) ? "" : undefined) });
  const pricing = { pack_id: "developer", instrument_pack: "pricing-discovery" };
  expect((await call("run_panel", { ...poll, maxCost: 0 })).error).toContain('Did you mean "max_cost"?');
  expect((await call("run_panel", { ...pricing, variables: { problem: "x" } })).error).toContain("no argument");
  expect((await call("run_panel", { ...pricing, vars: { product: "x" } })).error).toContain('Set "problem"');
  expect(server.requests).toEqual([]);
  const { isError, content } = await raw("run_panel", poll);
  expect([isError, JSON.parse(content[0].text).rounds[0].results.length]).toEqual([true, 2]);
});

test("a cancelled run stops, and keeps what it paid for", async () => {
  const stop = new AbortController();
  const script = () => {
    stop.abort();
    return { text: "Fine.", delayMs: 300 };
  };
  const { call, server } = await connect({ script });
  const long = { personas: people(1), questions: Array(30).fill("And?"), synthesis: false };
  await expect(call("run_panel", long, { signal: stop.signal })).rejects.toThrow();
  await vi.waitFor(async () => expect(await call("list_panel_results")).toHaveLength(1), {
    timeout: 60_000,
    interval: 200,
  });
  const [{ id }] = await call("list_panel_results");
  const stored = await call("get_panel_result", { result_id: id });
  expect(stored.abort_reason).toBe("interrupted");
  expect(stored.results[0].responses.filter(({ error }) => !error)).toHaveLength(server.requests.length);
  expect(server.requests.length).toBeLessThan(30);
});

test("a large result is cut to fit, and can be paged through", async () => {
  const { raw, call } = await connect({ script: () => "A long answer. ".repeat(100) });
  const { text } = (await raw("run_panel", { ...poll, personas: people(100), synthesis: false })).content[0];
  const { truncated, result_id, persona_count } = JSON.parse(text);
  expect(text.length).toBeLessThan(50_000);
  expect([persona_count, truncated.lists.results]).toEqual([100, expect.stringMatching(/^the first \d+ of 100$/)]);
  const page = await call("get_panel_result", { result_id, offset: 98 });
  expect([page.truncated, page.results.map(({ persona }) => persona)]).toEqual([undefined, ["P99", "P100"]]);
});
