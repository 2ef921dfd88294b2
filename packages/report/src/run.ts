import { type Counts, modelName, type Request, type Settings, statuses } from "@sondage/core";
import type { UsageFigures, UsageReport } from "@sondage/llm";
import type { Block, Grid, Report, Section, Verdict } from "./document.ts";
import { formatCost, formatCount } from "./format.ts";

/** What every kind of run has to say about itself. */
export interface RunFacts {
  title: string;
  label: string;
  status: "complete" | "incomplete" | "waiting";
  trouble: { headline: string; remedy: string } | null;
  synthetic: boolean;
  simulated: boolean;
  seed: number;
  models: string[];
  settings: Settings;
  counts: Counts;
  usage: UsageReport;
  warnings: string[];
  started_at: string;
  ended_at: string;
  sample?: { request: Request; reply: { text: string } };
}

/** "148 valid, 1 invalid, 31 skipped" */
export function countsText(counts: Counts): string {
  const shown = statuses.filter((status) => status === "valid" || counts[status] > 0);
  return shown.map((status) => `${formatCount(counts[status])} ${status}`).join(", ");
}

function costText({ cost_usd, known_cost_usd }: UsageFigures): string {
  return cost_usd === null && known_cost_usd > 0 ? `at least ${formatCost(known_cost_usd)}` : formatCost(cost_usd);
}

/** A request's messages as they were sent. */
export function requestBlock(request: Request): Block {
  if (request.kind === "embedding") return { type: "verbatim", text: request.inputs.join("\n") };
  const parts = request.messages.map(
    ({ role, content, images }) => `[${role}]\n${images ? "(image)\n" : ""}${content}`,
  );
  return { type: "verbatim", text: parts.join("\n\n") };
}

function usageTable(usage: UsageReport): Grid {
  const row = (name: string, each: UsageFigures): string[] => [
    name,
    ...[each.calls, each.input_tokens, each.cache_read_tokens, each.output_tokens, each.reasoning_tokens].map(
      formatCount,
    ),
    costText(each),
  ];
  const rows = usage.by_model.map((each) => row(modelName(each), each));
  return {
    type: "table",
    columns: ["Model", "Calls", "Input tokens", "of which cached", "Output tokens", "of which reasoning", "Cost"],
    rows: rows.length > 1 ? [...rows, row("All", usage)] : rows,
  };
}

function runSection(run: RunFacts): Section {
  const settings = Object.entries(run.settings).map(([name, value]) => `${name} ${value}`);
  const dates = [...new Set([run.started_at, run.ended_at].map((time) => time.slice(0, 10)))].join(" to ");
  const blocks: Block[] = [
    {
      type: "text",
      text: `Run on ${dates} with seed ${run.seed}. Settings: ${settings.join(", ") || "the provider's defaults"}.`,
    },
  ];
  if (run.usage.calls > 0) blocks.push(usageTable(run.usage));
  if (run.sample) {
    const reply: Block = { type: "verbatim", text: `[reply]\n${run.sample.reply.text}` };
    blocks.push({
      type: "details",
      title: "One request and its reply",
      blocks: [requestBlock(run.sample.request), reply],
    });
  }
  return { title: "The run and its cost", detail: true, blocks };
}

/** A run that is unfinished or unusable says so before it says anything else. */
function verdictFor(run: RunFacts, verdict: Verdict | undefined): Verdict | undefined {
  const waiting = {
    headline: "This run is waiting for a batch",
    remedy: "Run the study again later to fetch the answers.",
  };
  const trouble = run.status === "waiting" ? waiting : run.trouble;
  if (!trouble) return verdict;
  const sofar =
    verdict && run.counts.valid > 0 ? [`From the usable answers so far: ${verdict.headline}`, ...verdict.lines] : [];
  return {
    tone: run.status === "waiting" ? "neutral" : "bad",
    headline: trouble.headline,
    lines: [`Answers: ${countsText(run.counts)}. ${trouble.remedy}`, ...sofar],
  };
}

export function sourceOfRun({ synthetic, simulated }: Pick<RunFacts, "synthetic" | "simulated">): Report["source"] {
  if (simulated) return "simulated";
  return synthetic ? "synthetic" : "labelled";
}

/** A kind's findings, framed by what is true of every run. */
export function runReport(findings: Pick<Report, "verdict" | "facts" | "sections">, run: RunFacts): Report {
  return {
    title: run.title,
    kind: run.label,
    source: sourceOfRun(run),
    verdict: verdictFor(run, findings.verdict),
    facts: [
      ...(findings.facts ?? []),
      { label: "Answers", value: countsText(run.counts) },
      { label: run.models.length > 1 ? "Models" : "Model", value: run.models.join(", ") },
      { label: "Cost", value: costText(run.usage) },
    ],
    warnings: run.warnings,
    sections: [...findings.sections, runSection(run)],
  };
}
