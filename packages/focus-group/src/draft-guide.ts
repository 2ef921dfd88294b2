import { askUsable, type Parsed } from "@sondage/core";
import { moderatorSystem, REPLY_TOKENS } from "./discussion/context.ts";
import type { Study } from "./discussion/room.ts";
import { type GuideEntry, type GuideSpec, resolveGuide } from "./guide.ts";

const QUESTIONS = 5;
const BULLET = /^[\s*•-]*(?:\d{1,2}[.)]\s)?[\s*"“]*/;

function phased(texts: (string | undefined)[]): GuideSpec {
  const middle = (index: number) => (index === 1 ? "engagement" : "exploration");
  const phaseOf = (index: number) =>
    index === 0 ? "icebreaker" : index === texts.length - 1 ? "ending_question" : middle(index);
  return texts.map((text, index) => ({ phase: phaseOf(index), text }));
}

/** The built-in questions, in the shape that a drafted guide has. */
export const standardGuide = phased(Array.from({ length: QUESTIONS }, () => undefined));

function parseQuestions(text: string): Parsed<string[]> {
  const lines = text.split("\n").map((line) =>
    line
      .replace(BULLET, "")
      .trim()
      .replace(/[*"”]{1,3}$/, ""),
  );
  const questions = [...new Set(lines.filter((line) => /[?？؟]/.test(line)))].slice(0, QUESTIONS);
  return questions.length >= 3 ? { value: questions } : { problem: "Write five questions, one on each line." };
}

/** A guide written by the moderator's model from the topic and purpose; the built-in one if it writes none. */
export async function draftGuide(study: Study): Promise<{ guide: GuideEntry[]; warnings: string[] }> {
  const { spec, say, runner, seed } = study;
  const standard = resolveGuide(standardGuide, spec, say);
  const messages = [
    { role: "system" as const, content: moderatorSystem(study) },
    { role: "user" as const, content: say("draft") },
  ];
  const outcome = await askUsable(
    runner,
    {
      key: [seed, "guide"],
      model: spec.moderator.model,
      request: { kind: "chat", messages, max_tokens: REPLY_TOKENS },
      hint: { reply: () => standard.map((entry) => entry.text).join("\n") },
    },
    parseQuestions,
  );
  if (outcome.status === "valid") return { guide: resolveGuide(phased(outcome.value), spec, say), warnings: [] };
  return { guide: standard, warnings: ["The model drafted no usable guide, so the built-in questions were asked."] };
}
