import { counted, groupBy } from "@sondage/core";
import { type Block, formatPercent, type Report, type Section } from "@sondage/report";
import type { PanelOutcome } from "./outputs.ts";
import type { Answer, Findings, Panelist } from "./view/shapes.ts";

const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function answerBlock({ question, response, follow_up, extraction }: Answer): Block {
  const lines = [`${follow_up ? "Follow-up" : "Q"}: ${question}`, `A: ${shown(response)}`];
  return { type: "text", text: [...lines, ...(extraction ? [`Extracted: ${shown(extraction)}`] : [])].join("\n") };
}

function panelistCard({ persona, model, cost, responses }: Panelist): Block {
  return { type: "card", title: `${persona} (${model}, cost: ${cost})`, blocks: responses.map(answerBlock) };
}

function findingsBlocks(findings: Findings): Block[] {
  const themes = findings.theme_details.map(({ name, description, personas, quotations }): Block => {
    const quotes = quotations.map(({ text, persona }) => ({ text, speaker: persona }));
    const title = personas === null ? name : `${name} (${counted(personas, "persona")})`;
    return { type: "card", title, note: description, blocks: [{ type: "quotes", quotes }] };
  });
  const { agreements, disagreements, surprises, recommendation } = findings;
  const lists = {
    Agreement: agreements,
    Disagreement: disagreements,
    Surprise: surprises,
    Recommendation: [recommendation],
  };
  const items = Object.entries(lists).flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line) => `${label}: ${line}`),
  );
  return [{ type: "text", text: findings.summary }, ...themes, { type: "list", items }];
}

function blendBlocks({ questions }: NonNullable<PanelOutcome["run"]["blend"]>): Block[] {
  return questions.map(({ question, distribution }) => {
    const shares = Object.entries(distribution).sort(([, a], [, b]) => b - a);
    const rows = shares.map(([answer, share]) => [answer, formatPercent(share)]);
    return { type: "card", title: question, blocks: [{ type: "table", columns: ["Answer", "Share"], rows }] };
  });
}

/** Each persona's answers and cost, round by round, then the path, any blend, the synthesis and the total. */
export function panelReport(title: string, { run, common, results }: PanelOutcome): Report {
  const { rounds, path, blend, synthesis } = run;
  const route = path.map(({ round, branch, next }) => `${round}: ${branch === "linear" ? `-> ${next}` : branch}`);
  const { input_tokens, output_tokens } = common.total_usage;
  const spent = `${common.total_cost}, of which answers ${run.panelist_cost}.`;
  const sections: Section[] = [
    ...rounds.map(({ name, results }) => ({
      title: rounds.length > 1 ? `Round: ${name}` : "Answers",
      blocks: results.map(panelistCard),
    })),
    { title: "Path", blocks: rounds.length > 1 ? [{ type: "list", items: route }] : [] },
    { title: "Blend", blocks: blend ? blendBlocks(blend) : [] },
    { title: "Synthesis", blocks: synthesis ? findingsBlocks(synthesis) : [] },
    {
      title: "Cost",
      blocks: [{ type: "text", text: `${spent} Tokens: ${input_tokens ?? "?"} in, ${output_tokens ?? "?"} out.` }],
    },
  ];
  const facts = [
    { label: "Personas", value: String(run.persona_count) },
    { label: "Questions", value: String(run.question_count) },
    { label: "Model", value: [...groupBy(results, ({ model }) => model).keys()].join(", ") || run.model },
  ];
  return { title, kind: "Panel", source: common.simulated ? "simulated" : "synthetic", facts, warnings: [], sections };
}
