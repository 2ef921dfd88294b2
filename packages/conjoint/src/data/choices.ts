import { asTable, type Data, InputError, placeOf } from "@sondage/core";
import { crossed, type Factor, hasMissing } from "@sondage/stats";
import { type Block, blocksOf, describeCell } from "../design/blocks.ts";
import { type Design, position } from "../design/schema.ts";
import { type Attribute, readAttributes, withReference } from "./attributes.ts";
import { type Category, category, flagColumn, outcomeColumn } from "./columns.ts";
import type { ChoiceOptions } from "./options.ts";
import { readScale } from "./outcome.ts";
import { countClusters, keepWhere, readSample, type Sample } from "./sample.ts";

/** A long table, checked and coded once for every estimator. `outcome` covers the profiles of first showings only. */
export interface Choices extends Sample {
  /** The outcome of every row, repeats and "none" rows included. */
  answers: Float64Array;
  /** Every answer is 0 or 1. */
  binary: boolean;
  /** Those that were asked for, then any that the design links them to. */
  attributes: Attribute[];
  /** How many were asked for. */
  reported: number;
  design: Design;
  /** Whether the design was given, or only read off the data. */
  declared: boolean;
  blocks: (Block & Factor)[];
  task: Category | undefined;
  none: Float64Array | undefined;
  repeatOf: Category | undefined;
  warnings: string[];
}

export function readChoices(data: Data, options: ChoiceOptions): Choices {
  const table = asTable(data);
  if (table.length === 0) throw new InputError(`${table.source ?? "The table"} has no rows.`);
  const sample = readSample(table, outcomeColumn(table, options.outcome), options);
  const answers = sample.outcome;
  const none = options.none === undefined ? undefined : flagColumn(table, options.none);
  const task = options.task === undefined ? undefined : category(table, options.task, answers);
  const repeatOf =
    options.repeatOf === undefined ? undefined : category(table, options.repeatOf, answers, task?.levels);
  const isProfile = (row: number) => !none?.[row] && !(repeatOf && repeatOf.codes[row]! >= 0);
  const profiles = none || repeatOf ? keepWhere(answers, isProfile) : answers;

  const { categories, reported, design } = readAttributes(table, profiles, options);
  const incomplete = categories.filter(({ codes }) => hasMissing(codes));
  const outcome =
    incomplete.length === 0
      ? profiles
      : keepWhere(profiles, (row) => incomplete.every(({ codes }) => codes[row]! >= 0));
  const used = { ...sample, outcome };
  const lost = checkSample(used, isProfile);
  const scale = readScale(sample, options.outcome, task);
  const warnings = [...scale.warnings, ...lost];
  const blocks = blocksOf(design).map((block) => ({
    ...block,
    ...block.attributes.map((index): Factor => categories[index]!).reduce(crossed),
  }));
  for (const block of blocks) checkAllowed(used, design, block);

  const references = new Map<number, string>();
  const names = categories.map(({ name }) => name);
  for (const [name, level] of Object.entries(options.reference ?? {}))
    references.set(position(names, name, "an attribute"), level);
  const attributes = categories.map((each, index) => withReference(used, each, references.get(index), warnings));
  const declared = options.design !== undefined;
  return {
    ...used,
    answers,
    binary: scale.binary,
    attributes,
    reported,
    design,
    declared,
    blocks,
    task,
    none,
    repeatOf,
    warnings,
  };
}

function checkSample(sample: Sample, isProfile: (row: number) => boolean): string[] {
  const { table, outcome } = sample;
  const clusters = countClusters(sample, 2);
  if (clusters < 2) {
    throw new InputError(
      `${table.source ?? "The table"} has ${clusters === 0 ? "no row" : "only one respondent"} with an outcome and ` +
        "every attribute. Estimates need at least two respondents.",
    );
  }
  let lost = 0;
  for (let row = 0; row < outcome.length; row++) if (Number.isNaN(outcome[row]) && isProfile(row)) lost++;
  return lost === 0
    ? []
    : [`Left out ${lost} of ${table.length} rows, which lack an outcome, an attribute or a positive weight.`];
}

function checkAllowed({ table, outcome }: Sample, design: Design, block: Block & Factor): void {
  if (block.attributes.length === 1) return;
  const row = block.codes.findIndex((cell, row) => block.probabilities[cell] === 0 && !Number.isNaN(outcome[row]));
  if (row < 0) return;
  throw new InputError(
    `${placeOf(table, row)}: the design forbids ${describeCell(design, block, block.codes[row]!)}, yet this row ` +
      "shows it. Correct the row or the design.",
  );
}
