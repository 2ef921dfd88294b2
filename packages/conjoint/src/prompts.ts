import { type Wording, wording } from "@sondage/core";

/** All the wording that this package sends, as `{placeholder}` templates. */
export const conjointPrompts = {
  task: "{profiles}\n\n{question}",
  label: "Option {letter}",
  profile: "{label}\n{attributes}",
  attribute: "- {name}: {level}",
  choice: "Which of these would you choose?",
  rating: "How much do you like it?",
  rating_of: "Consider {label}. {question}",
  best: "Which of these matters most to you?",
  worst: "And which matters least?",
};

export type ConjointPrompts = typeof conjointPrompts;

/** Fills one of the prompts. */
export type Say = Wording<ConjointPrompts>;

export const sayWith = (overrides?: Partial<ConjointPrompts>): Say => wording(conjointPrompts, overrides);
