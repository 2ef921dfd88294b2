import type { Instrument } from "../../spec/instrument.ts";
import type { Unsupported } from "../qsf.ts";

export type Json = Record<string, unknown>;

/** Where an item, or a row of a matrix, has gone. */
export interface Target {
  question: string;
  row?: number;
  kind: "single" | "multiple" | "entry" | "other";
  /** With Qualtrics' id for each, and its score if it is a point of a scale. */
  options: { id: string; label: string; score?: number }[];
}

/** The state of an export, which goes through the instrument from top to bottom. */
export interface Draft {
  instrument: Instrument;
  questions: Json[];
  blocks: Json[];
  targets: Map<string, Target>;
  /** Steps of the flow that must come before the question being written, because they set a field that it uses. */
  setup: Json[];
  /** The persona attributes in use, which Qualtrics must get from a contact list or the link. */
  attributes: Set<string>;
  steps: number;
  where: string;
  unsupported: Unsupported[];
}

export function report(draft: Draft, message: string): void {
  draft.unsupported.push({ where: draft.where, message });
}

/** An id of Qualtrics' usual length. It replaces them on import. */
export const idOf = (prefix: string, number: number): string => `${prefix}_${String(number).padStart(15, "0")}`;

/** The embedded field that holds a person's arm. */
export const armField = (experiment: string): string => `${experiment}_arm`;

export const step = (draft: Draft, Type: string, keys: Json = {}): Json => ({
  Type,
  FlowID: `FL_${++draft.steps}`,
  ...keys,
});

export function setField(draft: Draft, Field: string, Value: string): Json {
  const field = { Description: Field, Type: "Custom", Field, VariableType: "String", DataVisibility: [], Value };
  return step(draft, "EmbeddedData", { EmbeddedData: [field] });
}

export function randomizer(draft: Draft, Flow: Json[], SubSet: number): Json {
  return step(draft, "BlockRandomizer", { SubSet, EvenPresentation: true, Flow });
}

export function branch(draft: Draft, BranchLogic: Json | undefined, Flow: Json[]): Json[] {
  return BranchLogic ? [step(draft, "Branch", { Description: "Branch", BranchLogic, Flow })] : Flow;
}
