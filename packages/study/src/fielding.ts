import { InputError } from "@sondage/core";
import { checkFielding, type Fielding } from "@sondage/instruments";
import type { PanelPlan } from "./panel.ts";

/** Who answers on which model, and how often, once it is known to suit the panel. */
export function fieldingOf(spec: Fielding & { model?: string }, { size, drawn }: PanelPlan): Fielding {
  const { model, models, blend, replicates } = spec;
  if (models && model) throw new InputError('Give either "model" or "models", not both.', { path: ["models"] });
  const fielding = { models, blend, replicates };
  checkFielding(fielding, size - (drawn?.personas.filter((persona) => persona.model).length ?? 0));
  return fielding;
}
