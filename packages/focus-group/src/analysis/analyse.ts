import { type Analysis, type Counts, countStatuses } from "@sondage/core";
import { stanceEstimates } from "../evidence/conformity.ts";
import { experimentEstimates } from "../evidence/effects.ts";
import { compareThemes, type ThemeInGroup } from "../evidence/themes.ts";
import type { Discussion, FocusGroupResult } from "../run.ts";
import { isContribution } from "../transcript.ts";
import { type Description, describeTranscript } from "./describe.ts";

/** In recorded talk among people, well under this share of three-word runs has been heard before. */
const MUCH_REPETITION = 0.35;

/** How one question of the guide fared in one group. */
export interface Coverage {
  group: string;
  question: string;
  asked: boolean;
  speakers: number;
  probes: number;
}

export interface FocusGroupAnalysis extends Analysis {
  /** Of participants' turns and private ratings, with one more for each unfinished step. */
  counts: Counts;
  descriptions: Description[];
  coverage: Coverage[];
  themes: ThemeInGroup[];
}

function coverageOf({ id, turns }: Discussion, guide: FocusGroupResult["guide"]): Coverage[] {
  return guide.flatMap(({ text, phase, replies }, index) => {
    if (replies === 0) return [];
    const own = turns.filter((turn) => turn.round === index + 1);
    const speakers = new Set(own.filter(isContribution).map((turn) => turn.speaker)).size;
    const probes = own.filter((turn) => turn.kind === "probe").length;
    return [{ group: id, question: text ?? phase, asked: own.length > 0, speakers, probes }];
  });
}

function* cautions({ label, speakers }: Description, coverage: Coverage[]): Generator<string> {
  const unanswered = coverage.filter((row) => row.asked && row.speakers === 0).length;
  if (unanswered > 0) yield `${label}: nobody answered ${unanswered} of the ${coverage.length} questions.`;
  const repeaters = speakers.filter((row) => (row.self_repetition ?? 0) + (row.echo ?? 0) > MUCH_REPETITION);
  if (repeaters.length * 2 > speakers.length) {
    yield `${label}: most participants reuse earlier wording heavily, so their agreement may be only the model copying itself.`;
  }
}

/** Everything that can be computed from a study's result, with no model call. */
export function analyseFocusGroups(result: FocusGroupResult): FocusGroupAnalysis {
  const { groups, experiments, synthesis } = result;
  const descriptions = groups.map(describeTranscript);
  const coverage = groups.map((group) => coverageOf(group, result.guide));
  const sittings = [...groups, ...experiments.flatMap((experiment) => experiment.replays)];
  const answers = sittings.flatMap(({ turns, stances }) => [...turns.filter((turn) => !turn.is_moderator), ...stances]);
  return {
    counts: countStatuses([...answers, ...result.unfinished.map((status) => ({ status }))]),
    estimates: [...stanceEstimates(groups), ...experiments.flatMap(experimentEstimates)],
    descriptions,
    coverage: coverage.flat(),
    themes: synthesis ? compareThemes(synthesis, groups) : [],
    warnings: [
      ...result.warnings,
      ...(synthesis?.warnings ?? []),
      ...descriptions.flatMap((description, index) => [...cautions(description, coverage[index]!)]),
    ],
  };
}
