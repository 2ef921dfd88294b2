import type { Image, Persona, Status } from "@sondage/core";
import type { ItemType } from "../items/item-type.ts";
import type { Offer, Option } from "../parse/menu.ts";
import type { Answer } from "../response.ts";
import type { Condition, Sentiment } from "../spec/condition.ts";
import type { BlockSpec, Instrument, RoundSpec } from "../spec/instrument.ts";
import type { AnyItem, Elicit } from "../spec/item.ts";

/** A place in the instrument as written. */
export type Path = readonly PropertyKey[];

/** A condition with where it was written, and the item that it tests if it names no subject. */
export interface Rule {
  condition: Condition;
  path: Path;
  about?: string;
}

export interface Stimulus {
  id?: string;
  /** A template. */
  text: string;
  image?: Image;
  path: Path;
}

export interface Arm {
  name: string;
  /** Each factor's level, and the words that stand for it. */
  levels: Record<string, string>;
  wordings: Map<string, string>;
  stimuli: Stimulus[];
}

export interface Experiment {
  id: string;
  arms: Arm[];
  factors: Record<string, string[]>;
}

export interface DeclaredOption extends Option {
  /** A template. */
  text: string;
  path: Path;
  rule?: Rule;
  /** Its value in the fielded questionnaire. */
  code?: number;
  /** It comes from the item that `options_from` names. */
  carried?: boolean;
}

export interface Round {
  id: string;
  spec: Omit<RoundSpec, "id">;
  path: Path;
  blocks: Block[];
  /** Each set of blocks that trade places. */
  shuffled: Block[][];
}

export interface Block {
  id: string;
  spec: Omit<BlockSpec, "id">;
  path: Path;
  round: Round;
  units: Unit[];
}

/** An item as written, with its rows or follow-ups: what moves as one when a block is shuffled. */
export interface Unit {
  item: AnyItem & { shuffle_rows?: boolean };
  path: Path;
  block: Block;
  slots: Slot[];
}

/** One reported item, before its logic is compiled. */
export interface Slot {
  /** Its place among all of the instrument's. */
  index: number;
  id: string;
  path: Path;
  unit: Unit;
  item: AnyItem;
  type: ItemType;
  /** A matrix row's template. The item's text is then the matrix's. */
  row?: string;
  isFollowUp: boolean;
  options: DeclaredOption[];
  ordered: boolean;
  experiment?: Experiment;
  rules: Rule[];
}

/** What is known of one answer while the interview goes on. */
export interface Recorded {
  status: Status;
  answer?: Answer;
  /** It was skipped because its filter needs an answer that is not valid, so it may have applied. */
  undecided?: boolean;
  /** The question and the options as this persona saw them. */
  text?: string;
  offers?: Offer[];
  sentiment?: Sentiment;
}

export interface Assigned {
  arm: Arm;
  stimulus?: Stimulus;
}

/** What logic and piping can see of one interview. */
export interface Scope {
  persona: Persona;
  recorded(id: string): Recorded | undefined;
  assigned(experiment: Experiment): Assigned;
  /** A value of the latest synthesis, such as `theme_0`. */
  finding(name: string): string | undefined;
}

/** `null`: it depends on an answer that is not valid. */
export type Test = (scope: Scope) => boolean | null;

/** `undefined`: something that it pipes is missing. */
export type Template = (scope: Scope) => string | undefined;

export interface Shown {
  text: string;
  image?: Image;
}

export interface Question extends Slot {
  filter: Test;
  /** Whether the filter can ever fail. */
  filtered: boolean;
  text: Template;
  rowText?: Template;
  stimuli(scope: Scope): Shown[] | undefined;
  offers(scope: Scope): Offer[] | undefined;
  /** Everything earlier, or just these items. */
  memory: "full" | string[];
  /** The items whose answers must be in before this one is asked. */
  needs: Set<string>;
  /** Those of them whose tone it tests. */
  tones: Set<string>;
  elicit: Elicit;
  /** The labels of the options that end the interview. */
  endings(): Set<string>;
  randomize: boolean;
}

/** A persona attribute that logic or piping uses, to be checked once there is a panel. */
export interface AttributeUse {
  name: string;
  path: Path;
  /** A value that it is compared with. */
  value?: string | number;
  numeric?: boolean;
}

/** An instrument resolved into rounds, blocks and questions, with its logic checked and compiled. */
export interface Plan {
  spec: Instrument;
  rounds: Round[];
  questions: Question[];
  questionsIn: Map<Round, Question[]>;
  experiments: Experiment[];
  attributes: AttributeUse[];
  /** The rounds that can come after each one. */
  later: Map<Round, Set<Round>>;
  /** Some question remembers an earlier one. */
  remembers: boolean;
  /** The rounds that quote a synthesis. */
  quoting: Set<Round>;
  warnings: string[];
}
