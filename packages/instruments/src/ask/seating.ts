import { apportion, checked, InputError, type Persona, randomFor, shuffled, textSchema } from "@sondage/core";
import { z } from "zod";
import type { Fielding } from "./session.ts";

export const fieldingKeys = {
  models: z
    .record(textSchema, z.number().positive())
    .refine((models) => Object.keys(models).length > 0, "Name at least one model.")
    .optional()
    .describe("Several models, each with a weight. The personas are split between them in proportion."),
  blend: z.boolean().optional().describe("Everyone answers on each of `models`, and the results are mixed by weight."),
  replicates: z.int().min(1).max(1000).optional().describe("How many times each persona is interviewed; 1 by default."),
};

/** One interview to be held. */
export interface Seat {
  persona: Persona;
  /** The persona's place in the panel, on which orders and arms are balanced. */
  position: number;
  /** The runner's own when absent. */
  model: string | undefined;
  modelWeight: number | undefined;
  replicate: number;
}

/** How many of `size` personas each model gets: in proportion to its weight, and never none. */
export function splitSizes(models: Record<string, number>, size: number): number[] {
  const weights = Object.values(models);
  if (size < weights.length) {
    const remedy = 'Add personas, drop a model, or let everyone answer on each with "blend: true".';
    throw new InputError(`${size} personas cannot be split over ${weights.length} models. ${remedy}`, {
      path: ["models"],
    });
  }
  const sizes = apportion(weights, size);
  for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
    sizes[sizes.indexOf(Math.max(...sizes))]!--;
    sizes[empty] = 1;
  }
  return sizes;
}

/** Refuses models that cannot be given to `size` personas. */
export function checkFielding({ models, blend, replicates }: Fielding, size: number): void {
  checked(z.object(fieldingKeys), { models, blend, replicates }, "The options");
  if (blend && !models) throw new InputError('Name the models to blend under "models".', { path: ["blend"] });
  if (models && !blend && size > 0) splitSizes(models, size);
}

/** The most interviews that `size` personas give. */
export function interviewCount({ models = {}, blend, replicates = 1 }: Fielding, size: number): number {
  return size * replicates * (blend ? Object.keys(models).length : 1);
}

/** At random, since a list of personas is often sorted, and its order would then pass for a model's effect. */
function splitModels(models: Record<string, number>, size: number, seed: number): string[] {
  const sizes = size > 0 ? splitSizes(models, size) : [];
  const names = Object.keys(models).flatMap((name, index) => Array<string>(sizes[index] ?? 0).fill(name));
  return shuffled(names, randomFor([seed, "models"]));
}

/** Every interview, by persona, model and replicate. */
export function* seatsOf(personas: Persona[], fielding: Fielding, seed: number): Generator<Seat> {
  const { models, blend, replicates = 1 } = fielding;
  const free = personas.filter((persona) => persona.model === undefined).length;
  checkFielding(fielding, free);
  const split = models && !blend ? splitModels(models, free, seed) : [];
  for (const [position, persona] of personas.entries()) {
    const own: [string | undefined, number | undefined][] =
      blend && !persona.model ? Object.entries(models!) : [[persona.model ?? split.pop(), undefined]];
    for (const [model, modelWeight] of own) {
      for (let replicate = 1; replicate <= replicates; replicate++) {
        yield { persona, position, model, modelWeight, replicate };
      }
    }
  }
}
