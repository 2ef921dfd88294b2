import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";

const study = `kind: focus-group
seed: 1
model: openai:tiny
topic: trams
panel: {personas: [Keeps eleven geese., Drives a van., Walks everywhere.]}
guide: [Why?, How?, When?]
flow: round_robin
probes: 0
themes: false
`;

async function serve(script) {
  const server = await startServer(script);
  onTestFinished(() => server.close());
  return server;
}

const spoken = (project) => project.json("turns.json").turns.filter((turn) => !turn.is_moderator);

test("a group killed midway resumes with its earlier turns intact and unpaid", async () => {
  let first: ReturnType<ReturnType<typeof scratch>["start"]>;
  const server = await serve(({ index }) => {
    if (index !== 4) return `Remark ${index}.`;
    first.child.kill("SIGKILL");
    return { fault: "stall" };
  });
  const project = scratch({ "study.yaml": study }, server.env);
  first = project.start("run study.yaml");
  const killed = await first.done;
  expect(killed.code).toBeNull();
  expect(killed.stderr).toMatch(/P1:\s+Remark 3\./);

  expect((await project.sondage("run study.yaml")).code).toBe(0);
  await project.sondage("transcript study.run --out turns.json");
  expect(spoken(project).map((turn) => turn.text)).toEqual([0, 1, 2, 3, 5, 6, 7, 8, 9].map((n) => `Remark ${n}.`));
  expect(server.requests).toHaveLength(10);
  expect(server.requests[5].body).toEqual(server.requests[4].body);
});

test.each([
  ["counts scores and second attempts", { input_tokens: 10, output_tokens: 1 }, [430, 11]],
  ["is unknown, and never too low, when a provider leaves it out", null, [null, null]],
])("usage %s", async (_, usage, [input_tokens, output_tokens]) => {
  const server = await serve(({ index, schema }) => {
    if (schema) return { text: "9", usage };
    return { text: "Hm.", finish: index === 3 ? "length" : "stop", usage: { input_tokens: 100, output_tokens: 2 } };
  });
  const desire = study.replace("round_robin", "desire_based").replace("Why?, How?, When?", "Why?");
  const { stdout } = await scratch({ "study.yaml": desire }, server.env).sondage("run study.yaml --output-format json");
  expect(JSON.parse(stdout).usage).toMatchObject({ calls: 7, input_tokens, output_tokens });
});

test("a model that says nothing fails the run, and no themes are sought", async () => {
  const server = await serve(() => "");
  const project = scratch({ "study.yaml": study.replace("themes: false", "") }, server.env);
  expect((await project.sondage("run study.yaml")).code).toBe(2);
  expect(project.json("study.run/summary.json")).toMatchObject({
    counts: { valid: 0 },
    synthesis: { status: "skipped" },
  });
});

test("more seats than rows reuse whole rows, and a filter keeps each row's answers with it", async () => {
  const project = scratch({
    "people.csv": "age,pet,town\n20,cat,A\n50,emu,B\n70,dog,A\n",
    "study.yaml":
      "kind: focus-group\nseed: 110\nmodel: demo\ntopic: pets\npanel: {data: people.csv, n: 5, columns: [age, pet], where: {town: A}}",
  });
  await project.sondage("run study.yaml");
  await project.sondage("export study.run --table participants --out seats.json");
  const seats = project.json("seats.json").map(({ persona }) => persona.match(/\d+|cat|dog|emu/g).join());
  expect(seats).toHaveLength(5);
  expect(new Set(seats)).toEqual(new Set(["20,cat", "70,dog"]));
});

test("in the demo's report each quotation links to the turn that holds it, and exports stay labelled", async () => {
  const project = scratch();
  expect((await project.sondage("demo focus-group --out demo.run")).code).toBe(0);
  const page = project.read("demo.run/report.html");
  const quotations = [...page.matchAll(/<blockquote><p>([^<]*)<\/p><cite><a href="#([^"]+)"/g)];
  expect(quotations.length).toBeGreaterThan(4);
  for (const [, text, anchor] of quotations) expect(page.split(`id="${anchor}"`)[1].split("</div>")[0]).toContain(text);

  const original = project.json("demo.run/summary.json").descriptions;
  for (const file of ["turns.csv", "turns.json"]) {
    await project.sondage(`transcript demo.run --out ${file}`);
    const again = JSON.parse((await project.sondage(`transcript ${file} --output-format json`)).stdout);
    expect(again).toMatchObject({ synthetic: true, simulated: true });
    expect(again.descriptions.map(({ words, balance }) => [words, balance.gini])).toEqual(
      original.map(({ words, balance }) => [words, balance.gini]),
    );
  }
});

test("speech stays text in the page, the Markdown and the spreadsheet", async () => {
  const project = scratch({ "talk.json": [{ speaker: "Ann", text: "=1+1 <script>x</script>\n**Bo:** Agreed." }] });
  await project.sondage("transcript talk.json --out talk.csv --report talk.html");
  await project.sondage("transcript talk.json --out talk.md");
  expect(project.read("talk.html")).not.toContain("<script>x");
  expect(project.read("talk.md")).not.toMatch(/^\*\*Bo/m);
  expect(project.read("talk.csv")).toContain("'=1+1");
  expect((await project.sondage("transcript talk.json --out talk.json")).stderr).toContain("the transcript itself");
});

test("a human transcript's themes are paid for once, and it is not called synthetic", async () => {
  const themes = [{ name: "Fares", answers: [1, 2], quotations: [{ answer: 2, text: "too dear" }] }];
  const server = await serve(() => JSON.stringify({ summary: "Dear.", themes }));
  const project = scratch({ "talk.txt": "Moderator: Well?\nAnn: Fares hurt.\nBo: Far too dear." }, server.env);
  await project.sondage("transcript talk.txt --model openai:tiny");
  const { stdout } = await project.sondage("transcript talk.txt --model openai:tiny");
  expect(stdout).toMatch(/Model-labelled.*Voiced by 2 of 2.*too dear\. \(Bo, turn 3\)/s);
  expect(project.json("talk-themes.run/summary.json").synthetic).toBe(false);
  expect(server.requests).toHaveLength(1);
});

test("a Word transcript is refused with its remedy", async () => {
  const { code, stderr } = await scratch({ "call.docx": "PK" }).sondage("transcript call.docx");
  expect([code, stderr]).toEqual([1, expect.stringContaining("plain text")]);
});
