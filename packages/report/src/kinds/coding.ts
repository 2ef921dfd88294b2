import type { Codebook, CodeShare } from "@sondage/coding";
import { counted, type Estimate, groupBy } from "@sondage/core";
import type { Block, Report, Section, Verdict } from "../document.ts";
import { estimateChart } from "../estimates.ts";
import { formatCount, formatInterval, formatNumber, formatPercent } from "../format.ts";

export interface CodingFindings {
  codebook: Codebook | null;
  shares: CodeShare[];
  agreement: Estimate[];
  /** The codes on which the model and people agree too little. */
  unreliable: string[];
  warnings: string[];
  /** A few of the texts that took each code. */
  examples: { code: string; text: string; text_id: string }[];
}

function shareSections(shares: CodeShare[]): Section[] {
  const splits = groupBy(shares, (row) => Object.keys(row.by ?? {})[0]);
  return [...splits].map(([by, rows]) => {
    const label = (row: Estimate) => {
      const { count, texts } = row as CodeShare;
      return `${by === undefined ? row.level : row.by![by]} (${formatCount(count)} of ${formatCount(texts)})`;
    };
    const heading = by === undefined ? undefined : (row: Estimate) => row.level!;
    return {
      title: by === undefined ? "Share of texts with each code" : `By ${by}`,
      note:
        "The intervals cover sampling alone, and leave out the model's errors in coding." +
        (rows.some((row) => row.n === 1 && row.ci_low === null)
          ? " Texts from a single group or author give none."
          : ""),
      blocks: [estimateChart(rows, { unit: "percent", bars: true, label, heading })],
    };
  });
}

function agreementSection(agreement: Estimate[]): Section {
  const rows = [...groupBy(agreement, (row) => row.level ?? "All codes")].map(([code, own]) => {
    const [precision, recall, kappa, alpha] = ["precision", "recall", "kappa", "alpha"].map((quantity) =>
      own.find((row) => row.quantity === quantity),
    );
    const shares = [precision, recall].map((row) => formatPercent(row?.estimate, 0));
    return [
      code,
      ...shares,
      formatNumber(kappa!.estimate),
      formatNumber(alpha!.estimate),
      formatInterval(alpha!, "number"),
    ];
  });
  return {
    title: "Agreement with people",
    note: "Precision is the share of the model's codes that people also gave; recall, the share of people's that the model found.",
    blocks: [
      { type: "table", columns: ["Code", "Precision", "Recall", "Kappa", "Alpha", "Alpha's 95% interval"], rows },
    ],
  };
}

function codebookSection({ codebook, examples, shares }: CodingFindings): Section {
  const blocks = (codebook?.codes ?? []).map(({ name, definition }): Block => {
    const quotes = examples
      .filter(({ code }) => code === name)
      .map(({ text, text_id }) => ({ text, speaker: `text ${text_id}` }));
    return { type: "card", title: name, note: definition, blocks: [{ type: "quotes", quotes }] };
  });
  return { title: "The codebook", detail: shares.length > 0, blocks };
}

function verdictOn({ shares, agreement, unreliable, warnings }: CodingFindings): Verdict {
  if (shares.length === 0) {
    return {
      tone: "neutral",
      headline: "A draft codebook",
      lines: ["Revise a copy of codebook.csv, then code with it."],
    };
  }
  const compared = agreement.find((row) => row.quantity === "alpha");
  if (!compared) {
    const lines = ["Have people code a random sample of the texts, and compare, before you rely on the counts."];
    return { tone: "caution", headline: "These codes have not been checked against people's", lines };
  }
  const lines = [`Compared on ${counted(compared.n, "text")}.`];
  if (unreliable.length > 0)
    return { tone: "bad", headline: `The model and people disagree on: ${unreliable.join("; ")}`, lines };
  const allUsed = agreement.every((row) => row.quantity !== "alpha" || row.estimate !== null);
  return {
    tone: allUsed && warnings.length === 0 ? "good" : "caution",
    headline: "The model agrees with people on every code that was used",
    lines,
  };
}

export function codingReport(findings: CodingFindings): Pick<Report, "verdict" | "sections"> {
  if (!findings.codebook) return { sections: [] };
  const { shares, agreement } = findings;
  return {
    verdict: verdictOn(findings),
    sections: [
      ...shareSections(shares),
      ...(agreement.length > 0 ? [agreementSection(agreement)] : []),
      codebookSection(findings),
    ],
  };
}
