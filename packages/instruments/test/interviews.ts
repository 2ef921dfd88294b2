import { range } from "@sondage/core";
import { demoRunner } from "@sondage/llm/testing";
import { administer } from "../src/index.ts";

/** Runs an instrument on the demo model. Each interview is a persona's rows by item id. */
export async function interviews(instrument, n, runner = demoRunner()) {
  const personas = range(n).map((index) => {
    const id = `p${index}`;
    return { id, source_id: id, weight: 1, text: `Person number ${index}.`, attributes: { age: 20 + index } };
  });
  const origin = { kind: "personas", description: "", margins: {}, calibrated_on: [] };
  const rows = await administer({ personas, levels: {}, origin, warnings: [] }, instrument, runner, { seed: 1 });
  const byPersona = new Map(personas.map(({ id }) => [id, {}]));
  for (const row of rows) byPersona.get(row.persona_id)[row.item_id] = row;
  return [...byPersona.values()];
}

export const wasAsked = (row) => row.status !== "skipped";
