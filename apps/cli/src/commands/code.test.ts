import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";

const files = {
  "answers.csv":
    "email;age;Comment;mine\na@x;young;Too dear;price\nb@x;young;Shady lot;trust\nc@x;old;Dear and shady;price\nd@x;old;;\n",
  "codes.csv": "Code,Description\nprice,What it costs\ntrust,\n",
};
const command = "code answers.csv --codebook codes.csv --model openai:tiny --output-format json";

async function setUp() {
  const cues = { price: /dear/i, trust: /shady/i };
  const server = await startServer(({ prompt }) =>
    Object.keys(cues)
      .filter((code) => cues[code].test(prompt))
      .join(", "),
  );
  onTestFinished(() => server.close());
  return { server, project: scratch(files, server.env) };
}

test("a table is coded, split and compared with people's codes; other columns go nowhere", async () => {
  const { server, project } = await setUp();
  const { code, stdout } = await project.sondage(`${command} --by age --human mine`);
  const summary = JSON.parse(stdout);
  const estimate = (quantity, level, group = null) =>
    summary.estimates.find((row) => row.quantity === quantity && row.level === level && row.group === group).estimate;

  expect(code).toBe(0);
  expect(summary).toMatchObject({ synthetic: false, model_labelled: true, counts: { valid: 3, skipped: 1 } });
  expect([
    estimate("share", "price", "age=young"),
    estimate("precision", "trust"),
    estimate("recall", "trust"),
  ]).toEqual([0.5, 0.5, 1]);
  expect(project.read("answers-codes.run/codes.csv")).toMatch(/3,old,Dear and shady,valid,"?price; trust"?,1,1/);
  expect(JSON.stringify(server.requests) + project.read("answers-codes.run/run.sqlite")).not.toContain("a@x");
});

test("another split, or a new row at the top, pays for no text twice", async () => {
  const { server, project } = await setUp();
  await project.sondage(command);
  project.write("answers.csv", files["answers.csv"].replace("a@x", "z@x;old;So dear;\na@x"));
  await project.sondage(`${command} --by age`);
  expect(server.requests).toHaveLength(4);
});

test.each([
  ["--by agee", 'Did you mean "age"'],
  ["--weights age", "is not a number"],
  ["--human age", "not in the codebook"],
  ["--cluster mine", "line 5"],
  ["--max-calls 2", "--yes"],
  ["--max-cost 1", "price"],
])("%s is refused before any call", async (flags, message) => {
  const { server, project } = await setUp();
  const { code, stderr } = await project.sondage(`${command} ${flags}`);
  expect([code, server.requests.length]).toEqual([1, 0]);
  expect(stderr).toContain(message);
});

test("a transcript is not taken for a table of texts, and answers with colons still are", async () => {
  const { sondage } = scratch({
    ...files,
    "talk.txt": "Moderator: Why?\nAnn: Price.\nBo: Trust.\nAnn: Both.\n",
    "list.txt": "text\nPrice: too dear\nShady lot\nFine\n",
  });
  const code = (file) => sondage(`code ${file} --model demo --codebook codes.csv`);
  expect(await code("talk.txt")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("transcript talk.txt --out"),
  });
  expect((await code("list.txt")).stdout).toContain("3 valid");
});

test("a saved run's turns are coded with a drafted codebook, by the personas' attributes", async () => {
  const project = scratch();
  await project.sondage("demo focus-group --out demo.run");
  await project.sondage("code demo.run --model demo --draft --out draft.run");
  const { stdout } = await project.sondage(
    "code demo.run --model demo --codebook draft.run/codebook.csv --by travel --output-format json",
  );
  const { synthetic, estimates } = JSON.parse(stdout);
  expect(synthetic).toBe(true);
  expect(estimates.slice(0, 3)).toMatchObject([
    { group: null, n: 2 },
    { group: "travel=bus" },
    { group: "travel=car" },
  ]);
  expect(estimates[0].count).toBeGreaterThan(0);
});

test("a saved survey's open answers are coded, by item and by the personas' attributes", async () => {
  const items = ["why", "how"].map((id) => ({ id, type: "open", text: `Tell us ${id}.` }));
  const panel = { n: 10, margins: { age: { young: 1, old: 1 } }, template: "Someone {age}." };
  const server = await startServer(({ text }) => (text.includes("Someone young") ? "It takes time." : "No idea."));
  onTestFinished(() => server.close());
  const files = {
    "study.json": { model: "openai:tiny", panel, instrument: { items } },
    "book.csv": "name\ntime\nmoney\n",
  };
  const project = scratch(files, server.env);
  await project.sondage("run study.json");
  const { stdout } = await project.sondage(
    "code study.run --model demo --codebook book.csv --by age --output-format json",
  );
  const shares = JSON.parse(stdout).estimates.filter((row) => row.level === "time");
  expect(Object.fromEntries(shares.map(({ group, estimate, n }) => [group, [estimate, n]]))).toEqual({
    null: [0.5, 10],
    "item_id=why": [0.5, 10],
    "item_id=how": [0.5, 10],
    "age=young": [1, 5],
    "age=old": [0, 5],
  });
});

test.each([
  ["turns.csv", "kind: focus-group\ntopic: buses\ngroups: 2\nguide: [Who gains?, Why so?]", ""],
  [
    "responses.csv",
    "replicates: 2\npanel: {personas: us-adults, n: 8}\ninstrument: {items: [{id: why, type: open, text: Why?}]}",
    " --question Why",
  ],
])("a run, its study file and its %s give the same counts and intervals", async (table, study, question) => {
  const server = await startServer(({ prompt }) => (prompt.length % 2 === 0 ? "trust" : "none"));
  onTestFinished(() => server.close());
  const project = scratch({ "s.yaml": `seed: 1\nmodel: demo\n${study}`, "codes.csv": "code\ntrust\n" }, server.env);
  await project.sondage("run s.yaml");
  const shares = async (data, out) => {
    const flags = `--codebook codes.csv --model openai:tiny${question} --out ${out} --output-format json`;
    return JSON.parse((await project.sondage(`code ${data} ${flags}`)).stdout).estimates;
  };
  const [own, ...others] = await Promise.all([
    shares("s.run", "a"),
    shares("s.yaml", "b"),
    shares(`s.run/${table}`, "c"),
  ]);
  expect(own[0].estimate).toBeGreaterThan(0);
  expect(others).toEqual([own, own]);
  expect(new Set(server.requests.map(({ prompt }) => prompt)).size).toBe(server.requests.length / 3);
});
