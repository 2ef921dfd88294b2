import type {
  Attention,
  MaterialChecks,
  MaterialsResults,
  MaterialsRun,
  RatingAnalysis,
  TierComparison,
} from "@sondage/materials";
import type { Report } from "../../document.ts";
import { formatCount } from "../../format.ts";
import { generatorsSection, tiersSection } from "./comparisons.ts";
import { ratingSections, type Tier } from "./ratings.ts";
import { attentionSection, checksSection, textsSection } from "./texts.ts";
import { materialsVerdict } from "./verdict.ts";

export { reliabilityFindings } from "./reliability.ts";

type Findings = Pick<Report, "verdict" | "facts" | "sections">;

export function materialsFindings(
  results: MaterialsResults,
  run: Pick<MaterialsRun, "materials" | "retired">,
): Findings {
  const { checks, attention, estimates, model_ratings, human_ratings } = results;
  const from = (source: string) => estimates.filter((row) => row.source === source);
  const tiers: Tier[] = [
    ...(model_ratings ? [{ ...model_ratings, estimates: from("synthetic") }] : []),
    ...(human_ratings ? [{ ...human_ratings, estimates: from("human") }] : []),
  ];
  const verdict = materialsVerdict(checks, tiers, attention.length);
  if (model_ratings && !human_ratings)
    verdict.lines.push("No person has rated the texts. Model raters may read them differently.");
  return {
    verdict,
    facts: [
      { label: "Texts", value: formatCount(checks.n_texts) },
      { label: "Need attention", value: formatCount(attention.length) },
    ],
    sections: [
      ...attentionSection(attention),
      checksSection(checks),
      ...ratingSections(tiers),
      ...tiersSection({ estimates, per_text: results.tiers }, human_ratings?.name ?? ""),
      ...generatorsSection(results),
      textsSection(run.materials, run.retired),
    ],
  };
}

export function textCheckFindings(checks: MaterialChecks, attention: Attention[]): Findings {
  return {
    verdict: materialsVerdict(checks, [], attention.length),
    sections: [checksSection(checks), ...attentionSection(attention)],
  };
}

/** One table of ratings, or models' and then people's with their comparison. */
export function ratingFindings(tiers: RatingAnalysis[], attention: Attention[], comparison?: TierComparison): Findings {
  return {
    verdict: materialsVerdict(null, tiers, attention.length),
    sections: [
      ...ratingSections(tiers),
      ...(comparison ? tiersSection(comparison, tiers.at(-1)!.name) : []),
      ...attentionSection(attention),
    ],
  };
}
