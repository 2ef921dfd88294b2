import { apportion } from "@sondage/core";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { cfpbStudy, FIELDS } from "./cfpb-study.mjs";
import { scratch } from "./cli.ts";
import { describeReference, referenceJson } from "./reference.ts";

const PERSONAS = 300;

/** The code that a prompt gives a label: its letter, or its own number on a numbered scale. */
function codeOf(label, prompt) {
  const line = prompt.split("\n").find((each) => each === label || each.replace(/^\w+\. /, "") === label);
  return line.match(/^\w+/)[0];
}

describeReference("the National Financial Well-Being Survey, from the command line", () => {
  test.each(["openai", "anthropic"])(
    "300 personas answer its 40 items through the %s SDK",
    async (protocol) => {
      const study = { ...cfpbStudy({ n: PERSONAS }), model: `${protocol}:tiny` };
      const people = referenceJson("benchmark/benchmark.expected.json").shares;
      // Each item's replies are dealt out in people's proportions, but for a tenth that goes to its first option.
      const scripts = study.instrument.items.map(({ id, text, options }) => {
        const human = people.filter((row) => row.item_id === id).map((row) => row.share);
        const counts = apportion(
          human.map((share, k) => 0.9 * share + (k === 0 ? 0.1 : 0)),
          PERSONAS,
        );
        return { id, text, options, human, counts, deck: options.flatMap((label, k) => Array(counts[k]).fill(label)) };
      });
      const server = await startServer(({ prompt, schema }) => {
        const code = codeOf(scripts.find(({ text }) => prompt.includes(`${text}\n`)).deck.pop(), prompt);
        return schema ? JSON.stringify({ answer: /^\d+$/.test(code) ? Number(code) : code }) : code;
      });
      onTestFinished(() => server.close());
      const project = scratch({ "study.json": study }, server.env);

      const { code, stdout } = await project.sondage("run study.json --yes --output-format json");
      const { counts, estimates, benchmark } = JSON.parse(stdout);
      expect([code, counts.valid, server.requests.length]).toEqual([0, 12_000, 12_000]);
      expect(new Set(server.requests.map((request) => request.protocol))).toEqual(new Set([protocol]));
      const numbered = server.requests.filter(({ prompt }) => prompt.includes("I am satisfied with my life"));
      expect(numbered.filter(({ prompt }) => prompt.includes("7 Strongly agree\n6\n5\n"))).toHaveLength(PERSONAS / 2);

      const gaps = scripts.flatMap(({ id, options, human, counts }) => {
        const scripted = counts.map((count) => expect.closeTo(count / PERSONAS, 12));
        const shares = estimates.filter((row) => row.quantity === "share" && row.term === id && row.group === null);
        expect(shares).toMatchObject(options.map((level, k) => ({ level, estimate: scripted[k] })));
        expect(benchmark.table.filter((row) => row.item_id === id)).toMatchObject(
          human.map((share, k) => ({ share_panel: scripted[k], share_human: expect.closeTo(share, 12) })),
        );
        return human.map((share, k) => Math.abs(counts[k] / PERSONAS - share));
      });
      const total = gaps.reduce((a, b) => a + b);
      expect(benchmark).toMatchObject({ state: "full", items_covered: 40, leaks: [], verdict: { outcome: "beat" } });
      expect(benchmark.mean_abs_dev).toBeCloseTo(total / gaps.length, 12);
      expect(benchmark.fidelity.overall.scores.total_variation.panel.estimate).toBeCloseTo(total / 2 / 40, 12);
      expect(benchmark.subgroups.gaps).toHaveLength(FIELDS.length);
    },
    300_000,
  );

  test("a large draw reproduces the weighted margins that R's survey package gives", async () => {
    const { benchmark: _, ...study } = cfpbStudy({ n: 20_000, keep: (_, index) => index === 0 });
    const project = scratch({ "study.json": { ...study, model: "demo" } });
    await project.sondage("run study.json --yes");
    await project.sondage("convert study.run/personas.csv personas.json");
    const personas = project.json("personas.json");
    const margins = referenceJson("personas/cfpb2016_adults.expected.json").shares.filter((row) =>
      FIELDS.includes(row.variable),
    );
    expect(new Set(margins.map((row) => row.variable)).size).toBe(FIELDS.length);
    for (const { variable, level, share } of margins) {
      const drawn = personas.filter((persona) => persona[variable] === level).length / personas.length;
      expect(Math.abs(drawn - share), level).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / personas.length));
    }
  });
});
