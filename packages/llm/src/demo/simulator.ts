import {
  fold,
  type Hint,
  type Key,
  normalDraw,
  type Random,
  randomFor,
  type Simulator,
  weightedIndex,
} from "@sondage/core";
import { remarkOn } from "./remarks.ts";

/** The parts of a taste, as standard deviations: shared by all, by attribute, the person's own, and the model's. */
const SPREAD = { shared: 0.6, attributes: 0.65, person: 0.4, model: 0.25 };
/** How strongly tastes decide a choice. */
const DECISIVENESS = 1.3;
const REMEMBERED = 100_000;

/** A tree with a level for each part of a key. Joining the parts would take longer than all the rest of a reply. */
interface Draws {
  own?: number;
  under?: Map<Key[number], Draws>;
}

let draws: Draws = {};
let remembered = 0;

/** The standard normal draw that belongs to a key. Most are shared by many personas, and so are remembered. */
function drawFor(...key: Key): number {
  if (remembered >= REMEMBERED) [draws, remembered] = [{}, 0];
  let node = draws;
  for (const part of key) {
    node.under ??= new Map();
    node = node.under.get(part) ?? node.under.set(part, {}).get(part)!;
  }
  if (node.own === undefined) {
    node.own = normalDraw(randomFor(key));
    remembered++;
  }
  return node.own;
}

/** A category has an effect of its own. A number has a smooth one, so that 41 is much like 42 and unlike 75. */
function effectOf(thing: string, name: string, value: string | number): number {
  if (typeof value === "string") return drawFor(thing, name, value);
  const angle = 2 * Math.asinh(value);
  return drawFor(thing, name, 0) * Math.cos(angle) + drawFor(thing, name, 1) * Math.sin(angle);
}

function normalised(weights: number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** A simulated respondent. Its tastes depend only on the persona and the demo model's name. */
export function simulatorFor(model: string, persona: Hint["persona"], random: Random): Simulator {
  const attributes = Object.entries(persona?.attributes ?? {});

  function taste(named: string): number {
    const thing = fold(named);
    let shaped = 0;
    // Earlier attributes matter more, so that a persona with many still shows clear differences between groups.
    let squares = 0;
    for (const [index, [name, value]] of attributes.entries()) {
      const weight = 1 / Math.sqrt(index + 1);
      shaped += weight * effectOf(thing, name, value);
      squares += weight ** 2;
    }
    const own = persona ? normalDraw(randomFor([thing, "person", persona.id])) : 0;
    return (
      SPREAD.shared * drawFor(thing) +
      SPREAD.attributes * (squares > 0 ? shaped / Math.sqrt(squares) : own) +
      SPREAD.person * own +
      SPREAD.model * drawFor(thing, "model", model)
    );
  }

  function probabilities(topic: string, options: readonly string[], ordered = false): number[] {
    if (!ordered) return normalised(options.map((option) => Math.exp(DECISIVENESS * taste(`${topic}: ${option}`))));
    const last = options.length - 1;
    const peak = (last * (1 + Math.tanh(0.6 * taste(topic) + 0.1))) / 2;
    const width = Math.max(0.5, last / 6);
    return normalised(options.map((_, index) => Math.exp(-(((index - peak) / width) ** 2) / 2)));
  }

  return {
    random,
    taste,
    probabilities,
    pick: (topic, options, ordered) => weightedIndex(probabilities(topic, options, ordered), random),
    remark: (topic) => remarkOn(topic, taste, random),
  };
}
