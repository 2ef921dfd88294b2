import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";

const json = async (run) => JSON.parse((await run).stdout);
const texts =
  "id,condition,text\n007,warm,=Hello there my friend.\n008,warm,How good to see you.\n009,cold,State your business now.\n010,cold,Do not be so cold.\n";

test("the demo finds its planted faults, and labels its ratings as simulated", async () => {
  const { sondage, read } = scratch();
  const summary = await json(sondage("demo materials --out run --output-format json"));
  expect(summary).toMatchObject({
    status: "complete",
    simulated: true,
    counts: { valid: 216 },
    checks: { n_texts: 24 },
  });
  expect(summary.attention.map((each) => each.material_id)).toEqual(
    expect.arrayContaining(["economic.official.3", "moral.resident.2", "moral.resident.4"]),
  );
  expect(read("run/report.html")).toContain("Simulated people");

  const again = await json(sondage("materials ratings run/responses.csv --target moral=duty --output-format json"));
  expect(again).toMatchObject({ simulated: true, recovery: [summary.model_ratings.recovery[1]] });
});

test("a study writes, repairs and rates, and a second run pays for nothing", async () => {
  let written = 0;
  const server = await startServer(({ text }) => {
    if (text.includes("<text>")) return text.includes("friend") ? "6" : "2";
    const opening = ++written === 1 ? "A warm word" : "Word";
    return `${opening} ${written} for ${text.includes("kindly") ? "a friend" : "the desk"}.`;
  });
  onTestFinished(() => server.close());
  const study = {
    kind: "materials",
    seed: 1,
    factors: { tone: { warm: "kindly", cold: "curtly" } },
    generate: { prompt: "Greet someone {tone}.", versions: 2, models: ["openai:writer"] },
    repair: 1,
    dimensions: { warmth: "How warm is it?" },
    targets: { warm: "warmth" },
    raters: { n: 1, models: ["openai:reader"] },
  };
  const { sondage, read } = scratch({ "study.json": study }, server.env);
  expect(await json(sondage("run study.json --model demo --out offline --output-format json"))).toMatchObject({
    models: ["demo"],
  });
  expect(written).toBe(0);

  const summary = await json(sondage("run study.json --output-format json"));
  expect(summary).toMatchObject({ usage: { calls: 9 }, model_ratings: { recovery: [{ margin: 4 }] } });
  expect(read("study.run/retired.csv")).toContain("A warm word");
  expect(await json(sondage("run study.json --output-format json"))).toEqual(summary);
});

test("check reports on anyone's texts, and fails only when asked to", async () => {
  const { sondage } = scratch({ "texts.csv": texts });
  expect(await sondage("materials check texts.csv")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('It says "cold"'),
  });
  expect((await sondage("materials check texts.csv --strict")).code).toBe(2);
});

test("a validated set becomes a survey's stimuli, without the texts that need attention", async () => {
  const items = [{ id: "close", type: "likert", text: "Close the street.", experiment: "argument" }];
  const survey = (experiment) => ({
    model: "demo",
    panel: { personas: "us-adults", n: 48 },
    instrument: { experiments: [{ id: "argument", ...experiment }], items },
  });
  const project = scratch({
    "run.json": survey({ stimuli: "texts.run" }),
    "some.json": survey({ stimuli: "texts.run/materials.csv", factors: { frame: ["health", "moral"] } }),
    "own.json": survey({ stimuli: "own.csv" }),
    "own.csv": "condition,frame,who,text\na / x,a,x,It costs {price}.\na / y,a,y,Two.\nb / x,b,x,Three.\n",
  });
  await project.sondage("demo materials --out texts.run");
  expect((await project.sondage("run run.json")).stderr).toMatch(/Left out 4 texts .* economic.official.3/);
  const shown = new Set(project.read("run.run/responses.csv").match(/\w+\.\w+\.\d/g));
  expect([shown.size, shown.has("economic.official.3")]).toEqual([20, false]);

  const contrasts = async (name) => {
    const { estimates } = JSON.parse((await project.sondage(`run ${name}.json --output-format json`)).stdout);
    return new Set(
      estimates
        .filter((row) => row.reference && Object.keys(row.by).length === 1)
        .map((row) => `${row.group} - ${row.reference}`),
    );
  };
  expect(await contrasts("some")).toEqual(new Set(["frame=moral - health"]));
  // With a cell missing, the cells are compared as arms.
  expect(await contrasts("own")).toEqual(new Set(["arm=a / y - a / x", "arm=b / x - a / x"]));
});

test("sheets never overwrite, and come back with their ids", async () => {
  const { sondage, read, write } = scratch({ "texts.csv": texts });
  const command = "materials sheets texts.csv --dimension warmth=Warm? --scale 1,5 --out task --output-format json";
  const { sheets, key } = await json(sondage(command));
  expect([sheets, key]).toEqual([["task_coder_1.csv"], "task_key.csv"]);
  expect(read(sheets[0])).toContain("'=Hello");
  write(
    sheets[0],
    read(sheets[0])
      .replace(/friend\.,coder_1,/, "$&5")
      .replace(/now\.,coder_1,/, "$&five"),
  );
  const filled = read(sheets[0]);
  expect(await sondage(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("already exists") });
  expect((await sondage(`materials import ${sheets[0]} --key ${key} --out texts.csv`)).code).toBe(1);
  expect(read(sheets[0])).toBe(filled);

  const { stdout, stderr } = await sondage(`materials import ${sheets[0]} ${key} --key ${key}`);
  expect(stdout).toContain("1 valid, 2 blank, 1 unreadable");
  expect(stderr).toMatch(/task_coder_1.csv, line \d, column "warmth": "five"/);
  expect(read("ratings.csv")).toContain("007,warm,coder_1,warmth,5");

  write("own.csv", "material_id,condition,rater,dimension,rating\n007,warm,me,warmth,4\n");
  write("headings.csv", "material_id,text,rater,warmth\n");
  const refusal = async (args) => (await sondage(`materials import ${args} --key ${key}`)).stderr;
  expect(await refusal(`${sheets[0]} --out own.csv`)).toContain("not an earlier import");
  expect(await refusal("headings.csv")).toContain("No sheet has a row");
});

test("ratings on the target alone do not clear a set of other differences", async () => {
  const rows = ["a1;a;x;d;6,5", "a2;a;x;d;7", "a3;a;x;d;", "b1;b;x;d;2,5", "b2;b;x;d;2"];
  const { sondage } = scratch({ "r.csv": ["material_id;condition;rater;dimension;rating", ...rows].join("\n") });
  const { stdout } = await sondage("materials ratings r.csv --target a=d");
  expect(stdout).toMatch(/may in other ways.*a, on d +4\.50/s);
});

// Shrout and Fleiss (1979), table 2.
test("reliability gives the published ICCs", async () => {
  const table = "target;a;b;c;d\n1;9;2;5;8\n2;6;1;3;2\n3;8;4;6;8\n4;7;1;2;6\n5;10;5;6;9\n6;6;2;4;7\n";
  const { estimates } = await json(
    scratch({ "t.csv": table }).sondage("reliability t.csv --unit target --output-format json"),
  );
  const iccs = estimates
    .filter((row) => row.quantity === "icc")
    .map((row) => `${row.level} ${row.estimate.toFixed(2)}`);
  expect(iccs).toEqual(["ICC1 0.17", "ICC2 0.29", "ICC3 0.71", "ICC1k 0.44", "ICC2k 0.62", "ICC3k 0.91"]);
});
