import { expect, test } from "vitest";
import { scratch } from "./cli.ts";
import { served } from "./served.ts";
import { residents } from "./studies.ts";

const plugin = `
import { appendFileSync } from "node:fs";
export default ({ addProvider, addItemType, addTextCheck, onEvent, itemSchemaOf }) => {
  addProvider("lab", { base_url: process.env.OPENAI_BASE_URL, key_variables: ["LAB_KEY"] });
  addItemType({
    schema: itemSchemaOf("letters", {}),
    shape: "number",
    task: () => ({ instruction: "Reply with one word.", max_tokens: 8 }),
    parse: (given) => ({ value: { response: given, score: given.length } }),
    measures: () => [{ quantity: "mean", level: null, kind: "mean", of: (answer) => answer.score }],
  });
  addTextCheck({ name: "shouting", run: () => ({ status: "fail", summary: "Too loud." }) });
  onEvent((event) => appendFileSync("heard.txt", event.type + "\\n"));
  onEvent(async () => { throw new Error("broken listener"); });
};`;
const study = {
  model: "lab:m",
  panel: residents(2),
  instrument: { items: [{ id: "q", type: "letters", text: "Pet?" }] },
};

test("a plugin adds a provider and an item type, and hears the run; a broken listener costs nothing", async () => {
  const { result, sondage, server, read } = await served({ "p.mjs": plugin, "a.json": study }, () => "goose", {
    LAB_KEY: "k",
  });
  expect((await sondage("run a.json")).code).toBe(1);
  const { estimates, status } = await result("run a.json --plugin p.mjs");
  expect([status, estimates[0].estimate]).toEqual(["complete", 5]);
  expect(server.requests[0].headers.authorization).toBe("Bearer k");
  expect(read("heard.txt").replaceAll("progress\n", "")).toBe("start\nrow\nrow\nrow\nrow\nend\n");
  expect((await sondage("report a.run --methods --plugin p.mjs")).stdout).toContain("p.mjs");
  expect((await sondage("report a.run")).stderr).toContain("--plugin");
});

test("the user's config names plugins beside itself, for any command", async () => {
  const { sondage } = scratch({
    ".config/sondage/config.yaml": "plugins: [p.mjs]",
    ".config/sondage/p.mjs": plugin,
    "texts.csv": "condition,text\na,One text.\nb,Another text.\n",
  });
  expect((await sondage("materials check texts.csv --condition condition")).stdout).toContain("Too loud.");
});

test("a study file cannot load a plugin, and a faulty one is named without a stack", async () => {
  const { sondage } = scratch({ "a.json": { ...study, plugins: ["p.mjs"] }, "p.mjs": "export const x = 1;" });
  expect((await sondage("run a.json")).stderr).toContain('Unknown key "plugins"');
  expect((await sondage("runs --plugin p.mjs")).stderr).toMatch(
    /^Error: The plugin .*p\.mjs .*must be a function\.\n$/,
  );
  expect((await sondage("runs --plugin absent.mjs")).stderr).toContain("neither a file nor an installed package");
});
