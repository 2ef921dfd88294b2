import { groupBy } from "@sondage/core";
import { goodnessOfFit, kendallW, sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import { rankingIn } from "../view/answers.ts";
import type { QuestionRecords } from "./records.ts";

const MAX_CATEGORIES = 20;
const MIN_EXPECTED = 5;

/** Whether the answers fall into a few categories. In prose nearly all differ, and counting them says nothing. */
export function isClosed({ options, answers }: QuestionRecords): boolean {
  const categories = [...new Set(answers.map(({ category }) => category))];
  const isProse = categories.length * 2 > answers.length && categories.some((category) => category.length > 60);
  return options !== undefined || (categories.length <= MAX_CATEGORIES && !isProse);
}

/** Each category's share and Wilson interval. A persona counts once, on however many models it answered. */
function frequencies(question: QuestionRecords, modelWeights: Record<string, number> | undefined) {
  const { answers, options = [], multiple } = question;
  const byModel = groupBy(answers, ({ model }) => model);
  const units = new Map([...groupBy(answers, ({ unit }) => unit).keys()].map((unit, code) => [unit, code]));
  const design = sampleDesign(answers.length, {
    clusters: answers.map(({ unit }) => units.get(unit)!),
    weights: modelWeights && answers.map(({ model }) => (modelWeights[model] ?? 0) / byModel.get(model)!.length),
  });
  const counts = groupBy(answers, ({ category }) => category);
  const commonestFirst = [...counts].sort(([, a], [, b]) => b.length - a.length).map(([category]) => category);
  const closed = isClosed(question);
  const names = (answer: string, category: string) =>
    multiple ? `; ${answer}; `.includes(`; ${category}; `) : answer === category;
  return [...new Set([...options, ...(multiple ? [] : commonestFirst)])].map((category) => {
    if (!closed) {
      const count = counts.get(category)!.length;
      return { category, count, proportion: count / answers.length, ci_lower: null, ci_upper: null };
    }
    const named = answers.map((answer) => Number(names(answer.category, category)));
    const share = shareEstimate(weightedMean(design, named));
    const count = named.filter(Boolean).length;
    return { category, count, proportion: share.estimate, ci_lower: share.ci_low, ci_upper: share.ci_high };
  });
}

/** Each persona's ranks of the things that the commonest ranking names. One that ranks other things is left out. */
function rankings({ answers }: QuestionRecords): { things: string[]; ranks: number[][] } | undefined {
  const given = answers.flatMap(({ value }) => {
    const ranked = rankingIn(value);
    return ranked ? [ranked.toSorted((a, b) => a.name.toLowerCase().localeCompare(b.name.toLowerCase()))] : [];
  });
  const alike = groupBy(given, (ranked) => ranked.map(({ name }) => name.toLowerCase()).join("\n"));
  const [commonest] = [...alike.values()].sort((a, b) => b.length - a.length);
  if (!commonest) return undefined;
  return {
    things: commonest[0]!.map(({ name }) => name),
    ranks: commonest.map((each) => each.map(({ rank }) => rank)),
  };
}

/** The mean number of things that each one is ranked above, a tie counting half. */
function bordaScores({ things, ranks }: { things: string[]; ranks: number[][] }): Record<string, number> {
  const beaten = (row: number[], thing: number) =>
    row.reduce((sum, rank) => sum + (1 + Math.sign(rank - row[thing]!)) / 2, -0.5);
  return Object.fromEntries(
    things.map((name, thing) => [name, ranks.reduce((sum, row) => sum + beaten(row, thing), 0) / ranks.length]),
  );
}

function evenSplitTest(counts: number[], n: number) {
  const { statistic, df, p_value } = goodnessOfFit(
    counts,
    counts.map(() => 1 / counts.length),
  );
  return { statistic, df, p_value, cramers_v: Math.sqrt(statistic / (n * df)) };
}

/** A question's frequencies and tests. `warn` hears why a test is absent, or not to be trusted. */
export function analyseQuestion(
  question: QuestionRecords,
  modelWeights: Record<string, number> | undefined,
  warn: (message: string) => void,
) {
  const { text, answers } = question;
  const n = answers.length;
  const frequency_table = n > 0 ? frequencies(question, modelWeights) : [];
  const things = frequency_table.map(({ category }) => category);
  const ranking = rankings(question);
  const chosen = !ranking && !question.multiple && isClosed(question) && things.length > 1;
  // A choice ranks one thing first, and ties the rest.
  const order = chosen
    ? { things, ranks: answers.map(({ category }) => things.map((thing) => Number(thing !== category))) }
    : ranking;
  const independent = new Set(answers.map(({ unit }) => unit)).size === n;

  if (n === 0) warn("There is no valid answer.");
  else if (!ranking && !isClosed(question))
    warn("The answers are free text, so they are not tested. Give it a schema.");
  else if (order && !independent)
    warn("Personas answered more than once, so tests that assume independence are left out.");
  else if (chosen && n / things.length < MIN_EXPECTED) warn("There are too few answers to trust the p-values.");
  if (ranking && ranking.ranks.length < n) warn(`Only ${ranking.ranks.length} of ${n} answers rank the same things.`);

  return {
    question_text: text,
    n_responses: n,
    frequency_table,
    total: n,
    chi_squared:
      chosen && independent
        ? evenSplitTest(
            frequency_table.map(({ count }) => count),
            n,
          )
        : undefined,
    kendall_w: (order && independent && kendallW(order.ranks)) || undefined,
    borda_scores: order && bordaScores(order),
  };
}
