import { countWords, stem, terms } from "@sondage/coding";
import { type Estimate, grouping } from "@sondage/core";
import { differenceEstimate, meanEstimate, sampleDesign, weightedMean } from "@sondage/stats";
import { mean } from "simple-statistics";
import { isContribution } from "../transcript.ts";
import type { Arm, ExperimentResult, Replay } from "./experiment.ts";

const meanOf = (values: number[]): number => (values.length > 0 ? mean(values) : Number.NaN);
const replies = (replay: Replay): string[] => replay.turns.filter(isContribution).map((turn) => turn.text);
const stemmed = (text: string): string => ` ${terms(text).map(stem).join(" ")} `;

/** What is measured in each replay, by name. */
function outcomes({ mentions, replays }: ExperimentResult): [string, (replay: Replay) => number][] {
  const statements = new Set(replays.flatMap((replay) => replay.stances.map((stance) => stance.statement)));
  const agreement = (statement: string) => (replay: Replay) =>
    meanOf(replay.stances.flatMap((stance) => (stance.statement === statement ? (stance.rating ?? []) : [])));
  const mentioning = (phrase: string) => (replay: Replay) =>
    meanOf(replies(replay).map((text) => Number(stemmed(text).includes(stemmed(phrase)))));
  const measures = new Map<string, (replay: Replay) => number>();
  for (const statement of statements) measures.set(`Agreement (1–7): ${statement}`, agreement(statement));
  for (const phrase of mentions) measures.set(`Share of replies that mention "${phrase}"`, mentioning(phrase));
  measures.set("Words per reply", (replay) => meanOf(replies(replay).map(countWords)));
  return [...measures];
}

/** Replays that all came out alike, as at temperature 0, do not show that the next one would. */
function unlessConstant(row: Estimate): Estimate {
  return row.ci_low === row.ci_high ? { ...row, std_error: null, ci_low: null, ci_high: null } : row;
}

/** Each outcome's mean in both arms, and the difference. The replay is the unit, so they speak of this one group. */
export function experimentEstimates(experiment: ExperimentResult): Estimate[] {
  const { replays, id: term } = experiment;
  const design = sampleDesign(replays.length);
  return outcomes(experiment).flatMap(([level, measure]) => {
    const values = replays.map(measure);
    const inArm = (arm: Arm) =>
      weightedMean(
        design,
        values,
        [...replays.keys()].filter((row) => replays[row]!.arm === arm),
      );
    const [original, changed] = [inArm("original"), inArm("changed")];
    return [
      { quantity: "replay_mean", term, level, ...grouping({ arm: "original" }), ...meanEstimate(original) },
      { quantity: "replay_mean", term, level, ...grouping({ arm: "changed" }), ...meanEstimate(changed) },
      {
        quantity: "replay_effect",
        term,
        level,
        group: null,
        reference: "original",
        ...differenceEstimate(changed, original),
      },
    ].map(unlessConstant);
  });
}
