import {
  checked,
  counted,
  findColumn,
  fold,
  InputError,
  joined,
  type Panel,
  suggest,
  type Table,
  tableFromRows,
  within,
} from "@sondage/core";
import { type RakingMargin, rakeWeights } from "@sondage/stats";
import { sizesOf } from "./composition.ts";
import { readField } from "./fields.ts";
import { rescale, totalWarnings } from "./margins.ts";
import { type Margins, marginsSchema, trimSchema } from "./schema.ts";

/** The usual limit on a weight, as a multiple of the mean. */
const HEAVY = 5;

/**
 * The same personas, weighted to meet target margins, starting from their present weights. `trim` is the largest
 * weight allowed, as a multiple of the mean. Targets that cannot be met are refused.
 */
export function rakePanel<P extends Panel>(panel: P, targets: Margins, options: { trim?: number } = {}): P {
  const declared = checked(marginsSchema, targets, "targets");
  const trim = checked(trimSchema.optional(), options.trim, "trim");
  const rescaled = rescale(declared);
  const table = tableFromRows(panel.personas.map((persona) => persona.attributes));
  const given = Object.entries(rescaled);
  const margins = given.map(([name, shares]) => within(["targets", name], () => marginOf(table, name, shares)));
  const names = margins.map(({ name }) => name);
  const startWeights = panel.personas.map((persona) => persona.weight);
  const { weights, converged, worst } = rakeWeights(startWeights.length, margins, { startWeights, trim });
  if (!converged) {
    const [name, shares] = given[worst.margin]!;
    const [level, target] = Object.entries(shares)[worst.level]!;
    throw new InputError(
      `Raking cannot meet the targets: ${name} "${level}" reaches ${percent(worst.share)} against ${percent(target)}. ` +
        `${trim ? "Raise the trim, use" : "Use"} more personas, or merge levels.`,
      { path: ["targets", name] },
    );
  }

  const warnings = [...panel.warnings, ...totalWarnings(declared)];
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  if (trim === undefined && heaviest > HEAVY) {
    warnings.push(
      `Raking gives one persona ${heaviest.toFixed(1)} times the mean weight. Set trim: ${HEAVY} to limit that.`,
    );
  }
  const incomplete = names.filter((_, index) => margins[index]!.codes.includes(-1));
  if (incomplete.length > 0)
    warnings.push(`Some personas have no ${joined(incomplete, "or")}. The targets hold among the rest.`);
  const limit = trim ? `, with no weight above ${trim} times the mean` : "";
  const personas = panel.personas.map((each, row) => ({ ...each, weight: weights[row]!, start_weight: each.weight }));
  const size = Math.round(sizesOf(personas).effective_size).toLocaleString("en-US");
  return {
    ...panel,
    personas,
    origin: {
      ...panel.origin,
      description: `${panel.origin.description} Raked on ${joined(names)}${limit}, to an effective size of ${size}.`,
      margins: { ...panel.origin.margins, ...Object.fromEntries(names.map((name, i) => [name, margins[i]!.targets])) },
      // Raking unsettles earlier quotas, and does not fix how many lack a value.
      calibrated_on: names.filter((name) => !incomplete.includes(name)),
    },
    warnings,
  };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** One attribute's codes, with the targets under the panel's own spelling of its name and of each level. */
function marginOf(table: Table, wanted: string, targets: Record<string, number>) {
  const name = findColumn(table, wanted)?.name;
  if (name === undefined) {
    const known = table.columns.map((column) => column.name);
    throw new InputError(`The personas have no attribute "${wanted}" to rake on. ${suggest(wanted, known)}`);
  }
  const { codes, values } = readField(table, name);
  const levels = Object.keys(targets);
  const placeOf = new Map(levels.map((level, place) => [fold(level), place]));
  const places = values.map((value) => {
    const place = placeOf.get(fold(String(value)));
    if (place !== undefined) return place;
    const count = codes.filter((code) => values[code] === value).length;
    throw new InputError(
      `The targets have no share for ${name} "${value}" (${counted(count, "persona")}). Add one, or check the spelling.`,
    );
  });
  const empty = levels.find((level, place) => targets[level]! > 0 && !places.includes(place));
  if (empty !== undefined) {
    throw new InputError(
      `No persona has ${name} "${empty}", so no weights can meet its target. Use more personas, or merge levels.`,
    );
  }
  const margin = {
    codes: codes.map((code) => places[code] ?? -1),
    shares: Object.values(targets),
  } satisfies RakingMargin;
  const spelled = levels.map((level, place) => [values[places.indexOf(place)] ?? level, targets[level]!]);
  return { ...margin, name, targets: Object.fromEntries(spelled) as Record<string, number> };
}
