import { type SourceText, type Synthesis, synthesize } from "@sondage/coding";
import { type Counts, countStatuses, Parked } from "@sondage/core";
import type { Plan, Round } from "../plan/types.ts";
import type { Response } from "../response.ts";
import type { Respondent } from "./respondent.ts";
import { routingTags } from "./routing.ts";
import type { Session } from "./session.ts";

/** What a synthesis reads. A text's id is its row's `position`. */
export interface Material {
  texts: SourceText[];
  counts: Counts;
  /** Answers whose call failed, or that wait for one that did. */
  heldUp: number;
  /** Answers to all but follow-ups, and how many of those are unusable. */
  main: { asked: number; unusable: number };
}

export const noMaterial = (): Material => ({
  texts: [],
  counts: countStatuses([]),
  heldUp: 0,
  main: { asked: 0, unusable: 0 },
});

/** A round is summarised on request, or when a route or a later round depends on it. */
export function isSynthesized(round: Round, { spec, quoting, later }: Plan): boolean {
  if (spec.synthesis !== undefined) return spec.synthesis !== false;
  return (round.spec.route_when?.length ?? 0) > 1 || [...later.get(round)!].some((each) => quoting.has(each));
}

export function addRows(material: Material, rows: Response[], respondent: Respondent, { questions }: Plan): void {
  const { recorded } = respondent;
  respondent.hasFailed ||= rows.some(({ status }) => status === "failed");
  for (const { position, status, response, persona_id, item_id } of rows) {
    material.counts[status]++;
    if (status === "failed" || (status === "pending" && respondent.hasFailed)) material.heldUp++;
    if (status !== "skipped" && !questions[position % questions.length]!.isFollowUp) {
      material.main.asked++;
      if (status === "invalid" || status === "refused") material.main.unusable++;
    }
    if (status !== "valid") continue;
    material.texts.push({ id: String(position), text: response!, persona_id, question: recorded.get(item_id)!.text });
  }
}

/**
 * Summarises one round, or several together. It is `null` when most answers are unusable, or more than
 * `failure_threshold` allows, since the rest would then pass for the whole panel.
 * @throws Parked while any answer is still to come, unless `failure_threshold` gives it up.
 */
export async function synthesisOf(materials: Map<Round, Material>, session: Session): Promise<Synthesis | null> {
  const { spec, questions } = session.plan;
  const rounds = [...materials.keys()];
  const total = (of: (material: Material) => number) =>
    [...materials.values()].reduce((sum, each) => sum + of(each), 0);
  const count = (status: keyof Counts) => total(({ counts }) => counts[status]);
  const { tags = [], failure_threshold, ...settings } = typeof spec.synthesis === "object" ? spec.synthesis : {};
  const [missing, unusable] = [count("failed") + count("pending"), count("invalid") + count("refused")];
  const heldUp = total((each) => each.heldUp);
  // Going on with under half of the answers would end the interview, where waiting may yet save it.
  const isBearable =
    missing / (missing + unusable + count("valid")) <= (failure_threshold ?? 0) && unusable + missing <= count("valid");
  if (missing > 0 && !(missing === heldUp && isBearable)) {
    throw new Parked("earlier", "A synthesis waits for every answer.");
  }
  const unusableShare = total(({ main }) => main.unusable) / total(({ main }) => main.asked);
  if (unusable > count("valid") || unusableShare > (failure_threshold ?? 1)) return null;

  const all = [...materials.values()].flatMap(({ texts }) => texts).sort((a, b) => Number(a.id) - Number(b.id));
  // Closed answers are counted exactly elsewhere, so a model reads them only when there is no prose.
  const prose = all.filter(({ id }) =>
    ["text", "object"].includes(questions[Number(id) % questions.length]!.type.shape),
  );
  return synthesize(prose.length > 0 ? prose : all, session.runner, {
    ...settings,
    key: [...session.key, "synthesis", ...rounds.map((round) => round.id)],
    topic: spec.title,
    tags: [...new Set([...(rounds.length === 1 ? routingTags(rounds[0]!) : []), ...tags])],
    prompts: session.options.codingPrompts,
  });
}
