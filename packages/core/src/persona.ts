import type { Settings } from "./call.ts";

export interface Persona {
  /** Unique within its panel. It never reaches a prompt. */
  id: string;
  /** The description that a model is given. */
  text: string;
  /** The fields that logic, piping and subgroups can use. A missing value is absent. */
  attributes: Record<string, string | number>;
  /** The analysis weight: 1 after a draw in proportion to weight, the source weight when each row is used once. */
  weight: number;
  /** The weight before raking, in a raked panel. */
  start_weight?: number;
  /** The independent unit behind it. Personas from the same source row share it, and count once in a standard error. */
  source_id: string;
  /** Answers on this model, whatever the study's own is. */
  model?: string;
  /** Answers a survey's questions under these, whatever the study's own are. */
  settings?: Pick<Settings, "temperature" | "top_p" | "max_tokens">;
}

export interface Panel {
  personas: Persona[];
  /** Each categorical attribute's levels, in the order that tables should show them. */
  levels: Record<string, string[]>;
  origin: PanelOrigin;
  warnings: string[];
}

/** Where a panel came from, for reports and for the standard errors that its design calls for. */
export interface PanelOrigin {
  kind: "margins" | "data" | "personas" | "generated";
  /** One plain sentence, such as "300 personas drawn in proportion to weight from 5,000 rows of adults.csv." */
  description: string;
  /** The credit that the source data asks for. */
  credit?: string;
  /** Shares by attribute and level in the source or the targets, to set beside the panel's own. */
  margins: Record<string, Record<string, number>>;
  /** Attributes whose margins were fixed by quota or raking. Standard errors are calibrated on them. */
  calibrated_on: string[];
}
