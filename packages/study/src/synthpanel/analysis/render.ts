import { counted } from "@sondage/core";
import { type Block, formatNumber, formatP, type Report, type Section } from "@sondage/report";
import { toCsv } from "@sondage/tables";
import type { PanelAnalysis } from "./analyse.ts";

function questionSection(question: PanelAnalysis["per_question"][number]): Section {
  const { question_index, question_text, n_responses, frequency_table, chi_squared, kendall_w, borda_scores } =
    question;
  const rows = frequency_table
    .filter(({ ci_lower }) => ci_lower !== null)
    .map(({ category, count, proportion, ci_lower, ci_upper }) => ({
      label: `${category} (${count})`,
      points: [{ estimate: proportion, ci_low: ci_lower, ci_high: ci_upper }],
    }));
  const scores = Object.entries(borda_scores ?? {}).sort(([, a], [, b]) => b - a);
  const lines = [
    `${counted(n_responses, "valid answer")}${rows.length === 0 && n_responses > 0 ? ", too varied to count" : ""}.`,
    chi_squared &&
      `Against an even split: χ²(${chi_squared.df}) = ${formatNumber(chi_squared.statistic)}, p ${formatP(chi_squared.p_value)}.`,
    kendall_w && `Kendall's W: ${formatNumber(kendall_w.w)}, p ${formatP(kendall_w.p_value)}.`,
    !chi_squared &&
      kendall_w &&
      `Borda scores: ${scores.map(([name, score]) => `${name} ${formatNumber(score)}`).join(", ")}.`,
  ];
  const shares: Block[] = rows.length > 0 ? [{ type: "intervals", unit: "percent", rows }] : [];
  return {
    title: `Q${question_index + 1}. ${question_text}`,
    blocks: [...shares, { type: "text", text: lines.filter(Boolean).join(" ") }],
  };
}

export function analysisReport({ result_id, simulated, per_question, convergence, clusters }: PanelAnalysis): Report {
  const sections = per_question.map(questionSection);
  if (convergence) {
    const rows = convergence.findings.map(({ question_index, alpha, level, divergent_models }) => {
      return [`Q${question_index + 1}`, formatNumber(alpha), level ?? "no variation", divergent_models.join(", ")];
    });
    const columns = ["Question", "Krippendorff's alpha", "Agreement", "Models with another top answer"];
    sections.push({ title: "Agreement between models", blocks: [{ type: "table", columns, rows }] });
  }
  if (clusters) {
    const items = clusters.clusters.map(({ size, dominant_responses }) => {
      const usual = Object.entries(dominant_responses).map(
        ([index, answer]) => `Q${Number(index) + 1} ${answer ?? "–"}`,
      );
      return `${counted(size, "persona")}: ${usual.join("; ")}`;
    });
    const title = `Clusters (silhouette ${formatNumber(clusters.silhouette_score)})`;
    sections.push({ title, blocks: [{ type: "list", items }] });
  }
  return {
    title: result_id,
    kind: "Panel analysis",
    source: simulated ? "simulated" : "synthetic",
    warnings: [],
    sections,
  };
}

/** synthpanel's layout: up to three tables, a blank line apart, whose first column names the table. */
export function analysisCsv({ per_question, convergence, synthetic, simulated }: PanelAnalysis): string {
  const frequency = per_question.flatMap(({ question_index, question_text, frequency_table }) =>
    frequency_table.map((row) => ({ question_index, question_text, ...row })),
  );
  const inferential = per_question.flatMap(({ question_index, chi_squared: chi, kendall_w: kendall }) => {
    const row = (
      test: string,
      statistic: number,
      { df, p_value }: { df: number; p_value: number },
      effect_size?: number,
    ) => {
      return { question_index, test, statistic, df, p_value, effect_size: effect_size ?? null };
    };
    return [
      chi ? row("chi_squared", chi.statistic, chi, chi.cramers_v) : [],
      kendall ? row("kendall_w", kendall.w, kendall) : [],
    ].flat();
  });
  const agreement = (convergence?.findings ?? []).map(({ question_index, alpha, level, top_choice_agreement }) => {
    return { question_index, alpha, level, top_choice_agreement };
  });
  return Object.entries({ frequency, inferential, convergence: agreement })
    .filter(([, rows]) => rows.length > 0)
    .map(([section, rows]) => toCsv(rows.map((row) => ({ section, ...row, synthetic, simulated }))))
    .join("\n");
}
