import { type Estimate, groupBy, type Panel } from "@sondage/core";
import { END, type ReportedItem, type Response, reportedItems } from "@sondage/instruments";
import {
  auditSection,
  benchmarkFacts,
  benchmarkSections,
  correctionSections,
  experimentSections,
  formatCount,
  humanEstimates,
  type ItemResults,
  itemSections,
  pretestSection,
  pricingSections,
  type Report,
  roundSections,
  trustVerdict,
  withRobustness,
} from "@sondage/report";
import type { Stored } from "../../kind.ts";
import { panelSections, storedPanel } from "../../panel.ts";
import type { SurveyResults } from "./analyse.ts";
import type { SurveyPlan } from "./plan.ts";
import { variationsSection } from "./robustness.ts";
import { isTrustEstimate } from "./trust.ts";

const SAMPLES = 5;
/** The panel is in random order, so its first rows are a fair sample. */
const ROWS_SAMPLED = 20_000;

function speakersOf(panel: Panel | null): (id: string) => string {
  const names = new Map(panel?.personas.flatMap(({ id, attributes: { name } }) => (name ? [[id, String(name)]] : [])));
  return (id) => names.get(id) ?? `Persona ${id}`;
}

/** The first few open answers to each item, and words written beside "other". */
function sampledTexts(
  items: ReportedItem[],
  stored: Stored,
  speakerOf: (id: string) => string,
): Map<string, ItemResults["samples"]> {
  const prose = new Set(items.filter(({ shape }) => shape === "text" || shape === "object").map(({ id }) => id));
  const samples = new Map(items.map(({ id }): [string, ItemResults["samples"]] => [id, []]));
  for (const row of stored.rows<Response>("responses")) {
    if (row.position > ROWS_SAMPLED) break;
    const own = samples.get(row.item_id)!;
    const text = prose.has(row.item_id) ? row.response : row.other_text;
    if (text && own.length < SAMPLES && !own.some((each) => each.text === text))
      own.push({ text, speaker: speakerOf(row.persona_id) });
  }
  return samples;
}

const isEffect = ({ quantity }: Estimate): boolean => /^arm_|_effect(_gap)?$/.test(quantity);

export function surveyReport(
  plan: SurveyPlan,
  results: SurveyResults,
  stored: Stored,
): Pick<Report, "verdict" | "facts" | "sections"> {
  const panel = storedPanel(plan.panel, stored);
  const speakerOf = speakersOf(panel);
  const items = reportedItems(plan.instrument);
  const samples = sampledTexts(items, stored, speakerOf);
  const ids = new Set(items.map(({ id }) => id));
  // The term of a JSON answer's field is its item's id, a dot and the field's name.
  const ownerOf = (term: string): string =>
    ids.has(term) ? term : (items.find(({ id }) => term.startsWith(`${id}.`))?.id ?? term);
  const { benchmark, correction, robustness } = results;
  const people = groupBy(humanEstimates(benchmark), ({ term }) => term);
  const byItem = groupBy(
    results.estimates.filter((row) => !isTrustEstimate(row)),
    ({ term }) => ownerOf(term),
  );
  const estimatesOf = (id: string) => byItem.get(id) ?? [];

  const priced = new Set(results.pricing.map(({ item }) => item));
  const ended = results.rounds.at(-1)?.next === END;
  const path = results.rounds.map(({ round }) => round);
  const isUntaken = (id: string) => ended && !path.includes(id);
  const cards = items.flatMap((item, index): ItemResults[] => {
    if (priced.has(item.matrix?.id ?? "") || isUntaken(item.round)) return [];
    const estimates = estimatesOf(item.id).filter((row) => !isEffect(row));
    return [
      {
        item,
        counts: results.items[index]!.counts,
        estimates,
        human: people.get(item.id),
        samples: samples.get(item.id)!,
      },
    ];
  });
  return {
    verdict: withRobustness(trustVerdict(benchmark, correction), robustness),
    facts: [
      { label: "Personas", value: formatCount(panel?.personas.length ?? 0) },
      { label: "Items", value: formatCount(items.length) },
      ...benchmarkFacts(benchmark),
    ],
    sections: [
      ...benchmarkSections(benchmark),
      ...(correction
        ? correctionSections(
            correction,
            results.estimates.filter((row) => row.source),
            items,
          )
        : []),
      ...(robustness ? [variationsSection(plan, robustness)] : []),
      ...roundSections(results.rounds, results.synthesis, speakerOf),
      ...experimentSections(
        results.experiments.map((each) => ({ ...each, estimates: estimatesOf(each.item).filter(isEffect) })),
        items,
      ),
      ...pricingSections(results.pricing.map((each) => ({ ...each, estimates: estimatesOf(each.item) }))),
      ...itemSections(cards, path),
      pretestSection(results.pretest, items),
      auditSection(results.audit),
      ...panelSections(plan.panel, stored),
    ],
  };
}
