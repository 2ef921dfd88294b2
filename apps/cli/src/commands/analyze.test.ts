import { expect, test } from "vitest";
import { scratch } from "../../../../test/cli.ts";
import { isSynthesis, people, provider } from "../../test/panel.ts";

const analysed = async (sondage, name) => JSON.parse((await sondage(`analyze ${name} --output json`)).stdout);

test("a saved result is counted over its declared options, and clustered", async () => {
  const server = await provider(({ text }) => (Number(/P(\d+)/.exec(text)[1]) <= 20 ? "Tea" : "Coffee"));
  const instrument = {
    questions: [{ text: "Which?", response_schema: { type: "enum", options: ["Tea", "Coffee", "Milk"] } }],
  };
  const { sondage } = scratch({ "p.yaml": people(30), "i.yaml": instrument }, server.env);
  const run = await sondage(
    "panel run --personas p.yaml --instrument i.yaml --model m --no-synthesis --output-format json",
  );
  const { per_question, clusters } = await analysed(sondage, JSON.parse(run.stdout).result_id);
  const [{ frequency_table, chi_squared }] = per_question;
  expect(frequency_table.map(({ count }) => count)).toEqual([20, 10, 0]);
  // R 4: prop.test(20, 30, correct = FALSE) and chisq.test(c(20, 10, 0)).
  expect(frequency_table[0].ci_lower).toBeCloseTo(0.487800516445, 9);
  expect(frequency_table[0].ci_upper).toBeCloseTo(0.807695019163, 9);
  expect(chi_squared).toMatchObject({ statistic: 20, df: 2, p_value: expect.closeTo(4.53999297625e-5, 12) });
  expect(clusters.clusters.map(({ size, dominant_responses }) => [size, dominant_responses[0]])).toEqual([
    [20, "Tea"],
    [10, "Coffee"],
  ]);
});

test("each tag of a multiple choice has its own share, and a later round is counted too", async () => {
  const server = await provider(({ text }) => (text.includes("P1") ? "Tea" : "Tea, Milk"));
  const response_schema = { type: "tagged_themes", taxonomy: ["Tea", "Milk", "Gin"], multi: true };
  const files = { "p.yaml": people(4), "i.yaml": { questions: [{ text: "Which?", response_schema }] } };
  const { sondage, write } = scratch(files, server.env);
  const run = await sondage(
    "panel run --personas p.yaml --instrument i.yaml --model m --no-synthesis --output-format json",
  );
  write("out.json", run.stdout);
  const [{ frequency_table, chi_squared }] = (await analysed(sondage, "out.json")).per_question;
  expect([frequency_table.map(({ proportion }) => proportion), chi_squared]).toEqual([[1, 0.75, 0], undefined]);

  const { result_id } = JSON.parse(run.stdout);
  await sondage(`runs extend ${result_id} Why?`);
  expect((await analysed(sondage, result_id)).question_count).toBe(2);
});

test("a persona who answers on two models counts once", async () => {
  const answer = ({ text }) => (Number(/P(\d+)/.exec(text)[1]) <= 20 ? "Tea" : "Coffee");
  const server = await provider((request) => (isSynthesis(request) ? undefined : answer(request)));
  const { sondage, write } = scratch({ "p.yaml": people(30), "i.yaml": { questions: ["Which?"] } }, server.env);
  write(
    "out.ndjson",
    (await sondage("panel run --personas p.yaml --instrument i.yaml --models a,b --output-format ndjson")).stdout,
  );
  const { per_question, convergence } = await analysed(sondage, "out.ndjson");
  expect(per_question[0].frequency_table[0]).toMatchObject({ count: 40, ci_lower: expect.closeTo(0.4878, 3) });
  expect(per_question[0].chi_squared).toBeUndefined();
  expect(convergence).toMatchObject({ overall_alpha: 1, overall_level: "strong", model_names: ["a", "b"] });
});

test("synthpanel's own file is aligned by question, whatever follow-ups and errors it holds", async () => {
  const ranked = (...names) => ({
    question: "Rank?",
    response: "…",
    extraction: { ranked: names.map((name, index) => ({ name, rank: index + 1 })) },
  });
  const results = [
    [
      { question: "Good?", response: "Yes." },
      { question: "Why?", response: "=1+1", follow_up: true },
      ranked("x", "y", "z"),
    ],
    [{ question: "Good?", response: "yes" }, ranked("x", "z", "y")],
    [{ question: "Good?", response: "[error: 500]", error: true }, ranked("x", "y", "z")],
  ].map((responses) => ({ persona: "Same name", responses }));
  const { sondage } = scratch({ ".synthpanel/results/old.json": { model: "haiku", results } });
  const { per_question, persona_count } = await analysed(sondage, "old");
  expect(persona_count).toBe(3);
  expect(per_question[0].frequency_table).toMatchObject([{ category: "Yes.", count: 2, proportion: 1 }]);
  // Rank totals of 3, 7 and 8 give S = 14, and W = 12 S / (3² × (3³ − 3)).
  expect(per_question[2].kendall_w.w).toBeCloseTo(168 / 216, 12);
  expect(per_question[2].borda_scores).toEqual({ x: 2, y: 2 / 3, z: 1 / 3 });
  expect((await sondage("analyze old --output csv")).stdout).toContain("frequency,1,Why?,'=1+1,1,1,");
  expect(await sondage("analyze missing")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no panel result"),
  });
});
