import { range } from "@sondage/core";
import { scriptedRunner } from "@sondage/llm/testing";
import { administer } from "../src/index.ts";

/** A panel of `n` personas whose texts are "Person 0." and so on. `fields` gives each one's attributes and weight. */
export function panelOf(n, fields = (_index) => ({})) {
  const personas = range(n).map((index) => {
    const id = String(index);
    return { id, source_id: id, weight: 1, text: `Person ${index}.`, attributes: {}, ...fields(index) };
  });
  const origin = { kind: "personas", description: "", margins: {}, calibrated_on: [] };
  return { personas, levels: {}, origin, warnings: [] };
}

/** Administers an instrument to scripted personas. */
export async function ask(instrument, script, { n = 1, panel = panelOf(n), runner: settings = {}, ...options } = {}) {
  const runner = scriptedRunner(script, settings);
  const rows = await administer(panel, instrument, runner, { seed: 1, ...options });
  return { rows, calls: runner.calls, panel, statuses: rows.map((row) => row.status).join(" ") };
}

/** The index of the persona that a call is for. */
export const personOf = (call) => Number(/Person (\d+)/.exec(call.text)[1]);

/** The options that a prompt lists, in the order shown. */
export const shownIn = (prompt) => [...prompt.matchAll(/^\w+\. (.+)$/gm)].map((match) => match[1]);
