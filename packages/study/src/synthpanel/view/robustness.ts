import { fold, groupBy } from "@sondage/core";
import { answerTo } from "./answers.ts";
import type { AskedQuestion, Panelist } from "./shapes.ts";

/** synthpanel's words for a share of variants that gave the same answer. */
function interpret(share: number): string {
  return share >= 0.8 ? "robust" : share >= 0.6 ? "moderately robust" : share >= 0.4 ? "sensitive" : "fragile";
}

const shareOf = (answer: string, answers: string[]): number =>
  answers.filter((each) => fold(each) === fold(answer)).length / answers.length;

/** How often a persona's variants give its answer, and the panel's commonest one. Only closed answers can agree. */
export function robustnessOf(panelists: Panelist[], asked: AskedQuestion[]) {
  const variants = groupBy(panelists, ({ variant_of }) => variant_of);
  const byQuestion = asked.map(({ id, text }, question_index) => {
    const families = (variants.get(undefined) ?? []).flatMap((original) => {
      const answer = answerTo(original, id);
      const others = (variants.get(original.persona_id) ?? []).flatMap((variant) => answerTo(variant, id) ?? []);
      return answer === undefined || others.length === 0 ? [] : { persona: original.persona, answer, others };
    });
    return { question_index, text, families };
  });

  const robustness_scores = byQuestion.flatMap(({ question_index, text, families }) => {
    const [commonest] = [...groupBy(families, ({ answer }) => fold(answer)).values()].sort(
      (a, b) => b.length - a.length,
    );
    if (!commonest) return [];
    const finding_value = commonest[0]!.answer;
    const overall = families.reduce((sum, { others }) => sum + shareOf(finding_value, others), 0) / families.length;
    return {
      question_index,
      question_text: text,
      finding_value,
      overall_robustness: overall,
      interpretation: interpret(overall),
    };
  });
  const per_persona_robustness = byQuestion.flatMap(({ question_index, families }) =>
    families.map(({ persona, answer, others }) => {
      const robustness = shareOf(answer, others);
      const reading = { k_variants: others.length, finding_value: answer, interpretation: interpret(robustness) };
      return { persona, question_index, robustness, ...reading };
    }),
  );
  return { robustness_scores, per_persona_robustness };
}
