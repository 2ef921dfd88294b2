import { placeholders, suggest } from "@sondage/core";
import type { ExperimentSpec } from "../spec/experiment.ts";
import type { StimulusSpec } from "../spec/stimulus.ts";
import { fail } from "./fail.ts";
import type { Arm, Experiment, Path, Stimulus } from "./types.ts";

const MAX_CELLS = 4096;
/** The other keys of a row's `assignment`, and the placeholders for a stimulus. */
const RESERVED = ["arm", "stimulus", "wording"];

export function stimulusOf(spec: StimulusSpec, path: Path): Stimulus {
  if (typeof spec === "string") return { text: spec, path };
  const { id, text = "", image } = spec;
  if (typeof image === "string") {
    fail([...path, "image"], `The image "${image}" has not been read. Give its media_type and base64 data.`);
  }
  return { id, text, image, path };
}

/** Stimuli are numbered within their arm, unless they have names of their own. */
function armOf(name: string, stimuli: Stimulus[], cell: [string, string, string][] = []): Arm {
  return {
    name,
    levels: Object.fromEntries(cell.map(([factor, level]) => [factor, level])),
    wordings: new Map(cell.map(([factor, , wording]) => [factor, wording])),
    stimuli: stimuli.map((stimulus, index) => ({ ...stimulus, id: stimulus.id ?? `${name} #${index + 1}` })),
  };
}

export function armsExperiment(id: string, arms: NonNullable<ExperimentSpec["arms"]>, path: Path): Experiment {
  if (Array.isArray(arms)) return { id, arms: arms.map((name) => armOf(name, [])), factors: {} };
  if (Object.keys(arms).length < 2) fail(path, "An experiment needs at least two arms.");
  const built = Object.entries(arms).map(([name, given]) =>
    Array.isArray(given)
      ? armOf(
          name,
          given.map((each, index) => stimulusOf(each, [...path, name, index])),
        )
      : armOf(name, [stimulusOf(given, [...path, name])]),
  );
  return { id, arms: built, factors: {} };
}

/** Every combination of levels, each as its (factor, level, wording) triples. */
function cellsOf(factors: NonNullable<ExperimentSpec["factors"]>, path: Path): [string, string, string][][] {
  let cells: [string, string, string][][] = [[]];
  for (const [factor, given] of Object.entries(factors)) {
    const levels = Array.isArray(given) ? given.map((level) => [level, level] as const) : Object.entries(given);
    if (RESERVED.includes(factor)) fail([...path, factor], `A factor cannot be called "${factor}". Rename it.`);
    if (levels.length < 2) fail([...path, factor], "A factor needs at least two levels.");
    if (cells.length * levels.length > MAX_CELLS) {
      fail([...path, factor], `This design has over ${MAX_CELLS} cells. Drop some levels, or run it as a conjoint.`);
    }
    cells = cells.flatMap((cell) => levels.map(([level, wording]): typeof cell => [...cell, [factor, level, wording]]));
  }
  if (cells.length === 1) fail(path, "Give at least one factor.");
  return cells;
}

function factorialExperiment({ id, factors: given = {}, text = [], stimuli }: ExperimentSpec, path: Path): Experiment {
  if (typeof stimuli === "string") fail([...path, "stimuli"], `"${stimuli}" has not been read. List the stimuli.`);
  const cells = cellsOf(given, [...path, "factors"]);
  const factors = Object.fromEntries(
    Object.entries(given).map(([factor, levels]) => [factor, Array.isArray(levels) ? levels : Object.keys(levels)]),
  );
  const vignettes = [text].flat().map((each, index) => {
    const where = Array.isArray(text) ? [...path, "text", index] : [...path, "text"];
    const unused = Object.keys(factors).find((factor) => !placeholders(each).includes(factor));
    if (unused !== undefined) fail(where, `This vignette never uses {${unused}}, so that factor could have no effect.`);
    return stimulusOf(each, where);
  });
  for (const [index, { levels }] of (stimuli ?? []).entries()) {
    for (const factor of new Set([...Object.keys(levels), ...Object.keys(factors)])) {
      const where = [...path, "stimuli", index, "levels", factor];
      if (!Object.hasOwn(factors, factor)) fail(where, `Unknown factor. ${suggest(factor, Object.keys(factors))}`);
      if (!factors[factor]!.includes(levels[factor]!)) {
        fail(where, `This stimulus needs a level of "${factor}". ${suggest(levels[factor] ?? "", factors[factor]!)}`);
      }
    }
  }
  const arms = cells.map((cell) => {
    const name = cell.map(([, level]) => level).join(" / ");
    const own = (stimuli ?? []).flatMap(({ levels, ...stimulus }, index) =>
      cell.every(([factor, level]) => levels[factor] === level)
        ? stimulusOf(stimulus, [...path, "stimuli", index])
        : [],
    );
    if (stimuli && own.length === 0) fail([...path, "stimuli"], `The cell "${name}" has no stimulus. Add one.`);
    return armOf(name, [...vignettes, ...own], cell);
  });
  return { id, arms, factors };
}

export function experimentOf(spec: ExperimentSpec, path: Path): Experiment {
  if (!spec.arms === !spec.factors) fail(path, 'Give this experiment either "arms" or "factors".');
  if (spec.text && spec.stimuli) fail([...path, "stimuli"], 'Give either "text" or "stimuli".');
  if (!spec.arms) return factorialExperiment(spec, path);
  if (spec.text || spec.stimuli) {
    fail([...path, spec.text ? "text" : "stimuli"], 'This goes with "factors". Put each arm\'s stimuli under "arms".');
  }
  return armsExperiment(spec.id, spec.arms, [...path, "arms"]);
}

/** Each factor with its levels. Plain arms are the one factor `arm`. */
export function factorsOf(experiment: Experiment | undefined): [name: string, levels: string[]][] {
  if (!experiment) return [];
  const declared = Object.entries(experiment.factors);
  return declared.length > 0 ? declared : [["arm", experiment.arms.map((arm) => arm.name)]];
}
