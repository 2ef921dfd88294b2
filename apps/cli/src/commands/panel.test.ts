import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";
import { findings, isSynthesis, people, provider } from "../../test/panel.ts";

const INES = `personas:
  - name: Ines Duarte
    age: 47
    occupation: Ferry mechanic
    background: Works nights.
    personality_traits: [blunt, thrifty]
    secret: keeps eleven geese
  - name: Ines Duarte
    personality_traits: shy, kind
`;

const COMMUTE = `instrument:
  version: 3
  rounds:
    - name: opener
      questions:
        - text: How do you get to {place}?
          follow_ups:
            - Why that way?
            - {text: "Which line?", condition: "response_contains: bus"}
      route_when:
        - if: {field: themes, op: contains, value: fare}
          goto: fares
        - else: __end__
    - name: fares
      questions: [{text: "Others raised {theme_0}. Do you agree?"}]
    - name: closer
      depends_on: fares
      questions:
        - text: Rate the trip.
          response_schema: {type: scale, min: 1, max: 7}
`;

const RUN = "panel run --personas p.yaml --instrument i.yaml";

/** A folder with two files for `panel run`, and a provider that follows the script. */
async function setUp({ script, personas = people(2), instrument = { questions: ["How?"] }, files, env } = {}) {
  const server = await provider(script);
  const place = scratch({ "p.yaml": personas, "i.yaml": instrument, ...files }, { ...server.env, ...env });
  async function run(flags = "", model = "--model gpt-4o-mini") {
    const done = await place.sondage(`--output-format json ${model} ${RUN} ${flags}`.split(" ").filter(Boolean));
    return { ...done, json: done.stdout ? JSON.parse(done.stdout) : undefined };
  }
  return { ...place, server, run, asked: () => server.requests.filter((request) => !isSynthesis(request)) };
}

const responses = (json, persona = 0) => json.rounds.flatMap(({ results }) => results[persona].responses);

describe("a branching interview", () => {
  const script = (request) => {
    if (isSynthesis(request)) return undefined;
    return request.prompt.startsWith("Rate") ? "5" : request.text.includes("shy") ? "On foot." : "By BUS.";
  };

  test("follows up, routes, quotes the synthesis and keeps one conversation", async () => {
    const { run, asked } = await setUp({ script, personas: INES, instrument: COMMUTE });
    const { code, json } = await run("--var place=work");
    expect(code).toBe(0);
    expect(json.path).toEqual([
      { round: "opener", branch: "themes contains 'fare' -> fares", next: "fares" },
      { round: "fares", branch: "linear", next: "closer" },
      { round: "closer", branch: "linear", next: "__end__" },
    ]);
    const questions = [
      "How do you get to work?",
      "Why that way?",
      "Which line?",
      "Others raised The fare. Do you agree?",
    ];
    expect(responses(json).map(({ question }) => question)).toEqual([...questions, "Rate the trip."]);
    expect(responses(json).at(-1).response).toBe("5");
    expect(responses(json, 1).map(({ question }) => question)).not.toContain("Which line?");

    const last = asked().findLast(({ text }) => text.includes("Ferry mechanic"));
    expect(
      last.messages
        .filter(({ role }) => role === "user")
        .slice(0, 4)
        .map(({ content }) => content),
    ).toEqual(questions);
    expect(last.messages[0].content).toContain("blunt, thrifty");
    expect(last.text).not.toMatch(/geese|On foot/);
    expect(json).toMatchObject({ message: "Panel complete", persona_count: 2, question_count: 3, synthetic: true });
    expect(json.synthesis).toMatchObject({ themes: ["The fare"], model: "gpt-4o-mini", prompt_version: 1 });
  });

  test("ends at its first fork without a synthesis, and says so", async () => {
    const { run, server } = await setUp({ script, personas: INES, instrument: COMMUTE });
    const { code, json } = await run("--var place=work --no-synthesis");
    expect([code, json.rounds.length, server.requests.some(isSynthesis)]).toEqual([0, 1, false]);
    expect(json.warnings.join()).toContain("could not be tested");
  });

  test.each([
    ["Dreading the evenings", ["pain"], ["probe_pain", "probe_pricing"]],
    ["Sticker shock", ["price"], ["probe_pricing"]],
    ["Habit", [], ["probe_alternatives", "probe_pricing"]],
  ])("pricing-discovery runs as it is, and routes %s by its tags", async (theme, tags, branch) => {
    const server = await provider((request) => (isSynthesis(request) ? findings(theme, { tags }) : undefined));
    const line =
      "panel run --personas developer --instrument pricing-discovery --model gpt-4o-mini --output-format json";
    const { path, warnings } = JSON.parse((await scratch({}, server.env).sondage(line)).stdout);
    expect(path.map(({ round }) => round)).toEqual(["discovery", ...branch, "wrap_up"]);
    expect(server.requests.find(isSynthesis).text).toContain('["pain","price"]');
    expect(warnings.join()).toContain("{problem} was not set");
    expect(warnings.join().includes("fell through to else")).toBe(tags.length === 0);
  });
});

describe("questions and prompts", () => {
  test("variables come from a file and from flags, and a value stays text", async () => {
    const instrument = { questions: ['{a} or {b}? Say {{"x": 1}}.'] };
    const { run, asked } = await setUp({ instrument, files: { "v.yaml": "a: [tea, no]\nb: lost" } });
    await run("--vars-file v.yaml --var b={a}={summary}");
    expect(asked()[0].prompt).toBe('tea, no or {a}={summary}? Say {"x": 1}.');
  });

  test("a template is the whole system prompt, and a field that a persona lacks stays literal", async () => {
    const { run, asked } = await setUp({
      personas: INES,
      files: { "t.txt": "{name} ({personality_traits}) {secret}.\n" },
    });
    const { json } = await run("--prompt-template t.txt");
    expect(
      asked()
        .map(({ messages }) => messages[0].content)
        .sort(),
    ).toEqual(["Ines Duarte (blunt, thrifty) keeps eleven geese.", "Ines Duarte (shy, kind) {secret}."]);
    expect(json.warnings).toContain('1 of 2 personas have no secret, so their prompt says "{secret}".');
    await run("--prompt-template templates/values.txt");
    expect(asked().at(-1).text).toContain("What you value: {core_values}");
  });

  test("a schema is enforced, and an answer that never fits keeps its text", async () => {
    const script = (request) =>
      isSynthesis(request) ? undefined : request.text.includes("P1") ? '{"n": 3}' : "eleven";
    const { run } = await setUp({ script });
    const { json } = await run('--schema {"properties":{"n":{"type":"integer"}},"required":["n"]}');
    expect(responses(json)).toMatchObject([{ response: { n: 3 }, structured: true, is_fallback: false }]);
    expect(responses(json, 1)).toMatchObject([{ error: true, is_fallback: true, response_text: "eleven" }]);
  });

  test("a named extraction schema and a sentiment condition each make a counted call", async () => {
    const follow_ups = [
      { text: "What went wrong?", condition: "Response_Sentiment: negative" },
      { text: "What went well?", condition: "response_sentiment: positive" },
      { text: "Unasked?", condition: "never" },
    ];
    const usage = { input_tokens: 1000, output_tokens: 1000 };
    const script = ({ prompt }) => ({
      usage,
      text: /tone/.test(prompt) ? "negative" : /JSON/.test(prompt) ? '{"answer": false}' : "No.",
    });
    const instrument = { questions: [{ text: "Good?", extraction_schema: "yes_no", follow_ups }] };
    const { json } = await (await setUp({ script, instrument })).run("--no-synthesis");
    expect(responses(json)).toMatchObject([
      { response: "No.", extraction: { answer: false } },
      { question: "What went wrong?", follow_up: true },
    ]);
    // Four calls each, at $0.15 and $0.60 a million tokens.
    expect(json.rounds[0].results[0]).toMatchObject({ usage: { input_tokens: 4000 }, cost: "$0.0030" });
    expect([json.panelist_cost, json.total_cost]).toEqual(["$0.0060", "$0.0060"]);
  });

  test("variants replace their personas", async () => {
    const script = ({ prompt, index }) =>
      prompt.includes("Rewrite") ? `A somewhat different person, number ${index}.` : undefined;
    const { json } = await (await setUp({ script })).run("--variants 2");
    const names = json.rounds[0].results.map(({ persona }) => persona);
    expect(names).toEqual(["P1 (variant 1)", "P1 (variant 2)", "P2 (variant 1)", "P2 (variant 2)"]);
  });
});

describe("models", () => {
  const modelsOf = (json) => json.rounds[0].results.map(({ model }) => model).join("");

  test.each([
    [10, "a:1,b:3", "aabbbbbbbb"],
    [6, "a:1,b:3", "aabbbb"],
    [4, "a:0.9,b:0.05,c:0.05", "aabc"],
  ])("%i personas are split over %s in blocks", async (count, list, expected) => {
    const { json } = await (await setUp({ personas: people(count) })).run(`--models ${list}`, "");
    expect(modelsOf(json)).toBe(expected);
    expect(json.total_cost).toBe("unknown");
  });

  test("aliases come from the environment and the user's file, and a persona's own model wins", async () => {
    const { run, server } = await setUp({
      personas: [{ name: "A" }, { name: "B", model: "y" }, { name: "C", llm_overrides: { model: "z" } }],
      files: { ".synthpanel/aliases.yaml": "aliases: {x: from-file, y: also-file}" },
      env: { SYNTHPANEL_MODEL_ALIASES: '{"x": "from-env"}' },
    });
    expect(modelsOf((await run("--no-synthesis", "--model x")).json)).toBe("xyz");
    expect(server.requests.map(({ model }) => model).sort()).toEqual(["also-file", "from-env", "z"]);
  });

  test("a persona's own settings reach its requests alone, and its result's id opens a chat", async () => {
    const own = { temperature: 0, top_p: 0.5, max_tokens: 77 };
    const { run, asked, sondage } = await setUp({ personas: [{ name: "Ann", llm_overrides: own }, { name: "Bob" }] });
    const { json } = await run("--temperature 0.9");
    const sent = (name) => {
      const { body, text } = asked().find((request) => request.text.includes(name));
      expect(text).not.toContain("top_p");
      return [body.temperature, body.top_p, body.max_tokens ?? body.max_completion_tokens];
    };
    expect([sent("Ann"), sent("Bob")]).toEqual([
      [0, 0.5, 77],
      [0.9, undefined, 1024],
    ]);
    expect((await sondage(["chat", json.result_id, "--persona", "Bob", "Why?"])).stdout).toContain("By bus.");
  });

  test("a blend mixes shares by weight, and still sums to 1 when a model fails a question", async () => {
    const script = (request) => {
      if (isSynthesis(request)) return undefined;
      if (request.prompt === "Two?" && request.model === "b") return { finish: "refusal" };
      return request.model === "a" && request.text.includes("P1") ? "Tea" : "Coffee";
    };
    const { run } = await setUp({ script, instrument: { questions: ["One?", "Two?"] } });
    const { blend } = (await run("--models a:3,b:1 --blend", "")).json;
    expect(blend.weights).toEqual({ a: 0.75, b: 0.25 });
    expect(blend.questions.map(({ distribution }) => distribution)).toEqual([
      { Tea: 0.375, Coffee: 0.625 },
      { Tea: 0.5, Coffee: 0.5 },
    ]);
  });

  test("an ensemble has no synthesis, and prints its answers", async () => {
    const { run, sondage, server } = await setUp();
    const { json } = await run("--models a,b", "");
    expect(json).toMatchObject({ message: "Ensemble complete", models: ["a", "b"], cost_breakdown: { a: "unknown" } });
    expect(json.per_model_results.b.map(({ persona }) => persona)).toEqual(["P1", "P2"]);
    expect(server.requests).toHaveLength(4);
    expect((await sondage(`${RUN} --models a,b`)).stdout).toContain("P2 (b, cost: unknown)\n  Q: How?\n  A: By bus.");
  });

  test("a profile sets what no flag does", async () => {
    const { run, server } = await setUp({
      files: { "profiles/mine.yaml": "models: a:1,b:1\ntemperature: 0.2\ntop_p: 0.5" },
    });
    const { json } = await run("--profile mine.yaml --temperature 0.9 --synthesis-temperature 0", "--model c");
    expect(server.requests.map(({ body }) => `${body.model} ${body.temperature} ${body.top_p}`)).toEqual([
      "c 0.9 0.5",
      "c 0.9 0.5",
      "c 0 0.5",
    ]);
    expect(json.metadata.profile).toBe("mine");
  });
});

describe("failure and money", () => {
  test.each([
    ["", 0],
    ["--failure-threshold 0.25", 0],
    ["--failure-threshold 0.2", 2],
    ["--failure-threshold 0.2 --strict", 3],
  ])("one empty answer of four, with '%s', exits with %i", async (flags, expected) => {
    const script = (request) => (request.messages[0].content.includes("P1") ? "" : undefined);
    const { run, server } = await setUp({ script, personas: people(4) });
    const { code, json } = await run(flags);
    expect(server.requests.some(isSynthesis)).toBe(expected === 0);
    expect([code, json.run_invalid, json.synthesis === null]).toEqual([expected, expected > 0, expected > 0]);
    expect(json.failure_stats).toEqual({
      total_pairs: 4,
      errored_pairs: 1,
      failure_rate: 0.25,
      failed_panelists: 1,
      errored_personas: ["P1"],
    });
  });

  test("an empty follow-up is no failure under --strict", async () => {
    const script = ({ prompt, text }) => (prompt === "Why?" && text.includes("P1") ? "" : undefined);
    const instrument = { questions: [{ text: "How?", follow_ups: ["Why?"] }] };
    const { code, json } = await (await setUp({ script, instrument })).run("--strict");
    expect([code, json.synthesis.summary]).toEqual([0, "They differ."]);
  });

  test("finishing a result's folder with run brings its file up to date", async () => {
    const { run, sondage, json } = await setUp();
    const { result_id } = (await run("--max-cost 0")).json;
    const stored = `.synthpanel/results/${result_id}`;
    expect(json(`${stored}.json`).status).toBe("incomplete");
    await sondage(`run ${stored}.run`);
    expect(json(`${stored}.json`)).toMatchObject({ status: "complete", synthesis: { summary: "They differ." } });
  });

  test("an ensemble of empty answers, and a failed synthesis, are failures", async () => {
    expect((await (await setUp({ script: () => "" })).run("--models a,b", "")).code).toBe(2);
    const { code, json } = await (await setUp({ script: () => "No JSON here." })).run();
    expect([code, json.synthesis, responses(json)[0].response]).toEqual([2, null, "No JSON here."]);
  });

  test("max_cost in a config is a hard cap, and --resume pays only for the rest", async () => {
    const script = () => ({ text: "Fine.", usage: { input_tokens: 50, output_tokens: 1000 } });
    const { run, server } = await setUp({ script, personas: people(10), files: { "budget.yaml": "max_cost: 0.003" } });
    const { code, json, stderr } = await run("--no-synthesis --config budget.yaml");
    expect(code).toBe(2);
    expect(json).toMatchObject({ run_invalid: true, cost_exceeded: true, halted_at_panelist: server.requests.length });
    expect(json.metadata.cost.total_cost_usd).toBeGreaterThan(0);
    expect(json.metadata.cost.total_cost_usd).toBeLessThanOrEqual(0.003);
    expect(stderr).toContain(`--resume ${json.result_id}`);
    expect((await run(`--no-synthesis --resume ${json.result_id}`)).code).toBe(0);
    expect(server.requests).toHaveLength(10);
  });

  test("NDJSON gives an answer while another is still to come", async () => {
    let release = (_) => {};
    const held = new Promise((resolve) => (release = resolve));
    const { start } = await setUp({ script: (request) => (request.text.includes("P2") ? held : undefined) });
    const { child, done } = start(`${RUN} --model m --no-synthesis --output-format ndjson`);
    child.stdout.on("data", (chunk) => String(chunk).includes('"item_id"') && release("Late."));
    const lines = (await done).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.filter(({ table }) => table === "responses").map(({ row }) => row.response)).toEqual([
      "By bus.",
      "Late.",
    ]);
    expect(lines.at(-1)).toMatchObject({ type: "message", text: "Panel complete", persona_count: 2 });
  });

  test.each([
    ["--models a,b", 1, "--model or --models"],
    ["--blend", 1, "--blend needs --models"],
    ["--variants 21", 1, "at most 20"],
    ["--variants 0", 1, "from 1 to 20"],
    ["--var nothing", 1, "NAME=VALUE"],
    ["--config budget.yaml", 1, 'line 1: "budget_usd" sets no cap'],
    ["--config budget.yaml --profile default", 1, "not both"],
    ["--synthesis-model grok", 1, "XAI_API_KEY"],
    ["--resume ../x", 1, "cannot be an id"],
    ["--legacy-output", 2, "unknown option"],
  ])("%s is refused, with nothing sent or left behind", async (flags, expected, message) => {
    const { run, server, path } = await setUp({
      files: { "budget.yaml": "budget_usd: 1", ".synthpanel/results/.keep": "" },
    });
    const { code, stderr } = await run(flags);
    expect(stderr).toContain(message);
    expect([code, server.requests.length, readdirSync(path(".synthpanel/results"))]).toEqual([expected, 0, [".keep"]]);
  });
});

test("prompt joins its words, takes global flags on either side, and fails with 1", async () => {
  const { sondage, server } = await setUp({
    script: ({ prompt }) => (prompt === "fail" ? { status: 401 } : undefined),
  });
  const { stdout } = await sondage("--model m prompt Say hello --output-format json");
  expect(JSON.parse(stdout)).toMatchObject({ message: "By bus.", model: "m", cost: "unknown" });
  expect(server.requests[0].messages).toEqual([{ role: "user", content: "Say hello" }]);
  await sondage(["prompt", "- a list", "-very odd", "--model=m"]);
  expect(server.requests[1].prompt).toBe("- a list -very odd");
  const failed = await sondage("prompt fail --model m");
  expect([failed.code, failed.stdout]).toEqual([1, ""]);
  expect(failed.stderr).toMatch(/^Error: openai refused access/);
});
