import { expect, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";

const jsonFrom = (sondage) => async (line) => JSON.parse((await sondage(`--output-format json ${line}`)).stdout);

test("an imported pack shadows a bundled one, and a study can name it", async () => {
  const { sondage, read, json } = scratch(
    {
      "p.yaml": "- {name: Ann, smokes: 'no', personality_traits: ' Bold, SHY'}",
      "data/persona_packs/broken.yaml": "personas: []",
      "s.yaml":
        "model: demo\npanel: {personas: developer}\ninstrument: {pack: name-test, variables: {candidates: [Ox, Yak]}}",
    },
    { SYNTH_PANEL_DATA_DIR: "data" },
  );
  const ask = jsonFrom(sondage);
  expect(await ask("pack import p.yaml --id developer --name Mine")).toMatchObject({
    id: "developer",
    persona_count: 1,
  });
  const { packs } = await ask("pack list");
  expect(packs.find(({ id }) => id === "developer")).toMatchObject({ name: "Mine", builtin: false });
  expect(packs.find(({ id }) => id === "broken").error).toContain("at least one persona");
  expect((await ask("pack show developer")).data.personas[0].personality_traits).toEqual(["bold", "shy"]);
  await sondage("pack export developer -o out.yaml");
  expect(read("out.yaml")).toContain('smokes: "no"');

  expect((await sondage("run s.yaml")).code).toBe(0);
  expect(read("s.run/personas.csv")).toContain("Ann");
  expect(read("s.run/report.html")).toContain("Ox, Yak");
  expect(json("s.run/summary.json").rounds.at(-1).round).toBe("wrap_up");
  expect((await ask("instruments graph s.yaml")).rounds).toContain("probe_pronounce");
});

test("a generated pack is marked as a model's work", async () => {
  const ask = jsonFrom(scratch().sondage);
  const { id } = await ask("pack generate --product bikes --audience commuters --count 3 --model demo");
  const { data } = await ask(`pack show ${id}`);
  expect(id).toMatch(/^pack-[0-9a-f]{8}$/);
  expect(data).toMatchObject({ name: "bikes personas", description: expect.stringContaining("Simulated, synthetic") });
  expect(data.personas.map(({ name }) => typeof name)).toEqual(["string", "string", "string"]);
});

test("an instrument is installed under its file's name, and drawn", async () => {
  const route_when = [{ if: { field: "summary", op: "matches", value: 'a|"b"' }, goto: "end" }, { else: "__end__" }];
  const rounds = ["first one", "end", "lost"].map((name) => ({
    name,
    questions: ["{x}?"],
    route_when: [{ else: "__end__" }],
  }));
  const { sondage } = scratch({ "guide.yaml": { rounds: rounds.with(0, { ...rounds[0], route_when }) } });
  const ask = jsonFrom(sondage);
  expect(await ask("instruments install guide.yaml")).toMatchObject({ id: "guide", type: "instrument" });
  const { graph, warnings } = await ask("instruments graph guide --format mermaid");
  expect(graph).toContain(`r1 -->|"summary matches 'a#124;#34;b#34;'"| r2`);
  expect(warnings).toEqual(["unreachable round: 'lost'"]);
  expect((await sondage("instruments graph guide")).stdout).toContain("[first one] 1 question\n  if summary matches");
  expect(await sondage("instruments install guide.yaml --name ../up")).toMatchObject({ code: 1, stdout: "" });
});
