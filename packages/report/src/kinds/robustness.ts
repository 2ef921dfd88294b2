import { counted, groupBy } from "@sondage/core";
import type { ComparedEstimate, Movement, Robustness, Stability } from "@sondage/instruments";
import type { Block, Grid, Section, Unit, Verdict } from "../document.ts";
import { formatCount, formatInterval, formatNumber, formatValue } from "../format.ts";

const NAMED = 4;
/** Charts are drawn for this many items, the least stable first. The table has them all. */
const CHARTED = 40;

const STABILITY: Record<Stability, string> = {
  reverses: "reverses",
  weakens: "weakens",
  emerges: "only in some",
  holds: "holds",
  unclear: "none",
};

const isShare = ({ quantity }: ComparedEstimate): boolean => /share|^amce$|^marginal_mean|^demand$/.test(quantity);

function unitOf(row: ComparedEstimate): Unit {
  if (!isShare(row)) return "number";
  return row.neutral === 0 ? "points" : "percent";
}

function labelOf({ quantity, level, group, reference }: ComparedEstimate): string {
  const against = reference === undefined ? "" : ` against ${reference}`;
  if (group) return `${level ?? "mean"}: effect of ${group.replace(/^arm=/, "")}${against}`;
  const what = quantity === "share" ? null : quantity.replaceAll("_", " ");
  return [what, level].filter(Boolean).join(": ") + against;
}

function claimOf(row: ComparedEstimate, conclusion: string | null): string {
  if (conclusion === "above" || conclusion === "below") return `${conclusion} ${row.neutral}`;
  return conclusion ?? "";
}

const timesNoise = (ratio: number | null): string => (ratio === null ? "–" : `${formatNumber(ratio, 1)}×`);

function movementText(row: ComparedEstimate, movement: Movement | undefined): string {
  if (!movement) return "";
  const size = isShare(row) ? formatNumber(movement.range * 100, 1) : formatNumber(movement.range);
  return `${size}${movement.beyond_noise ? " *" : ""}`;
}

/** "fund, public transit: leads (as written), but trails (reversed order)." */
function reversalText(row: ComparedEstimate): string {
  const clear = row.values.filter(({ conclusion }) => conclusion && conclusion !== "unclear");
  const sides = [...groupBy(clear, ({ conclusion }) => conclusion)].map(
    ([conclusion, own]) => `${claimOf(row, conclusion)} (${own.map(({ setup }) => setup).join(", ")})`,
  );
  return `${row.term}, ${labelOf(row)}: ${sides.join(", but ")}.`;
}

export function robustnessVerdict({ sources, compared }: Robustness): Verdict {
  if (compared.length === 0) return { tone: "caution", headline: "No estimate could be compared", lines: [] };
  const count = (stability: Stability) => compared.filter((row) => row.stability === stability).length;
  const [holds, weakens, reverses] = [count("holds"), count("weakens"), count("reverses")];
  const moving = sources.filter((each) => each.beyond_noise > 0);
  const moved = moving.map((each) => `${each.source} (${each.beyond_noise} of ${counted(each.estimates, "estimate")})`);
  const reversals = compared.filter((row) => row.stability === "reverses");
  const headline =
    reverses > 0
      ? `${counted(reverses, "conclusion reverses", "conclusions reverse")} between set-ups`
      : weakens > 0
        ? `No conclusion reverses, but ${formatCount(weakens)} of ${formatCount(holds + weakens)} are unclear in some set-ups`
        : holds > 0
          ? `${holds === 1 ? "The one clear conclusion holds" : `All ${formatCount(holds)} clear conclusions hold`} in every set-up`
          : "There is no clear conclusion to test";
  return {
    tone: reverses > 0 ? "bad" : weakens > 0 || holds === 0 || moving.length > 0 ? "caution" : "neutral",
    headline,
    lines: [
      moving.length > 0
        ? `Moved by more than sampling noise: ${moved.join(", ")}.`
        : "No source moved an estimate by detectably more than sampling noise. A small panel can hide a large move.",
      ...reversals.slice(0, NAMED).map(reversalText),
      ...(reverses > 0
        ? [`Of the other conclusions, ${formatCount(holds)} hold and ${formatCount(weakens)} weaken.`]
        : []),
      "Set-ups that agree with each other can still all differ from people.",
    ],
  };
}

/** A report's first lines, with what the robustness check found. */
export function withRobustness(verdict: Verdict, robustness: Robustness | null): Verdict {
  if (!robustness) return verdict;
  const { tone, headline } = robustnessVerdict(robustness);
  const lines = [...verdict.lines, `Robustness: ${headline[0]!.toLowerCase()}${headline.slice(1)}.`];
  return { ...verdict, tone: tone === "bad" && verdict.tone !== "bad" ? "caution" : verdict.tone, lines };
}

function sourceTable({ sources }: Robustness): Grid {
  return {
    type: "table",
    columns: ["Source", "Set-ups", "Spread against noise", "Estimates moved beyond noise"],
    rows: sources.map((each) => [
      each.source,
      each.setups.join(", "),
      timesNoise(each.noise_ratio),
      `${formatCount(each.beyond_noise)} of ${formatCount(each.estimates)}`,
    ]),
  };
}

function estimatesTable({ sources, compared }: Robustness): Grid {
  return {
    type: "table",
    columns: ["Term", "Estimate", "Value", "95% interval", ...sources.map(({ source }) => source), "Conclusion"],
    rows: compared.map((row, index) => {
      const first = row.values[0]!;
      const claim = first.conclusion === "unclear" ? "" : `${claimOf(row, first.conclusion)}: `;
      return [
        row.term === compared[index - 1]?.term ? "" : row.term,
        labelOf(row),
        formatValue(first.estimate, unitOf(row)),
        formatInterval(first, unitOf(row)),
        ...sources.map(({ source }) =>
          movementText(
            row,
            row.movements.find((each) => each.source === source),
          ),
        ),
        row.stability ? claim + STABILITY[row.stability] : "",
      ];
    }),
  };
}

function chartsOf(rows: ComparedEstimate[]): Block[] {
  return [...groupBy(rows, ({ quantity }) => quantity).values()].map((own) => ({
    type: "intervals",
    unit: unitOf(own[0]!),
    reference: own[0]!.neutral ?? undefined,
    rows: own.flatMap((row) =>
      row.values.map((value) => ({ heading: labelOf(row), label: value.setup, points: [value] })),
    ),
  }));
}

function termCharts({ compared }: Robustness): Block[] {
  const worst = (rows: ComparedEstimate[]) =>
    Math.max(0, ...rows.flatMap((row) => row.movements.map((each) => each.noise_ratio ?? 0)));
  return [...groupBy(compared, ({ term }) => term)]
    .sort(([, a], [, b]) => worst(b) - worst(a))
    .slice(0, CHARTED)
    .map(([term, rows]) => ({ type: "details", title: `${term} in every set-up`, blocks: chartsOf(rows) }));
}

/** How far each source moves each estimate. `lead` comes first. */
export function robustnessSection(robustness: Robustness, lead: Block[] = []): Section {
  const legend =
    "Under each source: the highest estimate less the lowest, in percentage points for a share. * marks more than sampling noise " +
    "(Cochran's Q, Holm-adjusted). A conclusion weakens if it is unclear in some set-up, and reverses if two clearly disagree.";
  const tables: Block[] = [
    sourceTable(robustness),
    estimatesTable(robustness),
    { type: "text", text: legend, muted: true },
  ];
  return {
    title: "Robustness",
    note: "A spread of 1× is what drawing other samples would give by itself.",
    blocks: [...lead, ...(robustness.compared.length > 0 ? [...tables, ...termCharts(robustness)] : [])],
  };
}
