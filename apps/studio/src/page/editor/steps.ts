import type { ReactNode } from "react";
import type { Check } from "../../server/check.ts";
import type { StudyNames } from "../../server/study-files.ts";
import type { Path } from "../form/draft.ts";
import type { Schema } from "../form/schema.ts";

const OF_RUN = ["model", "models", "blend", "replicates", "seed", "settings", "price"];
const OF_RESULTS = ["benchmark", "correct", "by"];

export type Step = "design" | "panel" | "run" | "results" | "file";

export interface StepProps {
  names: StudyNames;
  kind: string;
  schema: Schema;
  /** The saved version, once it is known to have no problem. Previews and runs wait for it. */
  sound: string | undefined;
  /** An edit has yet to be saved and checked. */
  pending: boolean;
  check: Check | undefined;
  attended: Path;
  /** A link to the step that follows. */
  next: ReactNode;
}

/** The step whose form holds a key. Every key that no other step claims is part of the design. */
export function stepOf([key]: Path): Step {
  if (key === undefined || key === "kind") return "file";
  if (key === "panel") return "panel";
  if (OF_RUN.includes(String(key))) return "run";
  return OF_RESULTS.includes(String(key)) ? "results" : "design";
}

interface Design {
  name: string;
  lead: string;
  /** Keys to show first. */
  usual: string[];
}

const DESIGNS: Record<string, Design> = {
  survey: { name: "Questions", lead: "What each persona is asked, in order.", usual: ["title", "instrument"] },
  conjoint: {
    name: "Profiles",
    lead: "The attributes that vary, and the choice that each persona makes.",
    usual: ["title"],
  },
  maxdiff: { name: "Items", lead: "The list to rank, shown a few at a time.", usual: ["title"] },
  materials: {
    name: "Materials",
    lead: "The texts to write for each condition, and how they are checked and rated.",
    usual: ["title"],
  },
  "focus-group": {
    name: "Discussion",
    lead: "The topic, and the guide that the moderator follows.",
    usual: ["title", "topic", "purpose", "guide"],
  },
};

export const designOf = (kind: string): Design =>
  DESIGNS[kind] ?? { name: "Design", lead: "What this study does.", usual: ["title"] };
