import { type Estimate, listed } from "@sondage/core";
import {
  correctedMeanEstimates,
  correctedScaleEstimates,
  correctedShareEstimates,
  correctMeans,
  FEW_PEOPLE,
  type MixedOutcome,
  type MixedSample,
  precisionGain,
  type SourcedFields,
} from "@sondage/stats";
import { percent } from "../words.ts";

/** What the model added for one item, overall or in one group. */
export interface Gain extends Pick<Estimate, "term" | "group" | "by"> {
  /** Independent units with a human answer, and with a prediction alone. */
  people: number;
  personas: number;
  /** The weight given to the model, from 0 (the people alone) to 1. */
  lambda: number;
  /** How many people, sampled in the same way, would be as precise without the model. */
  worth: number;
}

type Labels = Pick<Estimate, "term" | "group" | "by">;

/** Only the corrected figure is a `corrected_…`, so that picking rows by quantity never mixes the three. */
export function labelled(fields: SourcedFields, kind: string, labels: Labels, level: string | null): Estimate {
  const { term, ...group } = labels;
  return { quantity: `${fields.source}_${kind}`, term, level, ...group, ...fields };
}

/** Shares where `levels` names the outcomes, and otherwise the mean of the only one, whose scale may have `ends`. */
export function correctOutcomes(
  sample: MixedSample,
  outcomes: readonly MixedOutcome[],
  rows: readonly number[],
  { levels, ends, ...labels }: Labels & { levels?: readonly string[]; ends?: readonly [number, number] },
): { estimates: Estimate[]; gain: Gain } {
  const { lambda, means } = correctMeans(sample, outcomes, { rows });
  const { human, synthetic } = means[0]!;
  const gain = { ...labels, people: human.n, personas: synthetic.n, lambda, worth: human.n * precisionGain(means) };
  if (levels) {
    const shares = correctedShareEstimates(means);
    return {
      gain,
      estimates: shares.flatMap((row, k) => row.map((each) => labelled(each, "share", labels, levels[k]!))),
    };
  }
  let fields = ends ? correctedScaleEstimates(means[0]!, ends) : correctedMeanEstimates(means[0]!);
  if (!ends && fields[0]!.std_error === 0 && isBinary(outcomes[0]!.human)) {
    // People who all said no do not show that nobody says yes.
    fields = correctedShareEstimates(means)[0]!;
  }
  return { gain, estimates: fields.map((each) => labelled(each, "mean", labels, null)) };
}

const isBinary = (values: ArrayLike<number>): boolean =>
  Array.from(values).every((value) => value === 0 || value === 1 || Number.isNaN(value));

/** Below this ratio the model is said to have added almost nothing. */
const SLIGHT_GAIN = 1.05;

export const addedLittle = ({ worth, people }: Gain): boolean => worth <= people * SLIGHT_GAIN;

/** Those for everyone; or, where unequal arms were not pooled, all there are. */
export function mainGains(gains: readonly Gain[]): Gain[] {
  const answered = gains.filter((gain) => gain.people > 0);
  const pooled = new Set(answered.filter((gain) => gain.group === null).map((gain) => gain.term));
  return answered.filter((gain) => gain.group === null || !pooled.has(gain.term));
}

export function correctionWarnings(gains: readonly Gain[], isJudged: (gain: Gain) => boolean = () => true): string[] {
  const name = ({ term, group }: Gain): string => (group === null ? term : `${term} (${group})`);
  const none = gains.filter((gain) => gain.people === 0);
  const few = gains.filter((gain) => gain.people > 0 && gain.people < FEW_PEOPLE);
  const slight = mainGains(gains).filter(isJudged).filter(addedLittle);
  const warnings: [Gain[], (names: string) => string][] = [
    [none, (names) => `No person answered ${names}, so there is no corrected figure.`],
    [few, (names) => `Fewer than ${FEW_PEOPLE} people answered ${names}, so those intervals may be too narrow.`],
    [
      slight,
      (names) =>
        `The model added almost nothing for ${names}: under ${percent(SLIGHT_GAIN - 1)} more effective sample. ` +
        "The corrected figures there are in effect the people's own.",
    ],
  ];
  return warnings.flatMap(([which, sentence]) => (which.length > 0 ? [sentence(listed(which.map(name)))] : []));
}
