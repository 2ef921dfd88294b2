import { counted } from "@sondage/core";
import type { PowerPlan } from "@sondage/instruments";
import type { Grid, Report } from "../document.ts";
import { formatCount, formatNumber, formatPercent, formatValue } from "../format.ts";

const SOURCES = { pilot: "from a pilot with people", published: "from an earlier study of people", assumed: "assumed" };

export function powerReport(plan: PowerPlan): Report {
  const { sd, share, groups, alpha, sides, variance_source, personas, correlation } = plan.inputs;
  const effectOf = (effect: number): string =>
    sd ? String(Number(effect.toPrecision(3))) : formatValue(effect, "points");
  const each = groups === 2 ? " in each of two groups" : "";
  const withModel = personas ? ` and ${counted(personas, "persona")}` : "";
  const headline = `${counted(plan.n, "person", "people")}${withModel}${each} give ${formatPercent(plan.power)} power for an effect of ${effectOf(plan.effect)}.`;
  const spread = sd ? `The standard deviation of ${sd}` : `The share of ${formatPercent(share)}`;
  const lines = [
    `${spread} is ${SOURCES[variance_source]}. The test is ${sides === 2 ? "two" : "one"}-sided, at ${alpha}.`,
  ];
  if (plan.mixed?.personas) {
    lines.push(
      `At a correlation of ${correlation}, the cheapest design has ${counted(plan.mixed.people, "person", "people")} and ` +
        `${counted(plan.mixed.personas, "further persona")}${each}, and costs ${formatPercent(plan.mixed.cost, 0)} of people alone.`,
    );
  }
  const table: Grid = {
    type: "table",
    columns: [sd ? "Standard deviation" : "Share", groups === 2 ? "People per group" : "People", "Effect", "Power"],
    rows: plan.sensitivity.map((row) => [
      sd ? formatNumber(row.sd) : formatPercent(row.share),
      formatCount(row.n),
      effectOf(row.effect),
      formatPercent(row.power),
    ]),
  };
  const sections = [{ title: "If that figure is off", blocks: [table] }];
  return {
    title: "Power",
    kind: "Planning",
    source: "supplied",
    verdict: { tone: "neutral", headline, lines },
    warnings: plan.warnings,
    sections,
  };
}
