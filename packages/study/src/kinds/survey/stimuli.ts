import { counted, escapeTemplate, fold, groupBy, InputError, suggest } from "@sondage/core";
import type { Instrument } from "@sondage/instruments";
import { conditionOf, isLabelledText, type LabelledText } from "@sondage/materials";
import type { Files } from "../../file/files.ts";
import { readTextSource } from "../materials/source.ts";

type Experiment = NonNullable<Instrument["experiments"]>[number];

const IDS_NAMED = 8;

const stimulusOf = ({ material_id, text }: LabelledText) => ({ id: material_id, text: escapeTemplate(text) });

/** The texts of the listed levels, spelt as they are listed. Texts that differ only in other factors are versions. */
function listedCells(texts: LabelledText[], known: string[], factors: NonNullable<Experiment["factors"]>) {
  const wanted = Object.entries(factors).map(([factor, levels]) => {
    const column = known.find((name) => fold(name) === fold(factor));
    if (column === undefined) throw new InputError(`The texts have no factor "${factor}". ${suggest(factor, known)}`);
    return { factor, column, levels: Array.isArray(levels) ? levels : Object.keys(levels) };
  });
  return texts.flatMap((text) => {
    const cell = wanted.map(({ factor, column, levels }) => [
      factor,
      levels.find((level) => fold(level) === fold(text.levels[column]!)),
    ]);
    return cell.some(([, level]) => level === undefined) ? [] : { ...text, levels: Object.fromEntries(cell) };
  });
}

/** An experiment whose `stimuli` names a materials run or a table of texts, with those texts in its place. */
export async function readStimuli(
  experiment: Experiment & { stimuli: string },
  files: Files,
  warn: (message: string) => void,
): Promise<Experiment> {
  const { stimuli: name, factors: listed, ...rest } = experiment;
  const { set, flagged } = await readTextSource(files, name, { condition: listed && Object.keys(listed) });
  const labelled = set.materials.filter(isLabelledText);
  const all = listed ? listedCells(labelled, set.factors, listed) : labelled;
  const names = listed ? Object.keys(listed) : set.factors;
  const cells = groupBy(all, ({ levels }) => conditionOf(levels, names));
  const isSound = ({ material_id }: LabelledText) => !flagged.has(material_id);
  for (const [cell, texts] of cells) {
    if (texts.some(isSound)) continue;
    const remedy = 'Repair them, or name the table of texts and clear their "attention" cells.';
    throw new InputError(`In ${name}, every text of "${cell}" needs attention. ${remedy}`);
  }

  const unused = [...set.materials.filter((each) => !isLabelledText(each)), ...all.filter((each) => !isSound(each))];
  if (unused.length > 0) {
    const ids = unused.slice(0, IDS_NAMED).map(({ material_id }) => material_id);
    const which = `${ids.join(", ")}${unused.length > IDS_NAMED ? "…" : ""}`;
    warn(`Left out ${counted(unused.length, "text")} of ${name}, for needing attention or being incomplete: ${which}.`);
  }
  const levelsOf = (factor: string) => [...new Set(all.map(({ levels }) => levels[factor]!))];
  const isCrossed = cells.size === names.reduce((count, factor) => count * levelsOf(factor).length, 1);
  // With an excluded cell, a factor's effect would be confounded, so the cells are compared as arms.
  if (!listed && !isCrossed) {
    const arms = [...cells].map(([cell, texts]) => [cell, texts.filter(isSound).map(stimulusOf)]);
    return { ...rest, arms: Object.fromEntries(arms) };
  }
  return {
    ...rest,
    factors: listed ?? Object.fromEntries(names.map((factor) => [factor, levelsOf(factor)])),
    stimuli: all.filter(isSound).map((text) => ({ levels: text.levels, ...stimulusOf(text) })),
  };
}
