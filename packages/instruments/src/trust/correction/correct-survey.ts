import { type Analysis, InputError, range } from "@sondage/core";
import { mixedSample, rowsByLevel } from "@sondage/stats";
import type { SurveyAnswers } from "../../summary/answers.ts";
import { counted } from "../words.ts";
import { correctItem, type Stack } from "./correct-item.ts";
import { addedLittle, correctionWarnings, type Gain } from "./corrected-rows.ts";
import type { Pilot } from "./pilot.ts";
import type { Balance, PilotSample } from "./pilot-weights.ts";

export interface Correction extends Analysis {
  sample: PilotSample;
  /** What must be true for the intervals to hold. */
  assumption: string;
  people: number;
  /** Personas of the panel that are not themselves in the pilot. */
  personas: number;
  /** For each item and group, of its shares where it has them. */
  gains: Gain[];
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
  const everyone = range(weights.length);
  const subgroups = pilot.subgroups.flatMap(({ name, levels, codes }) =>
    rowsByLevel(codes, levels.length).map((rows, code) => ({ by: { [name]: levels[code]! }, rows })),
  );
  const stack: Stack = {
    sample: mixedSample(
      everyone.map((row) => Number(row < people)),
      { weights, clusters, rakedOn: raked_on },
    ),
    sides: [predicted, answers],
    people,
    arms: pilot.answers.arms,
    domains: [{ by: {}, rows: everyone }, ...subgroups],
  };
  const results = pilot.answers.items.flatMap((item) => correctItem(stack, item));
  const gains = results.flatMap((result) => result.gain ?? []);
  return {
    sample: pilot.sample,
    assumption: ASSUMPTIONS[pilot.sample],
    people,
    personas: weights.slice(people).filter((weight) => weight > 0).length,
    estimates: results.flatMap((result) => result.estimates),
    gains,
    slight: gains.every(addedLittle),
    by: pilot.subgroups.map(({ name }) => name),
    balance: pilot.balance,
    warnings: [...pilot.warnings, ...unpredictedWarnings(predicted, pilot), ...correctionWarnings(gains)],
  };
}

function unpredictedWarnings(predicted: SurveyAnswers, pilot: Pilot): string[] {
  const lacking = pilot.answers.items.reduce((sum, { item_id }) => {
    const { invalid, refused, failed, pending } = predicted.items.find(({ item }) => item.id === item_id)!.counts;
    return sum + invalid + refused + failed + pending;
  }, 0);
  if (lacking === 0) return [];
  return [
    `The pilot's personas gave no usable answer ${counted(lacking, "time")}. Those people's own answers still count.`,
  ];
}
