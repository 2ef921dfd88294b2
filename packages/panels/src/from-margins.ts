import { checked, checkTemplate, counted, InputError, joined, randomFor, range, within } from "@sondage/core";
import { describer } from "./describe.ts";
import { drawQuotas, drawWithReplacement } from "./draw.ts";
import type { FramedPanel } from "./frame.ts";
import { rescale, totalWarnings } from "./margins.ts";
import { type Margins, marginsSchema, sizeSchema } from "./schema.ts";

export interface MarginsOptions {
  n: number;
  seed?: number;
  /** Meet the margins exactly (the default), or draw each persona at random. */
  quotas?: boolean;
  template?: string;
}

/** Personas whose attributes are independent of each other. Where they should go together, use microdata. */
export function panelFromMargins(given: Margins, options: MarginsOptions): FramedPanel {
  const { seed = 0, quotas = true, template } = options;
  const n = checked(sizeSchema, options.n, "n");
  const declared = checked(marginsSchema, given, "margins");
  const margins = rescale(declared);
  const names = Object.keys(margins);
  const reserved = names.find((name) => name === "persona" || name === "persona_id");
  if (reserved) {
    throw new InputError(`"${reserved}" cannot name an attribute. Rename it.`, { path: ["margins", reserved] });
  }
  within(["template"], () => checkTemplate(template ?? "", names, "The persona template"));

  const warnings = totalWarnings(declared, n);
  const columns = Object.entries(margins).map(([name, shares]) => {
    const levels = Object.keys(shares);
    const draws = (quotas ? drawQuotas : drawWithReplacement)(
      Object.values(shares),
      n,
      randomFor([seed, "panel", name]),
    );
    const drawn = new Set(draws);
    const absent = levels.filter((level, code) => shares[level]! > 0 && !drawn.has(code));
    if (absent.length > 0) warnings.push(`No persona has ${name} ${joined(absent, "or")}. Raise n to include them.`);
    return { name, levels, draws };
  });

  const frame = { fields: names, background: names, answers: [], questions: {}, template };
  const describe = describer(frame);
  const personas = range(n).map((position) => {
    const attributes = Object.fromEntries(columns.map(({ name, levels, draws }) => [name, levels[draws[position]!]!]));
    const id = String(position + 1);
    return { id, text: describe(attributes), attributes, weight: 1, source_id: id };
  });
  const how = quotas ? "to exact quotas on" : "at random from the margins of";
  const description = `${counted(n, "persona")} drawn ${how} ${joined(names)}${names.length > 1 ? ", each independent of the others" : ""}.`;
  return {
    personas,
    levels: Object.fromEntries(columns.map(({ name, levels }) => [name, levels])),
    origin: { kind: "margins", description, margins, calibrated_on: quotas ? names : [] },
    warnings,
    frame,
  };
}
