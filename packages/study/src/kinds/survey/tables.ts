import type { Persona, Row } from "@sondage/core";
import { type Response, reportedItems } from "@sondage/instruments";
import type { OpenTexts, Stored } from "../../kind.ts";
import { expectedPanel, storedPanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

export const responseColumns = [
  ...["persona_id", "item_id", "status", "response", "score", "response_text", "option_order", "weight", "source_id"],
  ...["round", "replicate", "model", "provider", "model_weight", "item_position", "block_position", "assignment"],
  ...["value", "other_text", "probabilities", "label_mass", "finish_reason", "note", "error"],
] as const satisfies (keyof Response)[];

const PERSONA_COLUMNS = ["persona_id", "source_id", "weight", "persona"];

/** A model writes an audience's attributes, so their names are not known beforehand and they share one column. */
export function personaColumns({ panel }: SurveyPlan): string[] {
  const drawn = expectedPanel(panel);
  if (!drawn) return [...PERSONA_COLUMNS, "attributes"];
  const names = new Set(PERSONA_COLUMNS);
  for (const { attributes } of drawn.personas) for (const name in attributes) names.add(name);
  return [...names];
}

export function personaRow({ id, source_id, weight, text, attributes }: Persona, { panel }: SurveyPlan): object {
  return { ...(panel.drawn ? attributes : { attributes }), persona_id: id, source_id, weight, persona: text };
}

/** The open answers, and what was written beside "other". */
export function openTexts(plan: SurveyPlan, stored: Stored): OpenTexts {
  const items = new Map(reportedItems(plan.instrument).map((item) => [item.id, item]));
  const attributes = new Map(storedPanel(plan.panel, stored)?.personas.map((each) => [each.id, each.attributes]));
  const rows: Row[] = [];
  for (const row of stored.rows<Response>("responses")) {
    const { position, persona_id, source_id, item_id, model, weight } = row;
    const item = items.get(item_id)!;
    const text = item.shape === "text" ? row.response : row.other_text;
    if (row.status !== "valid" || !text) continue;
    const own = { text_id: String(position), text, question: item.text, weight, item_id, persona_id, source_id, model };
    rows.push({ ...attributes.get(persona_id), ...row.assignment, ...own });
  }
  return { rows, cluster: "source_id" };
}
