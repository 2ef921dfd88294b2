import { type Wording, wording } from "@sondage/core";

/** All the wording that this package sends, as `{placeholder}` templates. */
export const instrumentPrompts = {
  system: "Answer as this person would.\n{persona}",
  single: "Reply with one {code}.",
  code_only: "Reply with only the {code} of your answer.",
  multi: "Reply with the {code}s of all that apply.",
  multi_count: "Reply with the {code}s of {count} options.",
  exclusive: '"{label}" cannot be picked with others.',
  specify: 'If you pick "{label}", add a colon and say what.',
  ranking: "Reply with the {code}s of {count} options, in order from first to last.",
  number: "Reply with one {kind}{range}{unit}, in digits.",
  constant_sum: "Divide {total} between the options. Reply with JSON that gives each {code} its amount.",
  distribution: "How likely are you to pick each option? Reply with JSON that gives each {code} a percentage.",
  similarity: "Answer in one or two sentences, in your own words and without a rating.",
  open: "Answer in a few sentences.",
  list: "Reply with a short list, separated by commas.",
  json: "Reply with JSON that fits this schema: {schema}",
  page: "Reply with JSON that has an answer for each of {keys}.",
  page_part: "{key}: {text}",
  page_shared: "For each of these:\n{lines}",
  notes: "What you said earlier in this interview:\n{notes}",
  note: "- {question} You said: {answer}",
  extraction: "Question: {question}\nAnswer: {answer}\n\nRecord this answer as JSON that fits this schema: {schema}",
  sentiment: "Question: {question}\nAnswer: {answer}\n\nIs the tone of the answer positive, negative or neutral?",
};

export type InstrumentPrompts = typeof instrumentPrompts;

/** Fills one of the prompts. */
export type Say = Wording<InstrumentPrompts>;

export const sayWith = (overrides?: Partial<InstrumentPrompts>): Say => wording(instrumentPrompts, overrides);
