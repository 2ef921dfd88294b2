import { MAX_ATTEMPTS } from "@sondage/core";
import type { OpenItem } from "../items/open.ts";
import { planOf } from "../plan/plan.ts";
import type { Question, Round } from "../plan/types.ts";
import type { Instrument } from "../spec/instrument.ts";
import { isShuffled } from "./order.ts";
import { pagesOf } from "./pages.ts";
import { isSynthesized } from "./synthesis.ts";

/** A synthesis reads at least about this many answers in one call. */
const ANSWERS_PER_READING = 20;

const needsSecondCall = ({ item, elicit }: Question): boolean =>
  elicit === "similarity" || !!(item as OpenItem).extract;

/** The most calls that this many interviews make, on the longest route, if every first reply is usable. */
export function mostCalls(instrument: Instrument, interviews: number): number {
  const plan = planOf(instrument);
  const readings = plan.spec.synthesis && plan.rounds.length > 1 ? 2 : 1;

  function callsIn(round: Round): number {
    const questions = plan.questionsIn.get(round)!;
    // Shuffling can part items that would share a request.
    const pages = pagesOf(questions, isShuffled(round) ? { ...plan, spec: {} } : plan).length;
    const tones = new Set(questions.flatMap((question) => [...question.tones])).size;
    const anchors = questions.filter((question) => question.elicit === "similarity").length;
    const synthesis = isSynthesized(round, plan)
      ? 1 + Math.ceil((interviews * questions.length) / ANSWERS_PER_READING)
      : 0;
    return interviews * (pages + tones + questions.filter(needsSecondCall).length) + anchors + synthesis * readings;
  }

  const longest = new Map<Round, number>();
  function from(round: Round): number {
    if (!longest.has(round)) longest.set(round, callsIn(round) + Math.max(0, ...[...plan.later.get(round)!].map(from)));
    return longest.get(round)!;
  }
  return from(plan.rounds[0]!);
}

/** The most calls that each of those can become, on average: a shared request may be asked again question by question. */
export function mostAttempts(instrument: Instrument): number {
  const plan = planOf(instrument);
  const alone = plan.rounds.map((round) => {
    const questions = plan.questionsIn.get(round)!;
    const pages = pagesOf(questions, plan);
    return pages.filter((page) => page.length > 1).flat().length / Math.max(1, pages.length);
  });
  return MAX_ATTEMPTS * (1 + Math.max(...alone));
}

/** The models that an instrument names for work other than answering. */
export function instrumentModels({ embedding_model, synthesis }: Instrument): string[] {
  return [embedding_model, typeof synthesis === "object" ? synthesis.model : undefined].flatMap((name) => name ?? []);
}
