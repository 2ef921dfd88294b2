import { range } from "@sondage/core";
import { answer } from "./experiments.ts";

/** A panel with a persona for each set of attributes, whose ids are those that `answer` gives. */
export function panelOf(attributes, more = () => ({})) {
  const personas = attributes.map((own, i) => {
    const text = Object.values(own).join(", ");
    return { id: String(i), source_id: String(i), weight: 1, text, attributes: own, ...more(i) };
  });
  const names = Object.keys(attributes[0]).filter((name) => typeof attributes[0][name] === "string");
  const levels = Object.fromEntries(
    names.map((name) => [name, [...new Set(attributes.map((own) => own[name]))].sort()]),
  );
  return { personas, levels, origin: { kind: "data", description: "", margins: {}, calibrated_on: [] }, warnings: [] };
}

/** Rows in which each option is picked by that many personas. */
export function picks(counts, fields = {}) {
  const labels = Object.entries(counts).flatMap(([label, count]) => range(count).map(() => label));
  return labels.map((response, i) => answer(i, { response, ...fields }));
}

/** Benchmark rows for one item. */
export const sharesOf = (shares, fields = {}) =>
  Object.entries(shares).map(([response, share]) => ({ item_id: "q", response, share, ...fields }));
