import { counted } from "@sondage/core";
import type { MaterialChecks } from "@sondage/materials";
import type { Verdict } from "../../document.ts";
import { formatCount } from "../../format.ts";
import type { Tier } from "./ratings.ts";
import { checkName } from "./texts.ts";

/** One tier's sentence, and whether it found a fault, or left a question open. */
interface Line {
  text: string;
  fault: boolean;
  open: boolean;
}

function checksLine({ checks, verdict }: MaterialChecks): Line {
  const named = (status: string): string =>
    checks
      .filter((each) => each.status === status)
      .map(checkName)
      .join(", ");
  const parts = [
    `${checks.filter((each) => each.status === "pass").length} of ${checks.length} pass`,
    named("fail") && `failed: ${named("fail")}`,
    named("not_checked") && `not checked: ${named("not_checked")}`,
  ];
  return {
    text: `Local checks: ${parts.filter(Boolean).join("; ")}.`,
    fault: verdict === "fail",
    open: verdict === "incomplete",
  };
}

function tierLine({ name, recovery, off_target }: Tier): Line {
  if (recovery.length === 0)
    return { text: `${name}: no targets were named, so nothing is tested.`, fault: false, open: true };
  const verdicts = [...recovery, ...off_target].map((row) => row.verdict);
  const count = (rows: { verdict: string }[], verdict: string): number =>
    rows.filter((row) => row.verdict === verdict).length;
  const offTarget = ["equivalent", "inconclusive", "different"]
    .filter((verdict) => count(off_target, verdict) > 0)
    .map((verdict) => `${formatCount(count(off_target, verdict))} ${verdict}`);
  const recovered = `${count(recovery, "recovered")} of ${counted(recovery.length, "target")} recovered`;
  return {
    text: `${name}: ${recovered}${offTarget.length > 0 ? `; off-target comparisons: ${offTarget.join(", ")}` : ""}.`,
    fault: verdicts.includes("not_recovered") || verdicts.includes("different"),
    open: verdicts.includes("inconclusive"),
  };
}

/** The answer to "does my treatment vary what I meant it to, and nothing else?", from the tiers that have run. */
export function materialsVerdict(checks: MaterialChecks | null, tiers: Tier[], flagged: number): Verdict {
  const found = [...(checks ? [checksLine(checks)] : []), ...tiers.map(tierLine)];
  const lines = found.map((line) => line.text);
  if (tiers.length === 0) lines.push("No ratings yet: local checks cannot tell whether the manipulation works.");
  const attention = `${counted(flagged, "text")} ${flagged === 1 ? "needs" : "need"} attention`;
  if (found.some((line) => line.fault)) {
    return { tone: "bad", headline: `These texts are not ready${flagged > 0 ? `: ${attention}` : ""}`, lines };
  }
  if (found.some((line) => line.open)) {
    return {
      tone: "caution",
      headline: `Some questions are still open${flagged > 0 ? `, and ${attention}` : ""}`,
      lines,
    };
  }
  if (flagged > 0) return { tone: "caution", headline: `The set passes, but ${attention}`, lines };
  if (tiers.length === 0) return { tone: "good", headline: "The texts pass every local check", lines };
  if (tiers.every((tier) => tier.off_target.length === 0)) {
    const untested = "Nothing off target was rated. Add a dimension that should not differ, such as clarity.";
    return {
      tone: "caution",
      headline: "The conditions differ as intended, and may in other ways",
      lines: [...lines, untested],
    };
  }
  return { tone: "good", headline: "The conditions differ as intended, and in nothing else that was measured", lines };
}
