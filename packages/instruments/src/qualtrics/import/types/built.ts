import type { ItemSpec } from "../../../items/registry.ts";
import type { Question } from "../../qsf.ts";
import type { Rule } from "../../rules.ts";
import type { Asked, Entry, Survey } from "../survey.ts";

/** A question with what all types have in common worked out. */
export interface Draft {
  survey: Survey;
  question: Question;
  id: string;
  text: string;
  shown: Rule;
  choices: Map<string, Entry>;
}

export interface Built {
  items: ItemSpec[];
  asked: Omit<Asked, "choices" | "answers" | "text"> & Partial<Asked>;
}
