import { type Analysis, counted, InputError, listed } from "@sondage/core";
import { mixedSample } from "@sondage/stats";
import type { SurveyAnswers } from "../../summary/answers.ts";
import { answersTo, correctItem, isUnfinished, type Stack } from "./correct-item.ts";
import { addedLittle, correctionWarnings, type Gain, mainGains } from "./corrected-rows.ts";
import type { Pilot } from "./pilot.ts";
import type { Balance, PilotSample } from "./pilot-weights.ts";

export interface Correction extends Analysis {
  sample: PilotSample;
  /** What must be true for the intervals to hold. */
  assumption: string;
  people: number;
  /** Personas of the panel that are not themselves in the pilot. */
  personas: number;
  /** For each item, of its shares where it has them. */
  gains: Gain[];
  /** The same within each arm and subgroup. */
  group_gains: Gain[];
  /** The model added almost nothing to any item. */
  slight: boolean;
  /** The attributes within whose levels it also corrects. */
  by: string[];
  balance: Balance[];
}

const ASSUMPTIONS: Record<PilotSample, string> = {
  random: "The pilot is taken to be a random sample of the population that the panel stands for.",
  weighted:
    "The pilot is taken to be a probability sample which, with its weights and raking, stands for the panel's population.",
  convenience:
    "The pilot is a convenience sample. The intervals hold only if its people answer as others with the same raked " +
    "attributes would. Nothing in the data can check that, and any bias from who took part remains.",
};

/**
 * Corrects a panel's shares, means and treatment effects by PPI++. `predicted` is what the pilot's own personas said.
 * Gather each side with its panel.
 */
export function correctSurvey(answers: SurveyAnswers, predicted: SurveyAnswers, pilot: Pilot): Correction {
  const { weights, clusters, raked_on } = pilot;
  const people = pilot.panel.personas.length;
  if (predicted.personas.length !== people || people + answers.personas.length !== weights.length) {
    throw new InputError(
      "These answers are not those of this pilot and its panel. Give collectAnswers each one's panel.",
    );
  }
  const stack: Stack = {
    sample: mixedSample(
      weights.map((_, row) => Number(row < people)),
      { weights, clusters, rakedOn: raked_on },
    ),
    sides: [predicted, answers],
    people,
    arms: pilot.answers.arms,
    subgroups: pilot.subgroups,
  };
  const results = pilot.answers.items.flatMap((item) => correctItem(stack, item));
  const gains = results.flatMap((result) => result.gain ?? []);
  const main = mainGains(gains);
  // Until its calls are answered, nothing is known of what the model adds to an item.
  const isJudged = ({ term }: Gain) => !isUnfinished(answersTo(term, stack.sides));
  return {
    sample: pilot.sample,
    assumption: ASSUMPTIONS[pilot.sample],
    people,
    personas: weights.slice(people).filter((weight) => weight > 0).length,
    estimates: results.flatMap((result) => result.estimates),
    gains: main,
    group_gains: gains.filter((gain) => !main.includes(gain)),
    slight: main.every((gain) => isJudged(gain) && addedLittle(gain)),
    by: pilot.subgroups.map(({ name }) => name),
    balance: pilot.balance,
    warnings: [...pilot.warnings, ...predictionWarnings(stack, pilot), ...correctionWarnings(gains, isJudged)],
  };
}

function predictionWarnings({ sides }: Stack, { answers }: Pilot): string[] {
  const items = answers.items.map(({ item_id }) => answersTo(item_id, sides));
  const unfinished = items.filter(isUnfinished).map(([own]) => own!.item.id);
  const unusable = items.reduce((sum, [own]) => sum + own!.counts.invalid + own!.counts.refused, 0);
  return [
    unfinished.length > 0 &&
      `Calls for ${listed(unfinished)} are still unanswered, so for now the corrected figures are the people's own.`,
    unusable > 0 &&
      `The pilot's personas gave no usable answer ${counted(unusable, "time")}. Those people's own answers still count.`,
  ].filter((warning) => warning !== false);
}
