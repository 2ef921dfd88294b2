import type { Synthesis } from "@sondage/coding";
import { type Analysis, type Counts, countStatuses } from "@sondage/core";
import { stanceEstimates } from "../evidence/conformity.ts";
import { experimentEstimates } from "../evidence/effects.ts";
import { compareThemes, type ThemeInGroup } from "../evidence/themes.ts";
import type { Discussion, FocusGroupResult } from "../run.ts";
import { isContribution, type Transcript } from "../transcript.ts";
import { type Description, describeTranscript } from "./describe.ts";

/** In recorded talk among people, well under this share of three-word runs has been heard before. */
const MUCH_REPETITION = 0.35;

/** How one question of the guide fared in one group. */
export interface Coverage {
  group: string;
  round: number;
  question: string;
  asked: boolean;
  speakers: number;
  probes: number;
}

export interface TranscriptAnalysis {
  descriptions: Description[];
  synthesis: Synthesis | null;
  themes: ThemeInGroup[];
  warnings: string[];
}

export interface FocusGroupAnalysis extends Analysis, TranscriptAnalysis {
  /** Of participants' turns and private ratings, with one more for each unfinished step. */
  counts: Counts;
  coverage: Coverage[];
}

function coverageOf({ id, turns }: Discussion, guide: FocusGroupResult["guide"]): Coverage[] {
  return guide.flatMap(({ text, phase, replies }, index) => {
    if (replies === 0) return [];
    const own = turns.filter((turn) => turn.round === index + 1);
    const speakers = new Set(own.filter(isContribution).map((turn) => turn.speaker)).size;
    const probes = own.filter((turn) => turn.kind === "probe").length;
    return [{ group: id, round: index + 1, question: text ?? phase, asked: own.length > 0, speakers, probes }];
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

/** Describes any transcripts, and sets the themes from `findThemes` side by side. */
export function analyseTranscripts(
  transcripts: readonly Transcript[],
  synthesis: Synthesis | null = null,
): TranscriptAnalysis {
  const themes = synthesis ? compareThemes(synthesis, transcripts) : [];
  return { descriptions: transcripts.map(describeTranscript), synthesis, themes, warnings: synthesis?.warnings ?? [] };
}

/** Everything that can be computed from a study's result, with no model call. */
export function analyseFocusGroups(result: FocusGroupResult): FocusGroupAnalysis {
  const { groups, experiments, synthesis } = result;
  const described = analyseTranscripts(groups, synthesis);
  const coverage = groups.map((group) => coverageOf(group, result.guide));
  const sittings = [...groups, ...experiments.flatMap((experiment) => experiment.replays)];
  const answers = sittings.flatMap(({ turns, stances }) => [...turns.filter((turn) => !turn.is_moderator), ...stances]);
  return {
    counts: countStatuses([...answers, ...result.unfinished.map((status) => ({ status }))]),
    estimates: [...stanceEstimates(groups), ...experiments.flatMap(experimentEstimates)],
    ...described,
    coverage: coverage.flat(),
    warnings: [
      ...result.warnings,
      ...described.warnings,
      ...described.descriptions.flatMap((description, index) => [...cautions(description, coverage[index]!)]),
    ],
  };
}
