import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { scratch } from "../../../test/cli.ts";
import { eventually, gate, launch, provider, survey } from "./studio.ts";

const paid = survey({ model: "openai:small", price: { input: 1000, output: 1000 } });

async function start({ ask }, more = {}) {
  const { version, max_calls } = await ask("/run/forecast?study=s.json");
  return ask("/run?study=s.json", { body: { version, max_calls, max_cost: null, ...more } });
}

async function run(studio, more = {}) {
  await start(studio, more);
  await eventually(async () => (await studio.ask("/run?study=s.json")).state).not.toBe("running");
  return studio.ask("/run?study=s.json");
}

test("it answers only with its token, under its own name and to its own page", async () => {
  const { origin, token } = await launch();
  const status = (headers, path = "/api/workspace") =>
    new Promise((resolve) =>
      request(origin + path, { headers }, (response) => resolve(response.resume().statusCode)).end(),
    );
  const authorization = `Bearer ${token}`;
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await status({ authorization, origin })).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: "Bearer another" })).toBe(401);
  expect(await status({ authorization, origin: "https://example.test" })).toBe(403);
  expect(await status({ authorization, origin: "null" })).toBe(403);
  expect(await status({ authorization, host: `example.test:${new URL(origin).port}` })).toBe(403);
  expect(await status({ host: "example.test" }, "/")).toBe(403);

  const page = await fetch(origin);
  expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
  const html = await page.text();
  expect(html).not.toContain(token);
  expect((await fetch(origin + html.match(/src="(.+?)"/)[1])).headers.get("content-type")).toContain("javascript");
});

test("a port that is taken is named", async () => {
  const studio = await launch();
  const { port } = new URL(studio.origin);
  expect(await studio.sondage(`studio --no-open --port ${port}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is taken`),
  });
});

test("no path leads outside the workspace, or to a hidden file", async () => {
  const outside = scratch({ "s.json": survey(), "people.csv": "job\nnurse\n" });
  const studio = await launch({
    ".env": "SOME_KEY=hidden-value\nOTHER_KEY=hidden-value\n",
    ".config/s.json": survey(),
    "far.json": survey({ panel: { data: outside.path("people.csv") } }),
    "hidden.json": survey({ panel: { data: ".env" } }),
  });
  symlinkSync(outside.folder, studio.path("link"));
  for (const study of [outside.path("s.json"), "../s.json", "link/s.json", ".config/s.json"]) {
    await expect(studio.ask(`/study?study=${study}`)).rejects.toThrow(/outside the workspace|is hidden/);
  }
  await expect(studio.ask("/study/files?study=link/s.json&name=a.csv", { body: "a" })).rejects.toThrow(/outside/);
  expect((await studio.ask("/study/check?study=far.json")).problems[0].message).toContain("outside the workspace");
  expect((await studio.ask("/study/check?study=hidden.json")).problems[0]?.message).toContain("is hidden");
});

test("an upload never replaces a file, and has limits of kind and size", async () => {
  const { ask, api, read, path } = await launch({ "s.json": survey(), "people.csv": "old" });
  const upload = (name) => ask(`/study/files?study=s.json&name=${name}`, { body: "new" });
  expect(await upload("people.csv")).toEqual({ name: "people-2.csv" });
  expect(read("people.csv")).toBe("old");
  expect(await upload("../up.csv")).toEqual({ name: "up.csv" });
  await expect(upload("plugin.js")).rejects.toThrow(/ends in \.csv/);
  expect((await api("/workspace/import?name=big.yaml", { body: new Uint8Array(6 * 2 ** 20) })).status).toBe(413);
  await expect(ask("/workspace/import?name=cut.qsf", { body: "{" })).rejects.toThrow(/cut short/);
  expect(existsSync(path("cut"))).toBe(false);
});

test("saves that arrive out of order leave the latest, and another editor must have seen it", async () => {
  const { ask, api, read } = await launch({ "s.yaml": "title: a\n" });
  const { version: base } = await ask("/study?study=s.yaml");
  const save = (text, editor, number) =>
    api("/study?study=s.yaml", { method: "PUT", body: { text, base, editor, number } });
  await save("title: abc\n", "one", 2);
  await save("title: ab\n", "one", 1);
  expect((await save("title: z\n", "two", 1)).status).toBe(409);
  expect(read("s.yaml")).toBe("title: abc\n");
});

test("a run keeps to its cap and to the file that was forecast, and no key reaches the page", async () => {
  const { server, key, env } = await provider(() => "1");
  const studio = await launch({ "s.json": paid }, env);
  await expect(start(studio, { version: "older" })).rejects.toThrow(/has changed/);
  await expect(studio.ask("/run/reanalyse?study=s.json", { body: {} })).rejects.toThrow(/20 new calls/);
  expect(server.requests).toHaveLength(0);

  const job = await run(studio, { max_cost: 0.4 });
  expect(job).toMatchObject({ state: "incomplete", message: expect.stringContaining("cap") });
  expect(studio.json("s.run/summary.json").usage.cost_usd).toBeLessThanOrEqual(0.4);
  const { suggested_cap } = await studio.ask("/run/forecast?study=s.json");
  expect((await run(studio, { max_cost: suggested_cap })).state).toBe("complete");
  expect(server.requests).toHaveLength(20);

  const views = [
    "/workspace",
    "/workspace/models",
    "/results/report?run=s.run",
    "/results/answer?run=s.run&table=responses&index=0",
  ];
  const seen = JSON.stringify(await Promise.all(views.map((view) => studio.ask(view))));
  expect(seen).toContain("openai:small");
  expect(seen).not.toContain(key);
});

test("stopping the studio saves the answers in flight", async () => {
  const { held, release } = gate();
  const { server, env } = await provider(() => held.then(() => "1"));
  const studio = await launch({ "s.json": paid }, env);
  await start(studio);
  await eventually(() => server.requests.length).toBeGreaterThan(0);
  let said = "";
  studio.child.stderr.on("data", (chunk) => (said += chunk));
  const stopped = studio.stop();
  await eventually(() => said).toContain("Stopping");
  release();
  expect((await stopped).code).toBe(0);
  expect(studio.json("s.run/summary.json").counts.valid).toBe(server.requests.length);
});

test("a forecast follows every file that the study names, and the run so far", async () => {
  const items = (...ids) => ({ items: ids.map((id) => ({ id, type: "choice", text: id, options: ["cat", "dog"] })) });
  const studio = await launch({ "s.json": survey({ instrument: "q.json" }), "q.json": items("a") });
  const names = "study=s.json&questionnaire=q.json";
  const forecast = () => studio.ask(`/run/forecast?${names}`);
  const { version, calls } = await forecast();
  expect(calls).toBe(20);
  studio.write("q.json", items("a", "b"));
  expect(await forecast()).toMatchObject({ calls: 40, replayed: 0 });
  const agreed = { version, max_calls: 1000, max_cost: null };
  await expect(studio.ask(`/run?${names}`, { body: agreed })).rejects.toThrow(/has changed/);
  await run(studio);
  expect(await forecast()).toMatchObject({ calls: 0, max_calls: 0, replayed: 40 });
  studio.write("q.json", items("a", "b", "c"));
  expect(await forecast()).toMatchObject({ calls: 20, replayed: 40 });
});

test("a report names its data as the workspace does, and not by its place on this machine", async () => {
  const panel = { data: "people.csv", columns: ["job"] };
  const studio = await launch({ "s.json": survey({ panel }), "people.csv": "job\nnurse\nbaker\n" });
  await run(studio);
  expect(studio.read("s.run/report.html")).toContain("people.csv");
  for (const file of ["report.html", "run.sqlite"]) expect(studio.read(`s.run/${file}`)).not.toContain(studio.folder);
});

test("results are the journal's, whatever became of the files beside it", async () => {
  const studio = await launch({ "s.json": survey() });
  await studio.sondage("run s.json");
  for (const name of ["edited", "bare"]) cpSync(studio.path("s.run"), studio.path(name), { recursive: true });
  const summary = studio.json("s.run/summary.json");
  const estimates = summary.estimates.map((each) => ({ ...each, estimate: 0.123 }));
  studio.write("edited/summary.json", { ...summary, estimates });
  rmSync(studio.path("bare/summary.json"));
  const report = await studio.ask("/results/report?run=bare");
  for (const name of ["s.run", "edited"]) {
    expect(await studio.ask(`/results/report?run=${name}`)).toEqual(report);
    expect(await studio.ask(`/results/download?run=${name}&what=summary&format=json`)).toEqual(summary);
  }
});

test("every export is marked as simulated, in its name and inside", async () => {
  const studio = await launch({ "s.json": survey() });
  await run(studio);
  const tables = ["csv", "json", "sav", "parquet", "codebook.csv"].flatMap((format) => [
    `table&format=${format}`,
    `wide&format=${format}`,
  ]);
  for (const what of [
    ...tables,
    "report&format=md",
    "methods&format=html",
    "summary&format=json",
    "replication&format=zip",
  ]) {
    const response = await studio.api(`/results/download?run=s.run&table=responses&what=${what}`);
    expect(response.headers.get("content-disposition"), what).toContain("-simulated.");
    if (!what.endsWith("zip")) expect(await response.text(), what).toMatch(/simulated/i);
  }
});
