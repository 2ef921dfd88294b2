import { existsSync, readdirSync } from "node:fs";
import { range } from "@sondage/core";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "./cli.ts";
import { branchingSurvey, residents, travelAnswer } from "./studies.ts";

const OPTIONS = ["Disagree", "Neutral", "Agree"];

function study(personas, items, more = {}) {
  return {
    seed: 110,
    model: "tiny:1b",
    panel: residents(personas),
    instrument: {
      items: range(items).map((index) => ({
        id: `q${index}`,
        type: "likert",
        text: `Claim ${index}.`,
        options: OPTIONS,
      })),
    },
    ...more,
  };
}

/** An answer that depends only on the request, and costs $0.001 at `price`. */
const answer = ({ text }) => ({
  text: OPTIONS[[...text].reduce((sum, character) => sum + character.charCodeAt(0), 0) % 3],
  usage: { input_tokens: 100, output_tokens: 10 },
});
const price = { input: 0, output: 100 };

async function setUp(spec, script = answer, options = {}) {
  const server = await startServer(script, options);
  onTestFinished(() => server.close());
  const folder = scratch({ "study.json": spec }, server.env);
  async function run(flags = "", env = {}) {
    const { code, stdout, stderr } = await folder.sondage(`run study.json --output-format json ${flags}`.trim(), env);
    return { code, stderr, summary: stdout ? JSON.parse(stdout) : undefined };
  }
  return { server, ...folder, run, rows: () => folder.read("study.run/responses.csv") };
}

test("a rerun is free, an edit pays for one item, and --offline needs no server", async () => {
  const spec = study(6, 3);
  const { server, run, rows, write } = await setUp(spec);
  expect(await run()).toMatchObject({ code: 0, summary: { counts: { valid: 18 }, usage: { cost_usd: null } } });
  await run();
  expect(server.requests).toHaveLength(18);
  spec.instrument.items[1].text = "Reworded.";
  write("study.json", spec);
  expect((await run("--dry-run")).summary).toMatchObject({ calls: 6, replayed: 12, max_calls: 18 });
  await run();
  expect(server.requests.slice(18).map(({ text }) => text.includes("Reworded."))).toEqual(Array(6).fill(true));
  const before = rows();
  write("study.run/responses.csv", "");
  expect((await run("--offline", { OPENAI_BASE_URL: "" })).code).toBe(0);
  expect([rows(), server.requests.length]).toEqual([before, 24]);
});

test("--dry-run shows the very requests that a run sends, and leaves nothing", async () => {
  const { server, run, path } = await setUp(study(2, 2, { price }));
  const { summary: forecast } = await run("--dry-run");
  expect([forecast.calls, server.stats.received, existsSync(path("study.run"))]).toEqual([4, 0, false]);
  const { summary } = await run();
  const sorted = (requests) => requests.map(({ messages }) => JSON.stringify(messages)).sort();
  expect(sorted(forecast.requests.map(({ request }) => request))).toEqual(sorted(server.requests));
  expect(summary.usage.cost_usd).toBeLessThanOrEqual(forecast.cost_usd.high);
});

test("--max-cost holds across resumes, and refuses to start without a price", async () => {
  const { server, run, write } = await setUp(study(20, 2));
  const refused = await run("--max-cost 1");
  expect([refused.code, server.stats.received]).toEqual([1, 0]);
  expect(refused.stderr).toContain("price:");
  write("study.json", study(20, 2, { price, settings: { max_tokens: 10 } }));
  for (const _ of range(2)) {
    const { code, summary } = await run("--max-cost 0.0105");
    expect([code, summary.usage.cost_usd, summary.counts.valid, summary.counts.pending]).toEqual([2, 0.01, 10, 30]);
  }
  expect(await run("--max-cost 1")).toMatchObject({ code: 0, summary: { usage: { calls: 40, cost_usd: 0.04 } } });
});

test("a study over the call limit needs --yes, and --max-concurrent is kept to", async () => {
  const { server, run } = await setUp(study(10, 3), answer, { latencyMs: 10 });
  expect([(await run("--max-calls 20")).code, server.stats.received]).toEqual([1, 0]);
  expect((await run("--max-calls 20 --yes --max-concurrent 2")).code).toBe(0);
  expect(server.stats.most_in_flight).toBe(2);
});

test("--yes lifts the default limit for a run and for its resume", async () => {
  const { run } = await setUp(study(1001, 5), answer);
  expect((await run("--model demo")).code).toBe(1);
  for (const _ of ["run", "resume"]) {
    expect(await run("--model demo --yes")).toMatchObject({ code: 0, summary: { usage: { calls: 5005 } } });
  }
});

test("a bad key fails once, and is named but never shown", async () => {
  const { server, run, read } = await setUp(study(20, 2), answer, { key: "the-right-key" });
  const { code, stderr, summary } = await run("", { OPENAI_API_KEY: "the-wrong-key" });
  expect([code, server.stats.received, summary.counts.valid]).toEqual([2, 1, 0]);
  expect(stderr).toContain("OPENAI_API_KEY");
  const written = ["run.sqlite", "summary.json", "report.html", "responses.csv"].map((name) =>
    read(`study.run/${name}`),
  );
  expect([stderr, ...written].join()).not.toContain("the-wrong-key");
});

test("Ctrl-C after 7 of 20 answers leaves valid outputs, a second process is refused, and 13 remain", async () => {
  let other: { code: number; stderr: string };
  const { server, run, start, json } = await setUp(study(10, 2), async (request) => {
    if (request.index === 6) {
      other = await run();
      running.child.kill("SIGINT");
      await new Promise((resolve) => running.child.stderr.once("data", resolve).resume());
    }
    return answer(request);
  });
  const running = start("run study.json --max-concurrent 1");
  expect((await running.done).code).toBe(130);
  expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining("Another run is writing") });
  expect(json("study.run/summary.json")).toMatchObject({ status: "incomplete", counts: { valid: 7, pending: 13 } });
  expect([(await run()).summary.counts.valid, server.requests.length]).toEqual([20, 20]);
});

test.each(["openai:tiny", "anthropic:tiny"])("%s: a batch gives the rows of a live run", async (model) => {
  const { server, run, sondage, rows, read } = await setUp(study(4, 2, { model, price }), answer, {
    manualBatches: true,
  });
  expect(await run("--batch")).toMatchObject({ code: 0, summary: { status: "waiting", counts: { pending: 8 } } });
  expect((await sondage("batch status study.run")).stdout).toContain("in_progress");
  expect((await sondage("batch cancel study.json")).code).toBe(0);
  await run("--batch");
  await server.batches[1].end();
  const fetched = await sondage("batch fetch study.run --output-format json");
  expect(JSON.parse(fetched.stdout)).toMatchObject({ status: "complete", usage: { calls: 8, cost_usd: 0.004 } });
  await run("--out live");
  expect([rows(), server.batches.length]).toEqual([read("live/responses.csv"), 2]);
});

test("a study of several rounds goes in waves, and ends in the rows of a live run", async () => {
  const spec = branchingSurvey("openai:tiny");
  const [way, why, next] = spec.instrument.items;
  const route_when = [{ if: { field: "summary", op: "matches", value: "." }, goto: "later" }, { else: "__end__" }];
  spec.instrument = {
    rounds: [
      { id: "now", items: [way, why], route_when },
      { id: "later", items: [next] },
    ],
  };
  const script = (request) => (request.schema?.properties.summary ? undefined : travelAnswer(request));
  const { server, run, rows, read, json } = await setUp(spec, script);
  const statuses = [];
  while (statuses.at(-1) !== "complete" && statuses.length < 15) statuses.push((await run("--batch")).summary.status);
  expect(statuses).toEqual([...Array(server.batches.length).fill("waiting"), "complete"]);
  expect(server.batches.length).toBeGreaterThanOrEqual(4);
  const batched = server.requests.filter(({ batch }) => batch).length;
  expect(batched).toBe(server.requests.length);
  await run("--out live");
  expect([rows(), server.requests.length]).toEqual([read("live/responses.csv"), 2 * batched]);
  expect(json("live/summary.json").estimates.map(({ term }) => term)).toContain("next");
});

test("a run killed as its batch is created never submits it again", async () => {
  function spoil(method, path) {
    if (method !== "POST" || path !== "/v1/batches") return undefined;
    running.child.kill("SIGKILL");
    return { fault: "stall" };
  }
  const { server, run, start } = await setUp(study(4, 2), answer, { spoil });
  const running = start("run study.json --batch");
  await running.done;
  expect((await run("--batch")).summary).toMatchObject({ status: "waiting", batches: [{ id: "batch_1" }] });
  expect((await run("--batch")).summary).toMatchObject({ status: "complete", counts: { valid: 8 } });
  expect([server.batches.length, server.requests.length]).toEqual([1, 8]);
});

test("a full disk stops the spending with a plain message, and the same command finishes the run", async () => {
  const { server, run, start, rows, read } = await setUp(study(100, 3));
  // No file may grow past 1,000 blocks of 512 bytes.
  const cramped = ["sh", "-c", 'ulimit -f 1000 && exec "$@"', "sh"];
  const { code, stderr } = await start("run study.json --max-concurrent 4", {}, cramped).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining("free disk space")]);
  expect(stderr).not.toContain("    at ");
  expect(server.requests.length).toBeGreaterThan(0);
  expect(server.requests.length).toBeLessThan(300);
  expect((await run()).code).toBe(0);
  expect(server.requests.length).toBeLessThanOrEqual(300 + 8);
  await run("--out roomy");
  expect(rows()).toBe(read("roomy/responses.csv"));
});

test("the cap counts the calls that were in flight at a kill", async () => {
  const spec = study(20, 2, { price, settings: { max_tokens: 10 } });
  const { server, run, start } = await setUp(spec, (request) => {
    if (request.index === 10) running.child.kill("SIGKILL");
    return answer(request);
  });
  const running = start("run study.json --max-cost 0.0305 --max-concurrent 4");
  await running.done;
  const { code, summary } = await run("--max-cost 0.0305");
  expect([code, summary.stopped.reason]).toEqual([2, "cap"]);
  expect(server.requests.length).toBeLessThanOrEqual(30);
  expect(summary.counts.valid).toBeGreaterThanOrEqual(30 - 8);
});

test("a folder that holds something else is refused and left alone", async () => {
  const { server, run, write, path } = await setUp(study(2, 1));
  write("thesis/chapter.txt", "Mine.");
  const { code, stderr } = await run("--out thesis");
  expect([code, server.stats.received, readdirSync(path("thesis"))]).toEqual([1, 0, ["chapter.txt"]]);
  expect(stderr).toContain("not a run folder");
});

test("an edit also pays for the calls that quote the edited item, and no others", async () => {
  const spec = branchingSurvey("openai:tiny");
  const { server, run, write } = await setUp(spec, () => "tram");
  await run();
  spec.instrument.items[1].text = "Reworded?";
  write("study.json", spec);
  await run();
  expect(server.requests.slice(150).map(({ text }) => text.includes("Reworded?"))).toEqual(Array(100).fill(true));
});

test("reasoning tokens are paid for as output", async () => {
  const usage = { input_tokens: 1000, output_tokens: 2000, reasoning_tokens: 1900 };
  const { run } = await setUp(study(10, 1, { price: { input: 1, output: 4 } }), () => ({ text: "Agree", usage }));
  expect((await run()).summary.usage).toMatchObject({ cost_usd: 0.09, reasoning_tokens: 19_000 });
});

test("a model with no price is given none, and the total is marked incomplete", async () => {
  const prices = { a: { input: 1, output: 1 }, b: { input: 10, output: 10 } };
  const spec = study(3, 1, { model: undefined, models: { a: 1, b: 1, c: 1 }, price: prices });
  const { run } = await setUp(spec, () => ({ text: "Agree", usage: { input_tokens: 99_990, output_tokens: 10 } }));
  const { usage } = (await run()).summary;
  expect(usage.by_model.map(({ cost_usd }) => cost_usd)).toEqual([0.1, 1, null]);
  expect(usage).toMatchObject({ cost_usd: null, known_cost_usd: 1.1, cost_complete: false });
});

test("replicates are each asked, and a rerun asks none", async () => {
  const spec = study(1, 0, { replicates: 5, instrument: { items: [{ id: "say", type: "open", text: "Count." }] } });
  const { server, run, rows } = await setUp(spec, ({ index }) => `Reply ${index}`);
  await run();
  const first = rows();
  await run();
  expect([new Set(first.match(/Reply \d/g)).size, server.requests.length, rows()]).toEqual([5, 5, first]);
});

test.each(["", "/v1"])("a local server at its address plus %j gets the id intact, and no key", async (suffix) => {
  const { server, run } = await setUp(study(2, 1));
  const env = { OPENAI_BASE_URL: server.url + suffix, ANTHROPIC_API_KEY: "anthropic-secret" };
  expect((await run("", env)).summary.counts.valid).toBe(2);
  for (const { path, body, headers } of server.requests) {
    expect([path, body.model, body.tools, headers.authorization]).toEqual([
      "/v1/chat/completions",
      "tiny:1b",
      undefined,
      undefined,
    ]);
    expect(JSON.stringify(headers)).not.toContain("secret");
  }
});

test("empty replies and server errors are never a success", async () => {
  const spec = study(4, 1, { model: undefined, models: { mute: 1, broken: 1 } });
  const { run } = await setUp(spec, ({ model }) => (model === "mute" ? "" : { status: 500 }));
  const { code, summary } = await run();
  expect([code, summary.status, summary.counts.valid, summary.counts.invalid]).toEqual([2, "incomplete", 0, 2]);
});

test("an embedding model whose provider has none is refused before any answer is paid for", async () => {
  const spec = study(2, 1);
  Object.assign(spec.instrument, { elicit: "similarity", embedding_model: "anthropic:tiny" });
  const { server, run } = await setUp(spec);
  const { code, stderr } = await run();
  expect([code, server.stats.received, stderr]).toEqual([1, 0, expect.stringContaining("no embeddings")]);
});

test("doctor says which model is not served, and asks no model anything", async () => {
  const { server, sondage } = await setUp({}, answer, { models: ["tiny:1b"] });
  expect((await sondage("doctor tiny:1b")).code).toBe(0);
  const { code, stdout } = await sondage("doctor tiny:2b");
  expect([code, server.stats.received]).toEqual([1, 0]);
  expect(stdout).toContain('Did you mean "tiny:1b"?');
});
