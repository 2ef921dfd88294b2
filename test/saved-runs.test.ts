import { describe, expect, test } from "vitest";
import { scratch } from "./cli.ts";
import { served } from "./served.ts";
import { residents } from "./studies.ts";

const way = { id: "way", type: "choice", text: "How do you travel?", options: ["tram", "bike"] };
const study = (instrument = { items: [way] }) => ({
  seed: 1,
  model: "tiny",
  price: { input: 1000, output: 0 },
  panel: residents(3),
  instrument,
});
const answer = ({ prompt, text }) => ({
  text: prompt.includes("How do you")
    ? text.includes("Resident 1")
      ? "bike"
      : "tram"
    : `On "${prompt.split("\n")[0]}"`,
  usage: { input_tokens: 10, output_tokens: 1 },
});
const said = ({ messages }) =>
  messages.map(({ content }) => content.split("\n").at(content.includes("Resident") ? -1 : 0));

test("runs lists what is below a folder, the newest first, and warns of a journal that it cannot read", async () => {
  const { result } = await served({ "a.json": study(), "deep/b.json": study(), "bad.run/run.sqlite": "no" }, answer);
  await result("run a.json");
  await result("run deep/b.json --model demo");
  const { runs, warnings } = await result("runs");
  expect(runs).toMatchObject([
    { id: "deep/b.run", simulated: true, status: "complete", calls: 3 },
    { id: "a.run", models: ["openai:tiny"], cost_usd: 0.03, seed: 1 },
  ]);
  expect(warnings).toHaveLength(1);
  expect((await result("runs show a.run")).counts.valid).toBe(3);
});

describe("runs extend", () => {
  test("pays for the new round alone, in each persona's conversation, and outlasts a rerun of the file", async () => {
    const checked = { ...study(), robustness: { orders: true } };
    const { result, server, read } = await served(
      { "a.json": checked, "more.yaml": "- {type: likert, text: Good.}" },
      answer,
    );
    await result("run a.json");
    server.requests.length = 0;
    expect((await result("runs extend a.run Why? --dry-run")).calls).toBe(3);
    await result("runs extend a.run Why?");
    expect(server.requests.map(said).sort()).toEqual([
      ["Resident 0", "How do you travel?", "tram", "Why?"],
      ["Resident 1", "How do you travel?", "bike", "Why?"],
      ["Resident 2", "How do you travel?", "tram", "Why?"],
    ]);
    const extended = read("a.run/responses.csv");
    expect(extended).toContain("extension-1");
    await result("run a.json");
    expect(read("a.run/responses.csv")).toBe(extended);
    expect(server.requests).toHaveLength(3);
    expect((await result("runs extend a.run --items more.yaml --dry-run")).requests[0].request.messages).toHaveLength(
      6,
    );
  });

  test("follows whichever branch the panel took, with no synthesis paid for again", async () => {
    const ask = (id) => ({ id, items: [{ id: `${id}_q`, type: "open", text: `About ${id}?` }] });
    const route_when = [{ if: { field: "summary", op: "matches", value: "." }, goto: "taken" }, { else: "other" }];
    const rounds = [{ ...ask("first"), route_when }, ask("taken"), ask("other")];
    const { result } = await served({ "a.json": { ...study({ rounds }), model: "demo" } });
    const before = await result("run a.json");
    await result("runs extend a.run More?");
    const after = await result("runs extend a.run Last?");
    expect(after.rounds.map(({ round }) => round)).toEqual(["first", "taken", "extension-1", "extension-2"]);
    expect(after.usage.calls).toBe(before.usage.calls + 6);
    expect(after.counts).toMatchObject({ valid: 12, skipped: 3 });
  });

  test("finishes a round that was cut short, and refuses what would change or add to the earlier bill", async () => {
    const { result, sondage, server } = await served(
      { "a.json": study(), "b.json": { ...study({ elicit: "distribution", items: [way] }), model: "demo" } },
      answer,
    );
    await result("run a.json");
    expect((await sondage("runs extend a.run Why? --max-cost 0.04")).code).toBe(2);
    expect((await sondage("runs extend a.run Other?")).stderr).toContain("Finish it first");
    expect((await result("runs extend a.run Why?")).counts.valid).toBe(6);
    expect(server.requests).toHaveLength(6);
    await result("run b.json");
    expect((await sondage("runs extend b.run {answers.way}?")).stderr).toContain('need "way" in a form');
    expect((await sondage("runs extend b.run {product}?")).code).toBe(1);
  });
});

test("a fork keeps every reply, and leaves the original as it was", async () => {
  const { result, sondage, server, read } = await served({ "a.json": study() }, answer);
  await result("run a.json");
  const original = read("a.run/responses.csv");
  await result("runs fork a.run b.run");
  expect(read("b.run/responses.csv")).toBe(original);
  await result("runs extend b.run Why?");
  expect(server.requests).toHaveLength(6);
  expect((await result("compare a.run b.run")).warnings).toContainEqual(expect.stringContaining("tests nothing"));
  expect((await result("runs show a.run")).counts.valid).toBe(3);
  expect((await sondage("runs fork a.run b.run")).stderr).toContain("already holds a run");
});

describe("chat", () => {
  test("goes on from the current version of the interview, remembers across sittings, and is journalled", async () => {
    const { result, server, write, start, read, json } = await served({ "a.json": study() }, answer);
    await result("run a.json");
    write("a.json", study({ items: [{ ...way, text: "How do you commute?" }] }));
    const { estimates } = await result("run a.json");
    await result(["chat", "a.run", "--persona", "Resident 1", "Why?"]);
    const { child, done } = start("chat a.run --persona 2");
    child.stdin.end("Oops\n/undo\nAnd in rain?\n/status\n/quit\nNever asked\n");
    expect((await done).stdout).toContain('Resident 1: On "And in rain?"');
    expect(said(server.requests.at(-1))).toEqual([
      "Resident 1",
      "How do you commute?",
      "bike",
      "Why?",
      'On "Why?"',
      "And in rain?",
    ]);
    expect(read("a.run/chats.csv")).toContain("Oops");
    expect(json("a.run/summary.json")).toMatchObject({ estimates, usage: { calls: 9, cost_usd: 0.09 } });
  });

  test("keeps to the run's cap, and names a persona that is not there", async () => {
    const { result, sondage, server } = await served({ "a.json": study() }, answer);
    await result("run a.json");
    expect(await sondage("chat a.run Why? --max-cost 0.03")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cap"),
    });
    expect((await sondage("chat a.run Why? --persona 9")).stderr).toContain("1 (Resident 0)");
    expect(server.requests).toHaveLength(3);
  });

  test("takes up a focus group's participant", async () => {
    const { sondage } = scratch();
    await sondage("demo focus-group");
    const { stdout } = await sondage("chat demo-focus-group.run --persona Maria /history Why?");
    expect(stdout).toMatch(/Moderator: .*\nMaria: \S/s);
  });
});
