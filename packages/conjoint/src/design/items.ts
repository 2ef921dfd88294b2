import { fold, InputError, normalDraw, range, type Simulator, type Tailoring } from "@sondage/core";
import { parsePrices } from "../data/prices.ts";
import { type Say, sayWith } from "../prompts.ts";
import { type Questionnaire, type QuestionnaireOptions, simulatedChoice } from "../questionnaire.ts";
import { type Conjoint, type ConjointSpec, checkConjoint } from "./conjoint.ts";
import { type DrawnTask, type Profile, taskDrawer } from "./draw.ts";

export const letterOf = (place: number): string => String.fromCharCode(65 + place);

/** One item: a task's choice, or the rating of the profile at `place`. */
export interface Slot {
  task: number;
  place?: number;
}

/** The conjoint's items by id: `task_1`, or `task_1_a` and `task_1_b` for ratings. */
export function slotsOf({ tasks, repeat_task, rating, profiles_per_task }: Conjoint): Map<string, Slot> {
  const slots = range(tasks + Number(repeat_task)).flatMap((index): [string, Slot][] => {
    const task = index + 1;
    if (!rating) return [[`task_${task}`, { task }]];
    return range(profiles_per_task).map((place) => [`task_${task}_${letterOf(place).toLowerCase()}`, { task, place }]);
  });
  return new Map(slots);
}

export function profileLabels({ profiles_per_task }: Conjoint, say: Say): string[] {
  return range(profiles_per_task).map((place) => say("label", { letter: letterOf(place) }));
}

/** A conjoint as ordinary choice or rating items. Give `tailor` to whatever administers them. */
export function conjointItems(spec: ConjointSpec, { seed, prompts }: QuestionnaireOptions): Questionnaire {
  const { conjoint } = checkConjoint(spec);
  const { rating, none } = conjoint;
  const say = sayWith(prompts);
  const draw = taskDrawer(spec, seed);
  const slots = slotsOf(conjoint);
  const labels = profileLabels(conjoint, say);
  if (none !== undefined && labels.some((label) => fold(label) === fold(none))) {
    throw new InputError(`"${none}" is already the name of a profile. Use a label such as Neither.`, {
      path: ["none"],
    });
  }
  const question = conjoint.question ?? say(rating ? "rating" : "choice");
  // The profiles are themselves random, so the options keep their order and stay beside what they name.
  const type = rating
    ? { type: "rating", ...rating }
    : { type: "choice", options: none === undefined ? labels : [...labels, none], randomize: false };
  const appeal = simulatedAppeal(conjoint);

  function tailoring({ place }: Slot, { profiles, attribute_order }: DrawnTask): Tailoring {
    const listed = profiles.map((profile, index) => {
      const lines = attribute_order.map((name) => say("attribute", { name, level: profile[name]! }));
      return say("profile", { label: labels[index]!, attributes: lines.join("\n") });
    });
    const asked =
      place === undefined || labels.length === 1 ? question : say("rating_of", { label: labels[place]!, question });
    const levels = profiles.flatMap((profile, index) =>
      attribute_order.map((name) => [`${letterOf(index)}.${name}`, profile[name]!]),
    );
    return {
      text: say("task", { profiles: listed.join("\n\n"), question: asked }),
      assignment: { ...Object.fromEntries(levels), attribute_order: JSON.stringify(attribute_order) },
      simulate(simulator, offered) {
        const utilities = profiles.map((profile) => appeal(profile, simulator));
        if (place === undefined)
          return offered[simulatedChoice(none === undefined ? utilities : [...utilities, -0.5], simulator)]!;
        const liking = 1 / (1 + Math.exp(normalDraw(simulator.random) / 2 - utilities[place]! / 2));
        return offered[Math.floor(liking * offered.length)]!;
      },
    };
  }

  return {
    items: [...slots.keys()].map((id) => ({ id, text: question, ...type })),
    tailor(itemId, persona, position) {
      const slot = slots.get(itemId);
      return slot && tailoring(slot, draw(persona.id, position, slot.task));
    },
  };
}

/** The demo model's utility of a profile: its taste for each level, and a dislike of higher prices. */
function simulatedAppeal({ attributes, price }: Conjoint): (profile: Profile, simulator: Simulator) => number {
  const labels = price === undefined ? [] : attributes[price]!;
  const { amounts } = parsePrices(labels);
  const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
  return (profile, simulator) =>
    Object.entries(profile).reduce((sum, [name, level]) => {
      if (name !== price) return sum + 0.7 * simulator.taste(`${name}: ${level}`);
      const dearness = (amounts[labels.indexOf(level)]! - low) / (high - low || 1) - 0.5;
      return sum - 2.5 * Math.exp(simulator.taste("saving money") / 5) * dearness;
    }, 0);
}
