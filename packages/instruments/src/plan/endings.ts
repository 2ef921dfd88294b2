import type { Question, Recorded, Scope } from "./types.ts";

/** Passing over fewer questions than this is a branch, and not the end of an interview. */
const FEWEST_LOST = 3;

/** An interview of which nothing is known but one answer. */
const knowing = (id: string, recorded: Recorded): Scope => ({
  persona: { id: "", source_id: "", weight: 1, text: "", attributes: {} },
  recorded: (other) => (other === id ? recorded : { status: "invalid" }),
  assigned: ({ arms }) => ({ arm: arms[0]! }),
  finding: () => undefined,
});

/** The labels of a question's options after which nothing more is asked, whether by a jump or by filters. */
export function endingsOf({ id, index, type, options }: Question, questions: Question[]): Set<string> {
  if (type.shape !== "single" || !questions[index + FEWEST_LOST]?.filtered) return new Set();
  const later = questions.slice(index + 1);
  const ending = options.filter(({ label, score }) => {
    const scope = knowing(id, { status: "valid", answer: { response: label, score } });
    return later.every((question) => question.filter(scope) === false);
  });
  return new Set(ending.map(({ label }) => label));
}
