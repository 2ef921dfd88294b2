import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { scratch } from "./cli.ts";
import { served } from "./served.ts";
import { travelAnswer } from "./studies.ts";

const { unzipSync } = createRequire(new URL("../packages/study/", import.meta.url))("fflate");

const KEY = "sk-test-3f9a1c77d2";
const way = { id: "way", type: "choice", text: "How do you travel?", options: ["tram", "bike", "car"] };
const study = {
  seed: 7,
  model: "mine",
  panel: { data: "people.csv", columns: ["age"], weights: "weight", n: 30 },
  instrument: { items: [way] },
  benchmark: { file: "human.csv", name: "City survey" },
  correct: { file: "pilot.csv", sample: "random" },
  robustness: { draws: 1 },
};
const lines = (header, count, line) => [header, ...range(count).map(line)].join("\n");
const files = {
  ".config/sondage/config.yaml": "aliases: {mine: 'openai:tiny'}",
  "s.json": study,
  "people.csv": lines("age,weight,diagnosis", 20, (row) => `${20 + row},${1 + (row % 3)},never-stored`),
  "pilot.csv": lines("age,way", 12, (row) => `${20 + row},${way.options[row % 3]}`),
  "human.csv": "item_id,response,share\nway,tram,.5\nway,bike,.3\nway,car,.2",
};
const answer = (request) => ({ text: travelAnswer(request), model: "tiny-2026-01" });
const recorded = ({ items }) => Object.fromEntries(items.map(({ code, recorded }) => [code, recorded]));

test("the methods statement says what was sent for these results, not for an earlier version", async () => {
  const { result, write, server, read } = await served(
    { ...files, "s.json": { ...study, settings: { temperature: 0.9 } } },
    answer,
  );
  await result("run s.json");
  const superseded = server.requests.length;
  write("s.json", { ...study, settings: { temperature: 0 } });
  await result("run s.json");
  const statement = await result("report s.run --methods");
  const said = recorded(statement);
  expect(statement.items).toHaveLength(14);
  expect(said["B.1"]).toContain(
    `openai:tiny, served as tiny-2026-01, gave ${server.requests.length - superseded} replies`,
  );
  expect(said["B.2"]).toContain("an address that the author set");
  expect(said["B.3"]).toMatch(/temperature 0; .*seed 7/);
  expect(said["D.1"]).toMatch(/microdata, with the fields age \(used in prompts\).*own answers.*never sent/);
  expect(said["E.1"]).toMatch(/City survey.*pilot of 12 people/);
  expect(said["E.2"]).toContain(`${superseded} further paid replies`);
  expect(statement.items.at(-1)).toMatchObject({ recorded: null, ask: expect.stringContaining("funding") });
  expect(read("s.run/report.html")).toContain(said["B.1"]);

  await server.close();
  await result("run s.run --offline");
  expect(recorded(await result("report s.run --methods"))).toEqual(said);
});

test("a bundle asks first, holds no key, and gives every number again elsewhere with the sources gone", async () => {
  const home = await served(files, answer, { OPENAI_API_KEY: KEY });
  const summary = await home.result(["run", home.path("s.json")]);
  const refused = await home.sondage("archive s.run");
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/microdata.*12 people in the pilot.*--yes/s),
  });
  expect(existsSync(home.path("s-replication.zip"))).toBe(false);
  await home.result("archive s.run --yes");
  const bundle = unzipSync(readFileSync(home.path("s-replication.zip")));
  const rows = home.read("s.run/responses.csv");
  await home.server.close();
  rmSync(home.folder, { recursive: true });

  for (const bytes of Object.values(bundle)) {
    for (const secret of [KEY, "never-stored", home.folder, home.server.url])
      expect(Buffer.from(bytes).includes(secret)).toBe(false);
  }
  const away = scratch(bundle);
  const sum = createHash("sha256").update(bundle["s-replication/run.sqlite"]).digest("hex");
  expect(away.read("s-replication/SHA256SUMS")).toContain(`${sum}  run.sqlite\n`);
  expect((await away.sondage("archive --check s-replication")).code).toBe(0);

  away.write("alone/run.sqlite", bundle["s-replication/run.sqlite"]);
  expect((await away.sondage("run alone --offline")).code).toBe(0);
  expect(away.json("alone/summary.json")).toEqual(summary);
  expect(away.read("alone/responses.csv")).toBe(rows);
  expect(away.read("alone/report.html")).toBe(away.read("s-replication/report.html"));

  // An edited number is caught by its checksum, and by the replay if the checksum is edited too.
  const [before, after] = [away.read("s-replication/responses.csv"), rows.replace("tram", "bike")];
  away.write("s-replication/responses.csv", after);
  expect(await away.sondage("archive --check s-replication")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("altered"),
  });
  const [was, now] = [before, after].map((text) => createHash("sha256").update(text).digest("hex"));
  away.write("s-replication/SHA256SUMS", away.read("s-replication/SHA256SUMS").replace(was, now));
  expect(await away.sondage("archive --check s-replication")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("a different responses.csv"),
  });
});

test("microdata that an earlier version sent is still listed, and answers that it only stored are not", async () => {
  const { result, write } = await served(files, answer);
  await result("run s.json");
  write("s.json", { ...study, panel: { n: 4, margins: { age: { young: 1 } } }, correct: undefined });
  await result("run s.json");
  const { human_data } = await result("archive s.run --yes --out bundle");
  expect(human_data).toEqual([
    expect.stringContaining("microdata"),
    expect.stringContaining("background of 12 people"),
  ]);
});

test.each(["survey", "conjoint", "materials", "focus-group"])(
  "a %s run has a statement, and can be archived",
  async (kind) => {
    const { result, read } = await served({});
    await result(`demo ${kind} --out demo`);
    await result("archive demo --yes --out bundle");
    expect(read("bundle/methods.md")).toMatch(/Simulated, synthetic.*A\.1 Purpose \| Models .*G\.1/s);
  },
);
